"""A matplotlib figure that follows the theme and can be exported."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from phylogui.formats.atomic import replacing
from phylogui.gui import theme
from phylogui.gui.widgets.files import export
from phylogui.gui.widgets.text import button, label
from phylogui.runtime.errors import Refusal

_FORMATS = {"SVG": ".svg", "PDF": ".pdf", "PNG": ".png"}
_COLOR_BLIND_SAFE = ["#2b83c6", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9"]

# Set for good, not in a context, because figures are saved in workers.
matplotlib.rcParams.update({"svg.fonttype": "none", "pdf.fonttype": 42})


def _style(paper: str, ink: str) -> dict[Any, Any]:
    inked = "text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"
    return {
        **dict.fromkeys(inked, ink),
        **dict.fromkeys(("figure.facecolor", "axes.facecolor"), paper),
        **dict.fromkeys(("axes.spines.top", "axes.spines.right", "legend.frameon", "text.parse_math"), False),
        "axes.prop_cycle": matplotlib.rcsetup.cycler(color=_COLOR_BLIND_SAFE),
        "axes.titlesize": "medium",
        "font.size": 9,
    }


def _screen_style() -> dict[Any, Any]:
    return _style(theme.colors().base, theme.colors().text)


class _Canvas(FigureCanvasQTAgg):
    def draw(self) -> None:
        with matplotlib.rc_context(_screen_style()):  # ticks are made while drawing
            super().draw()


class FigurePane(QWidget):
    """`draw(figure)` fills an empty figure with constrained layout. It is called again for each theme and each export,
    which is on white, so it should take its ink from `rcParams["text.color"]`. Add your own controls to `footer`."""

    def __init__(self, draw: Callable[[Figure], object], name: str, caption: str = "") -> None:
        super().__init__()
        self._draw, self._name = draw, name
        self._drawn_dark = theme.is_dark()
        self.figure = Figure(layout="constrained")
        self.canvas = _Canvas(self.figure)
        self.canvas.setAccessibleName(name)
        self.canvas.setMinimumSize(200, 150)
        self.caption = label(caption, "hint")
        self.footer = QHBoxLayout()
        self.footer.setContentsMargins(8, 0, 8, 6)
        self.footer.addWidget(self.caption, 1)
        self.footer.addWidget(button("Export figure…", self._export))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.canvas, 1)
        layout.addLayout(self.footer)
        self.redraw()

    def redraw(self, draw: Callable[[Figure], object] | None = None) -> None:
        self._draw = draw or self._draw
        self._drawn_dark = theme.is_dark()
        with matplotlib.rc_context(_screen_style()):
            self.figure.clear()
            self.figure.set_facecolor(theme.colors().base)
            self._draw(self.figure)
        self.canvas.draw_idle()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._drawn_dark != theme.is_dark():
            self.redraw()
        super().changeEvent(event)

    def _export(self) -> None:
        with matplotlib.rc_context(_style("white", "black")):
            figure = Figure(tuple(self.figure.get_size_inches()), layout="constrained")
            self._draw(figure)
        export(self, "Export figure", self._name, _FORMATS, lambda path: _save(figure, path))


def _save(figure: Figure, path: Path) -> None:
    if path.suffix.lower() not in _FORMATS.values():
        raise Refusal(f"{path.name}: a figure's name must end in .svg, .pdf or .png.")
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=300)
