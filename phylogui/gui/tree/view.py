"""The tree view."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from phylogui.data.tree import Tree
from phylogui.gui.selection import Selection
from phylogui.plot.tree.style import Decoration


class TreeView(QWidget):
    edited = Signal(object, str)  # the new tree, which is already shown, and what was done
    tree_changed = Signal()
    node_clicked = Signal(int)  # a node of `tree`

    def __init__(self, selection: Selection, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.tree: Tree | None = None
        self.tree_actions: list[QAction] = []
        self.view_actions: list[QAction] = []
        self.export_action = QAction("Export Tree…", self)

    def set_tree(self, tree: Tree | None, length_unit: str = "") -> None:
        """Another tree drops the decoration. `length_unit` goes beside the scale bar."""
        self.tree = tree

    def decorate(self, decoration: Decoration | None) -> None:
        """Put text and colours on the nodes of `tree`."""
