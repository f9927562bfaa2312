"""A matplotlib figure that follows the theme and can be exported."""

from collections.abc import Callable
from typing import Any

from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from phylogui.gui import theme
from phylogui.gui.widgets.files import export
from phylogui.gui.widgets.text import button, label
from phylogui.plot.chart import CHART_FORMATS, chart_style, in_style, on_paper, save_chart


def _screen_style() -> dict[Any, Any]:
    return chart_style(theme.colors().base, theme.colors().text)


class _Canvas(FigureCanvasQTAgg):
    def draw(self) -> None:
        with in_style(_screen_style()):  # ticks are made while drawing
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
        with in_style(_screen_style()):
            self.figure.clear()
            self.figure.set_facecolor(theme.colors().base)
            self._draw(self.figure)
        self.canvas.draw_idle()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._drawn_dark != theme.is_dark():
            self.redraw()
        super().changeEvent(event)

    def _export(self) -> None:
        width, height = self.figure.get_size_inches()
        figure = on_paper(self._draw, (width, height))
        export(self, "Export figure", self._name, CHART_FORMATS, lambda path: save_chart(figure, path))
