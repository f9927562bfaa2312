"""The tree view: the canvas, and what can be done to the tree on it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QInputDialog, QMenu, QVBoxLayout, QWidget

from phylogui.data.contents import Contents
from phylogui.data.tree import Tree
from phylogui.data.tree_edits import ladderized, midpoint_rooted, rooted_on
from phylogui.gui.selection import Selection
from phylogui.gui.tree.canvas import TreeCanvas
from phylogui.gui.view_parts import ZOOM_IN, ZOOM_OUT, ViewBar, view_action
from phylogui.gui.widgets.files import export
from phylogui.gui.workers import Failure, notices
from phylogui.plot.tree.style import Decoration, TreeStyle
from phylogui.runtime.errors import Refusal, listed

_FIGURES = {"SVG": ".svg", "PDF": ".pdf", "PNG": ".png"}
_TREE_FILES = {"Newick": ".nwk", "NEXUS": ".nex"}
_ZOOM_STEP = 1.5


class TreeView(QWidget):
    """`tree_actions` change the tree, and `view_actions` how it is shown. Both are for the window's menus."""

    edited = Signal(object, str)  # the new tree, which is already shown, and what was done
    look_edited = Signal(str)  # what the user changed; `look` has the outcome
    tree_changed = Signal()
    node_clicked = Signal(int)  # a node of `tree`

    def __init__(self, selection: Selection, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._selection = selection
        self._switches: dict[str, QAction] = {}  # by their fields in TreeStyle
        self.canvas = TreeCanvas(selection)
        self.canvas.node_clicked.connect(self.node_clicked)
        self.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.canvas.customContextMenuRequested.connect(self._show_menu)
        self.setFocusProxy(self.canvas)
        self.bar = ViewBar("Tree tools")
        self._add_tree_actions()
        self._add_view_actions()
        self.export_action = view_action(self, "&Export Tree…", self._export, "export-variant")
        self.bar.add_stretch()
        self.bar.add(self.export_action, "Export")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.bar)
        layout.addWidget(self.canvas, 1)
        self._enable_actions()

    def _add_tree_actions(self) -> None:
        self.root_action = view_action(self, "&Root on Outgroup", self._root_on_outgroup, "source-branch")
        self.root_action.setToolTip("Root on the selected taxa")
        self.midpoint_action = view_action(
            self,
            "Root at &Midpoint",
            lambda: self._edit(midpoint_rooted, "Root at midpoint"),
            "align-horizontal-center",
        )
        self.ladderize_action = view_action(self, "&Ladderise", self._ladderize, "sort-ascending")
        self.tree_actions = [self.root_action, self.midpoint_action, self.ladderize_action]
        self.bar.add(self.root_action, "Root")
        self.bar.addActions(self.tree_actions[1:])

    def _add_view_actions(self) -> None:
        canvas = self.canvas
        self.cladogram_action = self._switch("&Cladogram", "cladogram", "format-horizontal-align-right")
        self.support_action = self._switch("Show &Support Values", "show_support")
        self.lengths_action = self._switch("Show &Branch Lengths", "show_lengths")
        zooms = [
            view_action(self, "Zoom In on Tree", lambda: canvas.zoom(1, _ZOOM_STEP), *ZOOM_IN),
            view_action(self, "Zoom Out of Tree", lambda: canvas.zoom(1, 1 / _ZOOM_STEP), *ZOOM_OUT),
            view_action(self, "&Fit Whole Tree", canvas.fit, "fit-to-screen-outline", ("Ctrl+0",)),
            view_action(self, "Zoom to All &Names", canvas.zoom_to_names),
            view_action(self, "&Widen Branches", lambda: canvas.zoom(_ZOOM_STEP, 1), keys=("Ctrl+Right",)),
            view_action(self, "Narrow Branches", lambda: canvas.zoom(1 / _ZOOM_STEP, 1), keys=("Ctrl+Left",)),
        ]
        self.view_actions = [self.cladogram_action, self.support_action, self.lengths_action, *zooms]
        self.bar.addActions([self.cladogram_action, *zooms[:3]])

    def _switch(self, text: str, field: str, icon: str = "") -> QAction:
        def switched() -> None:
            self.set_look(self.look())
            self.look_edited.emit(text.replace("&", "").capitalize())

        action = self._switches[field] = view_action(self, text, switched, icon)
        action.setCheckable(True)
        action.setIconVisibleInMenu(False)  # it would hide the tick
        action.setChecked(getattr(TreeStyle(), field))
        return action

    @property
    def tree(self) -> Tree | None:
        return self.canvas.tree

    def set_tree(self, tree: Tree | None, length_unit: str = "") -> None:
        """Another tree drops the decoration. `length_unit` goes beside the scale bar."""
        changed = tree is not self.tree
        look = replace(self.canvas.look, length_unit=length_unit)
        self.canvas.show_tree(tree, look, None if changed else self.canvas.decoration)
        self._enable_actions()
        if changed:
            self.tree_changed.emit()

    def decorate(self, decoration: Decoration | None) -> None:
        """Put text and colours on the nodes of `tree`. Edits renumber the nodes: decorate anew on `tree_changed`."""
        self.canvas.show_tree(self.tree, self.canvas.look, decoration)

    def look(self) -> dict[str, Any]:
        """The user's choices of style, as JSON for the project file."""
        return {field: action.isChecked() for field, action in self._switches.items()}

    def set_look(self, look: Mapping[str, Any]) -> None:
        """What `look` leaves out takes its default."""
        for field, action in self._switches.items():
            action.setChecked(bool(look.get(field, getattr(TreeStyle(), field))))
        self.canvas.show_tree(self.tree, replace(self.canvas.look, **self.look()), self.canvas.decoration)

    def point_of(self, node: int) -> QPoint:
        """Where a node is in `canvas.viewport()`."""
        return self.canvas.point_of(node)

    def _enable_actions(self) -> None:
        for action in (*self.tree_actions, *self.view_actions, self.export_action):
            action.setEnabled(self.tree is not None)

    def _edit(self, change: Callable[[Tree], Tree], description: str) -> None:
        assert self.tree is not None
        try:
            tree = change(self.tree)
        except Refusal as refusal:
            notices.failed.emit(Failure.of(refusal))
            return
        self.set_tree(tree, self.canvas.look.length_unit)
        self.edited.emit(tree, description)

    def _root_on_outgroup(self) -> None:
        assert self.tree is not None
        outgroup = sorted(self._selection.taxa.intersection(self.tree.tip_names))
        if not outgroup:
            question = "Choose a taxon. To root on a whole clade, click it in the tree first."
            name, accepted = QInputDialog.getItem(
                self, "Root on Outgroup", question, sorted(self.tree.tip_names), editable=False
            )
            outgroup = [name] if accepted else []
        if outgroup:
            self._edit(lambda tree: rooted_on(tree, outgroup), f"Root on {listed(outgroup, 2)}")

    def _ladderize(self) -> None:
        """A second time turns the ladder over."""

        def turned(tree: Tree) -> Tree:
            ladder = ladderized(tree)
            return ladderized(tree, smallest_first=False) if ladder.labels == tree.labels else ladder

        self._edit(turned, "Ladderise")

    def _show_menu(self, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for actions in (self.tree_actions, self.view_actions, [self.export_action]):
            menu.addActions(actions)
            menu.addSeparator()
        menu.popup(self.canvas.viewport().mapToGlobal(point))

    def _export(self) -> None:
        tree, look, decoration = self.canvas.picture.tree, self.canvas.look, self.canvas.decoration

        def write(path: Path) -> list[str]:
            from phylogui.formats.files import write_file
            from phylogui.plot.tree.picture import export_tree

            if path.suffix.lower() in _FIGURES.values():
                return export_tree(tree, look, decoration, path)
            return write_file(path, Contents(trees=(tree,)))

        export(self, "Export tree", tree.name or "tree", _FIGURES | _TREE_FILES, write)
