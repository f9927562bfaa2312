"""A step's picture, drawn in a worker at the size of the widget."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from phylogui.gui import theme
from phylogui.gui.workers import Failure, in_background, notices
from phylogui.lessons.panels import INCHES, Picture, pixels
from phylogui.plot.colors import Colors

_SHAPE = QSize(*(round(100 * side) for side in INCHES))


class _Order(NamedTuple):
    picture: Picture
    colors: Colors
    width: int


class Canvas(QWidget):
    """The last picture stays until the next is ready. Of those asked for meanwhile, only the latest is drawn."""

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(_SHAPE * 0.4)
        self.setAccessibleName("Picture")
        self.image = QImage()
        self._picture: Picture | None = None
        self._ordered: _Order | None = None
        self._is_drawing = False

    def show_picture(self, picture: Picture | None) -> None:
        self._picture = picture
        if not picture:
            self.image, self._ordered = QImage(), None
            self.update()
        self._draw()

    def _area(self) -> QRect:
        area = QRect(self.rect().topLeft(), _SHAPE.scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        area.moveCenter(self.rect().center())
        return area

    def _draw(self) -> None:
        if self._is_drawing or not self._picture:
            return
        colors = Colors(theme.colors().base, theme.colors().text)
        order = _Order(self._picture, colors, round(self._area().width() * self.devicePixelRatioF()))
        if order != self._ordered:
            self._ordered, self._is_drawing = order, True
            in_background(self, lambda progress: pixels(*order), self._take, self._fail)

    def _take(self, rows: np.ndarray) -> None:
        if self._picture:
            self.image = QImage(rows.tobytes(), rows.shape[1], rows.shape[0], QImage.Format.Format_RGBA8888).copy()
        self._go_on()

    def _fail(self, failure: Failure) -> None:
        self.image = QImage()
        notices.failed.emit(failure)
        self._go_on()

    def _go_on(self) -> None:
        self._is_drawing = False
        self.update()
        self._draw()

    def paintEvent(self, event: QPaintEvent) -> None:
        area, size = self._area(), self.image.size() / self.devicePixelRatioF()
        if size.width() == area.width():  # a row lost to rounding must not blur it
            area.setSize(size)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(area, self.image)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._draw()
        super().changeEvent(event)
