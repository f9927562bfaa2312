"""Making the pictures of trees: at once if that is quick, and else in a worker."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from phylogui.data.tree import Tree
from phylogui.gui.workers import Task, in_background
from phylogui.plot.tree.scene import Scene
from phylogui.plot.tree.style import Decoration, TreeStyle

if TYPE_CHECKING:
    from phylogui.plot.tree.picture import TreePicture

_QUICK_NODES, _QUICK_UNROOTED_NODES = 4000, 120


class Studio(QObject):
    """One picture is made at a time. Of those ordered meanwhile, only the last is made."""

    finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._task: Task | None = None
        self._next: Callable[[], TreePicture] | None = None
        self._is_loaded = "phylogui.plot.tree.picture" in sys.modules  # importing matplotlib takes a second

    @property
    def is_busy(self) -> bool:
        return self._task is not None

    def make(self, tree: Tree, style: TreeStyle, decoration: Decoration | None, at_once: bool) -> None:
        def work() -> "TreePicture":
            from phylogui.plot.tree.picture import TreePicture

            return TreePicture(tree, style, decoration)

        most = _QUICK_UNROOTED_NODES if style.layout == "unrooted" else _QUICK_NODES
        if at_once or (self._is_loaded and tree.node_count <= most):
            self.cancel()
            self._deliver(work())
        else:
            self._next = work
            self._start_next()

    def cancel(self) -> None:
        self._next = None
        if self._task:
            self._task.stop()

    def _start_next(self) -> None:
        if (work := self._next) and not self._task:
            self._next, self._task = None, in_background(self, lambda _: work(), self._deliver)
            self._task.ended.connect(self._ended)

    def _deliver(self, picture: "TreePicture") -> None:
        self._is_loaded = True
        self.finished.emit(picture)

    def _ended(self) -> None:
        self._task = None
        self._start_next()


def image_of(scene: Scene, scale: float) -> QImage:
    from phylogui.plot.tree.render import pixels

    rgba = pixels(scene, scale)
    return QImage(rgba.data, rgba.shape[1], rgba.shape[0], QImage.Format.Format_RGBX8888).copy()
