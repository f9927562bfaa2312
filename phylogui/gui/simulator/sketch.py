"""A small tree that the user draws with the mouse or the keys."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain, count
from string import ascii_uppercase

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from phylogui.data.tree import Tree
from phylogui.data.tree_edits import pruned
from phylogui.gui import theme
from phylogui.plot.colors import ORANGE

MOST_TIPS = 100
_MARGIN, _REACH, _SPARE_ROOM = 14, 12, 1.15


def with_new_tip(tree: Tree, node: int) -> tuple[Tree, int]:
    """With a tip that leaves from the middle of this node's branch, and that tip."""
    fork, half = tree.node_count, tree.length[node] / 2
    names = chain(ascii_uppercase, (f"t{number}" for number in count(1)))
    name = next(name for name in names if name not in tree.labels)
    parent = np.append(tree.parent, [tree.parent[node], fork])
    parent[node] = fork
    grown = tree.take(np.append(np.arange(fork), [node, node]), parent.copy())
    length = np.where(np.isin(np.arange(fork + 2), [node, fork, fork + 1]), half, grown.length)
    grown = replace(grown, length=length, labels=(*tree.labels, "", name))
    grown = grown.arranged(parent, np.append(np.arange(fork), [node, fork]))
    return grown, grown.labels.index(name)


def without_clade(tree: Tree, node: int) -> Tree:
    return pruned(tree, set(tree.tip_names) - set(tree.clade_names(node)))


def with_length(tree: Tree, node: int, length: float) -> Tree:
    return replace(tree, length=np.where(np.arange(tree.node_count) == node, length, tree.length))


class Sketch(QWidget):
    """It only reports what the user does. `shifted` has the model of each branch whose own is not the main one."""

    chosen = Signal(int)
    stretched = Signal(float)
    sprouted = Signal()
    removed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._tree: Tree | None = None
        self._node, self._held_span = 1, 0.0
        self._grip: tuple[float, float] | None = None
        self._shifted: Mapping[int, str] = {}
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Drawing of the tree")
        self.setAccessibleDescription("Up and Down choose a branch, and Left and Right change its length.")
        self.setMinimumSize(380, 200)

    def display(self, tree: Tree | None, node: int, shifted: Mapping[int, str]) -> None:
        self._tree, self._node, self._shifted = tree, node, shifted
        self.update()

    def _scale(self, tree: Tree) -> float:
        """Pixels for a length of 1. It stays as it is during a drag."""
        names = min(max(map(self.fontMetrics().horizontalAdvance, tree.tip_names)), self.width() // 3)
        return (self.width() - 3 * _MARGIN - names) / (self._held_span or _SPARE_ROOM * tree.depth.max() or 1)

    def places(self, tree: Tree) -> tuple[np.ndarray, np.ndarray]:
        from phylogui.plot.tree.layout import lay_out

        pitch = (self.height() - 2 * _MARGIN) / tree.taxon_count
        return _MARGIN + tree.depth * self._scale(tree), _MARGIN + pitch * lay_out(tree, False).y

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, colors, tree = QPainter(self), theme.colors(), self._tree
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(self.rect(), QColor(colors.base))
        if not tree:
            return
        if tree.taxon_count > MOST_TIPS:
            words = f"A tree of {tree.taxon_count:,} tips.\nOnly trees of up to {MOST_TIPS} can be edited here."
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, words)
            return
        x, y = self.places(tree)
        for node, parent in list(enumerate(tree.parent.tolist()))[1:]:
            corner, end = QPointF(x[parent], y[node]), QPointF(x[node], y[node])
            if node == self._node:
                painter.setPen(QPen(self.palette().highlight(), 7, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(corner, end + QPointF(0.1, 0))
            painter.setPen(QPen(QColor(colors.text), 1.5))
            painter.drawLine(QPointF(x[parent], y[parent]), corner)
            if node in self._shifted:
                painter.setPen(QPen(QColor(ORANGE), 3, Qt.PenStyle.DotLine))
            painter.drawLine(corner, end)
        self._write_names(painter, tree, x, y)

    def _write_names(self, painter: QPainter, tree: Tree, x: np.ndarray, y: np.ndarray) -> None:
        font, pitch = self.font(), (self.height() - 2 * _MARGIN) / tree.taxon_count
        if pitch < 7:
            return
        font.setPixelSize(int(min(self.fontInfo().pixelSize(), 0.9 * pitch)))
        painter.setFont(font)
        painter.setPen(QColor(theme.colors().text))
        for tip in tree.tips.tolist():
            room = QRectF(x[tip] + 8, y[tip] - pitch, self.width() - x[tip] - 8, 2 * pitch)
            name = painter.fontMetrics().elidedText(tree.labels[tip], Qt.TextElideMode.ElideRight, int(room.width()))
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, name)

    def _node_at(self, point: QPointF) -> int:
        """0 if no branch is near."""
        if not (tree := self._tree) or tree.taxon_count > MOST_TIPS:
            return 0
        x, y = self.places(tree)
        across = np.clip(point.x(), x[tree.parent], x + 2 * _REACH * tree.is_tip) - point.x()
        distance = np.hypot(across, y - point.y())[1:]
        return 1 + int(distance.argmin()) if distance.min() <= _REACH else 0

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._tree and (node := self._node_at(event.position())):
            self._held_span = _SPARE_ROOM * float(self._tree.depth.max()) or 1
            self._grip = event.position().x(), float(self._tree.length[node])
            self.chosen.emit(node)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._tree and self._grip and abs(moved := event.position().x() - self._grip[0]) > 3:
            self.stretched.emit(float(f"{max(self._grip[1] + moved / self._scale(self._tree), 0):.2g}"))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip, self._held_span = None, 0.0
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._node_at(event.position()):
            self.sprouted.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, tree = event.key(), self._tree
        if tree and key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.chosen.emit(min(max(self._node + (1 if key == Qt.Key.Key_Down else -1), 1), tree.node_count - 1))
        elif tree and key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            change = (tree.depth.max() or 1) / (20 if key == Qt.Key.Key_Right else -20)
            self.stretched.emit(float(f"{max(tree.length[self._node] + change, 0):.3g}"))
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Insert):
            self.sprouted.emit()
        elif key == Qt.Key.Key_Delete:
            self.removed.emit()
        else:
            super().keyPressEvent(event)
