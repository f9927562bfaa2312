"""The strip that shows the regions of the whole length, and which part of it is in view."""

import numpy as np
from PySide6.QtCore import QEvent, QRectF
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from phylogui.data.regions import GAPS_ONLY, INSERTION, STABLE, UNSTABLE
from phylogui.gui.alignment.grid import Grid
from phylogui.gui.alignment.sheet import Sheet
from phylogui.gui.view_parts import colors_of
from phylogui.plot.colors import Colors

_HEIGHT, _TICKS = 26, 5
_BAR = 3  # pixels; narrower bars would be a barcode that shows no trend


class Overview(QWidget):
    """Each bar stacks the shares of the classes among its columns. Marked and selected columns are ticks above."""

    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self._grid = grid
        self._strip: QImage | None = None
        self.setFixedHeight(_HEIGHT)
        self.setMinimumWidth(60)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setAccessibleName("Overview of the regions")
        self.setToolTip("The regions along the whole alignment. Click or drag to go there.")
        grid.moved.connect(self.update)

    def redraw(self) -> None:
        self._strip = None
        self.update()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.PaletteChange):
            self.redraw()
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (sheet := self._grid.sheet):
            return
        colors, metrics = colors_of(self), self._grid.metrics
        if self._strip is None:
            self._strip = _strip(sheet, self.width(), colors)
        scale = (self.width() - 2) / sheet.alignment.column_count
        shown = min(metrics.whole_columns, sheet.alignment.column_count)
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._strip)
            painter.setPen(QPen(QColor(colors.ink), 2))
            painter.drawRect(QRectF(1 + metrics.first_column * scale, 1, max(shown * scale, 3), _HEIGHT - 2))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if sheet := self._grid.sheet:
            bar, share = self._grid.horizontalScrollBar(), event.position().x() / self.width()
            bar.setValue(round(share * sheet.alignment.column_count - bar.pageStep() / 2))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)


def _shares(mask: np.ndarray, width: int, bar: int) -> np.ndarray:
    """For each pixel, the share of its bar's columns that are marked."""
    left = np.arange(width) // bar * bar
    start = left * len(mask) // width
    stop = np.clip((left + bar) * len(mask) // width, start + 1, len(mask))
    before = np.concatenate([[0], np.cumsum(mask)])
    return (before[stop] - before[start]) / (stop - start)


def _strip(sheet: Sheet, width: int, colors: Colors) -> QImage:
    image = QImage(width, _HEIGHT, QImage.Format.Format_RGB32)
    image.fill(QColor(colors.paper))
    pixels = np.frombuffer(image.bits(), np.uint32).reshape(_HEIGHT, width)
    if sheet.regions:
        levels = np.linspace(1, 0, 2 * (_HEIGHT - _TICKS) + 1)[1::2, None]
        floor = np.zeros(width)
        for kind in (UNSTABLE, GAPS_ONLY, INSERTION, STABLE):
            ceiling = floor + _shares(sheet.regions.classes == kind, width, _BAR)
            color = colors.faded(colors.regions[kind], 0.55 if kind == STABLE else 1)
            pixels[_TICKS:][(levels >= floor) & (levels < ceiling)] = QColor(color).rgb()
            floor = ceiling
    for number, mask in reversed(list(enumerate(sheet.all_marks().values()))):
        pixels[: _TICKS - 1, _shares(mask, width, 1) > 0] = QColor(colors.mark(number)).rgb()
    pixels[: _TICKS + 2, _shares(sheet.chosen_columns, width, 1) > 0] = QColor(colors.accent).rgb()
    return image
