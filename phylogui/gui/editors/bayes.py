"""The panel's controls for the priors, each with its curve, and those that a likelihood model has too."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from phylogui.analysis.bayes.prior_curves import Curve, prior_curve
from phylogui.analysis.bayes.settings import BayesTree
from phylogui.analysis.dating.settings import ClockTest
from phylogui.analysis.settings import Field, Settings
from phylogui.data.alignment import Alignment
from phylogui.gui import theme
from phylogui.gui.editors import likelihood
from phylogui.gui.editors.base import Editor, EditorContext
from phylogui.gui.editors.plain import SuggestionEditor, TextEditor
from phylogui.gui.widgets.text import label
from phylogui.methods.bayes.priors import length_prior
from phylogui.runtime.errors import Refusal

_POINTS = 120
_CHANCES = 0.025, 0.975, 0.995


class CurveView(QWidget):
    """A density from 0 on, with its middle 95% shaded and put into words in `caption`."""

    def __init__(self) -> None:
        super().__init__()
        self._curve: Curve | None = None
        self.caption = label()
        self.setFixedHeight(self.fontMetrics().height() * 4)

    def set_curve(self, curve: Curve | None) -> None:
        self._curve = curve
        if self.isVisible():
            self._describe()
            self.update()

    def showEvent(self, event: QShowEvent) -> None:
        self._describe()  # not before, since the quantiles need SciPy

    def _describe(self) -> None:
        curve = self._curve
        text = "95% from {1:.2g} to {2:.3g} for {0}.".format(curve.about, *curve.quantiles(*_CHANCES)) if curve else ""
        self.caption.setText(text)
        self.setAccessibleName(f"Curve of the prior: {text}")

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._curve:
            return
        low, high, end = self._curve.quantiles(*_CHANCES)
        end = 1.0 if self._curve.is_share else float(f"{max(1.05 * end, 1e-9):.2g}")
        middle = self._curve.quantiles(0.5).clip(end / 1e3, 0.999 * end)  # or a narrow peak would be missed
        x = np.union1d((np.arange(_POINTS) + 0.5) / _POINTS * end, middle)
        y = self._curve.density(x)
        colors, base = theme.colors(), self.height() - self.fontMetrics().height()
        points = np.column_stack([x / end * self.width(), base - y / (y.max() or 1) * (base - 2)])
        painter, tint = QPainter(self), QColor(colors.accent)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        tint.setAlphaF(0.25)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint)
        if len(inner := points[(x >= low) & (x <= high)]):
            painter.drawPolygon(_polygon(np.vstack([(inner[0, 0], base), inner, (inner[-1, 0], base)])))
        painter.setPen(QPen(QColor(colors.accent), 1.5))
        painter.drawPolyline(_polygon(points))
        painter.setPen(QColor(colors.muted))
        painter.drawLine(0, base, self.width(), base)
        for side, text in (Qt.AlignmentFlag.AlignLeft, "0"), (Qt.AlignmentFlag.AlignRight, f"{end:g}"):
            painter.drawText(QRectF(0, base, self.width(), self.height() - base), side, text)


def _polygon(points: np.ndarray) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])


class PriorEditor(TextEditor):
    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self.curve = CurveView()
        self.row.setDirection(QBoxLayout.Direction.TopToBottom)
        self.row.addWidget(self.curve)
        self.row.addWidget(self.curve.caption)

    def display(self, value: Any, context: EditorContext) -> None:
        super().display(value, context)
        assert isinstance(context.settings, BayesTree) and isinstance(context.data, Alignment)
        try:
            self.curve.set_curve(prior_curve(context.settings, self.field.name, context.data))
        except Refusal:  # the run will say what is wrong with it
            self.curve.set_curve(None)


class BranchPriorEditor(PriorEditor, SuggestionEditor):
    def _value(self, text: str) -> Any:
        try:
            length_prior(text or self.field.default, 1)
        except Refusal as refusal:
            raise ValueError(refusal) from None
        return super()._value(text)


_NUMBERS = (
    "alpha_mean",
    "rate_concentration",
    "frequency_concentration",
    "root_height_mean",
    "growth_mean",
    "spread_mean",
)
_OF_MODELS: dict[str, type[Editor]] = {
    "model": likelihood.ModelEditor,
    "partitions": likelihood.PartitionsEditor,
    "genetic_code": likelihood.GeneticCodeEditor,
}
EDITORS: dict[tuple[type[Settings], str], type[Editor]] = {
    **{(kind, name): editor for kind in (BayesTree, ClockTest) for name, editor in _OF_MODELS.items()},
    (BayesTree, "branch_prior"): BranchPriorEditor,
    **{(BayesTree, name): PriorEditor for name in _NUMBERS},
}
