"""A matplotlib figure that follows the theme and can be exported."""

import time
from collections.abc import Callable
from typing import Any

from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from phylogui.formats.figures import FIGURE_FORMATS
from phylogui.gui import theme
from phylogui.gui.widgets.files import export
from phylogui.gui.widgets.text import button, label
from phylogui.plot.chart import chart_style, in_style, on_paper, save_chart

_TURN_MILLISECONDS = 5


def _screen_style() -> dict[Any, Any]:
    return chart_style(theme.colors().base, theme.colors().text)


class _Canvas(FigureCanvasQTAgg):
    """Filling a figure, laying it out and rendering it each take a turn of the event loop, since all are slow."""

    def __init__(self, figure: Figure) -> None:
        super().__init__(figure)
        self._is_laid_out, self._picture = False, QImage()
        self.seconds = self._began = 0.0  # how long the last picture took, and when it was begun
        self._layout_turn = QTimer(self, singleShot=True, interval=_TURN_MILLISECONDS)
        self._layout_turn.timeout.connect(self._lay_out)
        self._drawing_turn = QTimer(self, singleShot=True, interval=_TURN_MILLISECONDS)
        self._drawing_turn.timeout.connect(self.draw)

    def draw_idle(self) -> None:
        self._is_laid_out = False
        self._drawing_turn.stop()
        if self.isVisible() and not self._layout_turn.isActive():
            self._layout_turn.start()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not self._is_laid_out:
            self.draw_idle()

    def draw(self) -> None:
        if not self._is_laid_out:
            self._lay_out()
        self._layout_turn.stop()
        self._drawing_turn.stop()
        engine = self.figure.get_layout_engine()
        self.figure.set_layout_engine("none")
        with in_style(_screen_style()):
            super().draw()
        self.figure.set_layout_engine(engine)
        pixels = self.buffer_rgba()
        self._picture = QImage(pixels, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888).copy()
        self.seconds = time.monotonic() - self._began

    def paintEvent(self, event: QPaintEvent) -> None:
        """Until the new picture is ready, the last one is stretched to fit."""
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colors().base)
            painter.drawImage(self.rect(), self._picture)

    def _lay_out(self) -> None:
        self._began = time.monotonic()
        if self.figure.axes and (engine := self.figure.get_layout_engine()):
            with in_style(_screen_style()):  # ticks are made on the way
                engine.execute(self.figure)
        self._is_laid_out = True
        self._drawing_turn.start()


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
        export(self, "Export figure", self._name, FIGURE_FORMATS, lambda path: save_chart(figure, path))
