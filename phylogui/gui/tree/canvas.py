"""The surface on which a tree is drawn, panned, zoomed and clicked."""

import importlib
import sys
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QToolTip

from phylogui.data.tree import Tree
from phylogui.gui.selection import Selection
from phylogui.gui.view_parts import colors_of
from phylogui.gui.widgets.text import tooltip
from phylogui.gui.workers import in_background
from phylogui.plot.tree.frame import zoom_for
from phylogui.plot.tree.style import Decoration, TreeStyle
from phylogui.plot.tree.viewport import Viewport

if TYPE_CHECKING:
    from phylogui.plot.tree.picture import TreePicture

_DRAWING = "phylogui.plot.tree.picture"
_READABLE_ROW, _TALLEST_ROW, _WIDEST_ZOOM = 20, 80, 1000
_ARROWS = Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down


class TreeCanvas(QAbstractScrollArea):
    node_clicked = Signal(int)

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self.tree: Tree | None = None
        self.look = TreeStyle()
        self.decoration: Decoration | None = None
        self._selection = selection
        self._picture: TreePicture | None = None
        self._selected: np.ndarray | None = None
        self._view = Viewport(100, 100)
        self._frame: tuple[Viewport, QImage] | None = None  # kept, so that hovering redraws nothing
        self._hovered: int | None = None
        self._current = 0
        self._grip: QPointF | None = None
        self._dragged = self._opened = False
        self.setFrameShape(self.Shape.NoFrame)
        self.setAccessibleName("Tree")
        self.setAccessibleDescription("The arrow keys move the selection from clade to clade.")
        self.viewport().setMouseTracking(True)
        selection.taxa_changed.connect(self._follow_selection)
        self._loading = None
        if _DRAWING not in sys.modules:  # importing matplotlib would freeze the window for a second
            self._loading = in_background(self, lambda _: importlib.import_module(_DRAWING), self._loaded)

    def _loaded(self, _module: object) -> None:
        self._loading = None
        self.viewport().update()

    def show_tree(self, tree: Tree | None, look: TreeStyle, decoration: Decoration | None) -> None:
        """The zoom is kept for as long as the number of tips stays the same."""
        if tree is not self.tree:
            self._hovered, self._current = None, 0
        if tree is None or self.tree is None or len(tree.tips) != len(self.tree.tips):
            self.fit()
            self._opened = False
        self.tree, self.look, self.decoration = tree, look, decoration
        self._picture = self._selected = self._frame = None
        self.viewport().update()

    @property
    def picture(self) -> "TreePicture":
        assert self.tree is not None
        if self._picture is None:
            if self._loading:
                self._loading.wait()
            from phylogui.plot.tree.picture import TreePicture

            self._picture = TreePicture(self.tree, replace(self.look, colors=colors_of(self)), self.decoration)
        return self._picture

    @property
    def view(self) -> Viewport:
        width = max(self.viewport().width(), 1)
        height = max(self.viewport().height() - self.picture.key(width).height, 1)
        if (width, height) != (self._view.width, self._view.height):
            self._look_through(self._view.resized(width, height))
        if not self._opened and self.isVisible():
            self._opened = True
            self._look_through(self.picture.opening(self._view))
        return self._view

    def point_of(self, node: int) -> QPoint:
        """Where a node is in the viewport."""
        return QPointF(*self.picture.frame(self.view).points(np.array([node]))[0]).toPoint()

    def fit(self) -> None:
        self._look_through(Viewport(self._view.width, self._view.height))

    def zoom(self, across: float, down: float, about: QPointF | None = None) -> None:
        if self.tree:
            view = self.view
            about = about or QPointF(0, self._focus_y())
            zoom_y = min(view.zoom_y * down, zoom_for(_TALLEST_ROW, len(self.tree.tips), view))
            zoom_x = min(view.zoom_x * across, _WIDEST_ZOOM)
            self._look_through(self.picture.zoomed(view, zoom_x, zoom_y, about.x(), about.y()))

    def _focus_y(self) -> float:
        """The height of the selection, if it is in view, and else the middle."""
        selected, height = self._selected_nodes(), self.view.height
        y = self.point_of(int(selected.argmax())).y()
        return y if selected.any() and 0 <= y <= height else height / 2

    def zoom_to_names(self) -> None:
        """Make the rows tall enough for every name, around the selection."""
        if self.tree:
            self.zoom(1, max(zoom_for(_READABLE_ROW, len(self.tree.tips), self.view) / self.view.zoom_y, 1))
            if (selected := self._selected_nodes()).any():
                self._centre_on(self.point_of(int(selected.argmax())).y())

    def zoom_to_clade(self, node: int) -> None:
        tree, view = self.picture.tree, self.view
        rows = min(0.9 * view.height / tree.clade_size[node], 2 * _READABLE_ROW)
        self.zoom(1, zoom_for(rows, len(tree.tips), view) / view.zoom_y)
        middle = tree.tip_range[0][node] + tree.clade_size[node] / 2
        self._centre_on(float(self.picture.frame(self.view).y(middle)))

    def _centre_on(self, y: float) -> None:
        self._look_through(self._view.scrolled_to(self._view.left, self._view.top + y - self._view.height / 2))

    def _look_through(self, view: Viewport) -> None:
        self._view = view
        for bar, spare, page, value in (
            (self.horizontalScrollBar(), view.spare_width, view.width, view.left),
            (self.verticalScrollBar(), view.spare_height, view.height, view.top),
        ):
            bar.setRange(0, round(spare))
            bar.setPageStep(round(page))
            bar.setSingleStep(_READABLE_ROW)
            bar.setValue(round(value))
        self._view = view  # the bars have reported their rounded values meanwhile
        self.viewport().update()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._view = self._view.scrolled_to(self.horizontalScrollBar().value(), self.verticalScrollBar().value())
        self._hovered = None
        self.viewport().update()

    def _selected_nodes(self) -> np.ndarray:
        if self._selected is None:
            self._selected = self.picture.clades_within(self._selection.taxa)
        return self._selected

    def _follow_selection(self) -> None:
        self._selected = self._frame = None
        self.viewport().update()
        if self.tree and self._view.zoom_y > 1 and not self.hasFocus():
            rows = self.picture.frame(self.view).rows
            chosen = self._selected_nodes()[self.tree.tips]
            if chosen.any() and not chosen[rows.start : rows.stop].any():
                self._centre_on(self.point_of(self.tree.tips[chosen.argmax()]).y())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            if self.tree is None or (self._loading and self._picture is None):
                painter.setPen(self.palette().placeholderText().color())
                waiting = "Drawing…" if self.tree else "No tree yet"
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, waiting)
                return
            painter.drawImage(0, 0, self._image())
            if self._hovered is not None:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(self.picture.style.colors.accent), 2))
                painter.drawEllipse(QRectF(-4, -4, 9, 9).translated(self.point_of(self._hovered)))

    def _image(self) -> QImage:
        from phylogui.plot.tree.render import pixels

        view, scale = self.view, self.devicePixelRatioF()
        if self._frame is None or self._frame[0] != view or self._frame[1].devicePixelRatio() != scale:
            rgba = pixels(self.picture.scene(view, self._selected_nodes()), scale)
            image = QImage(rgba.data, rgba.shape[1], rgba.shape[0], QImage.Format.Format_RGBX8888).copy()
            image.setDevicePixelRatio(scale)
            self._frame = view, image
        return self._frame[1]

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._picture = self._frame = None
        super().changeEvent(event)

    def _node_at(self, point: QPointF | QPoint) -> int | None:
        return self.picture.node_at(self.view, point.x(), point.y()) if self._picture else None

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            node = self._node_at(event.pos())
            QToolTip.showText(event.globalPos(), "" if node is None else tooltip(self.picture.describe(node)), self)
            return True
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom(1, 1 + event.value(), event.position())
            return True
        if event.type() == QEvent.Type.Leave:
            self._hover(None)
        return super().viewportEvent(event)

    def _hover(self, node: int | None) -> None:
        if node != self._hovered:
            self._hovered = node
            self.viewport().setCursor(Qt.CursorShape.ArrowCursor if node is None else Qt.CursorShape.PointingHandCursor)
            self.viewport().update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
            return
        factor = 1.25 ** ((event.angleDelta().y() or event.angleDelta().x()) / 120)
        across = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        self.zoom(factor if across else 1, 1 if across else factor, event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._grip, self._dragged = event.position(), False
        elif (node := self._node_at(event.position())) is not None and not self._selected_nodes()[node]:
            self._choose(node)  # for the context menu to act on

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            self._hover(self._node_at(event.position()))
            return
        moved = event.position() - self._grip
        if self._dragged or moved.manhattanLength() >= QApplication.startDragDistance():
            self._grip, self._dragged = event.position(), True
            self._look_through(self._view.scrolled_to(self._view.left - moved.x(), self._view.top - moved.y()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked, self._grip = self._grip is not None and not self._dragged, None
        if not clicked or self.tree is None:
            return
        adding = bool(event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier))
        if (node := self._node_at(event.position())) is not None:
            self._choose(node, adding)
        elif not adding:
            self._selection.set_taxa(())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (node := self._node_at(event.position())) is None:
            self.fit()
        else:
            self.zoom_to_clade(node)

    def _choose(self, node: int, adding: bool = False) -> None:
        self._current = node
        names = self.picture.tree.clade_names(node)
        (self._selection.toggle_taxa if adding else self._selection.set_taxa)(names)
        self.node_clicked.emit(node)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._selection.clear()
        elif self.tree and event.key() in _ARROWS:
            selected = self._selected_nodes()
            start = self._current if selected[self._current] else int(selected.argmax())
            self._choose(_neighbour(self.tree, start, event.key()))
            if not 0 <= (y := self.point_of(self._current).y()) <= self._view.height:
                self._centre_on(y)
        else:
            super().keyPressEvent(event)


def _neighbour(tree: Tree, node: int, key: int) -> int:
    """Left leads to the parent and right to the first child. Up and down lead from a tip to the next tip, and from a
    clade to the next clade."""
    if key == Qt.Key.Key_Left:
        return max(int(tree.parent[node]), 0)
    if key == Qt.Key.Key_Right:
        return node if tree.is_tip[node] else node + 1
    alike = np.flatnonzero(tree.is_tip == tree.is_tip[node])
    place = np.searchsorted(alike, node) + (1 if key == Qt.Key.Key_Down else -1)
    return int(alike[np.clip(place, 0, len(alike) - 1)])
