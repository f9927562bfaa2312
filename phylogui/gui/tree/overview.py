"""The small map of the whole tree that shows, and moves, the part in view."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from phylogui.gui.tree.studio import image_of
from phylogui.plot.tree.frame import Frame
from phylogui.plot.tree.viewport import Viewport

if TYPE_CHECKING:
    from phylogui.plot.tree.picture import TreePicture

_LEAST_ZOOM = 3.5  # below this, the scroll bars say enough
_INSET, _SMALLEST_BOX = 6, 5


class Overview(QWidget):
    pointed = Signal(float, float)  # the place to bring to the middle, in the canvas's pixels

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.is_wanted = True
        self._map: tuple[TreePicture, QImage, Frame] | None = None
        self._frame: Frame | None = None
        self.setAccessibleName("Overview of the tree")
        self.setCursor(Qt.CursorShape.SizeAllCursor)
        self.hide()

    def follow(self, picture: "TreePicture", view: Viewport) -> None:
        self.setVisible(self.is_wanted and view.zoom_y >= _LEAST_ZOOM and min(view.width, view.height) > 240)
        if self.isHidden():
            return
        if self._map is None or self._map[0] is not picture:
            width, height = (120, 120) if picture.style.is_round else (84, 150)
            scene, frame = picture.overview(width, height)
            self._map = picture, image_of(scene, self.devicePixelRatioF()), frame
            self.resize(width, height)
        self._frame = picture.frame(view)
        self.move(_INSET, int(view.height) - self.height() - _INSET)

    def paintEvent(self, event: QPaintEvent) -> None:
        assert self._map and self._frame
        (_, image, small), large, colors = self._map, self._frame, self._map[0].style.colors
        corners = (
            QPointF(*large.moved_to(small, *corner)) for corner in ((0, 0), (large.view.width, large.view.height))
        )
        box, inside = QRectF(*corners), QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        wider, taller = (max(_SMALLEST_BOX - side, 0) / 2 for side in (box.width(), box.height()))
        tint = QColor(colors.accent)
        tint.setAlpha(50)
        with QPainter(self) as painter:
            painter.drawImage(self.rect(), image)
            painter.setPen(QColor(colors.faded(colors.ink, 0.35)))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            painter.setPen(QColor(colors.accent))
            painter.setBrush(tint)
            painter.drawRect(box.adjusted(-wider, -taller, wider, taller).intersected(inside))

    def event(self, event: QEvent) -> bool:
        """No click or move reaches the tree underneath."""
        if not isinstance(event, QMouseEvent):
            return super().event(event)
        if self._map and self._frame and event.buttons() & Qt.MouseButton.LeftButton:
            self.pointed.emit(*self._map[2].moved_to(self._frame, event.position().x(), event.position().y()))
        event.accept()
        return True
