"""The tree view, and the stepper for entries that hold many trees."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSpinBox, QVBoxLayout, QWidget

from phylogui.analysis.project.model import Entry, LoadedTrees, Outcome, Queued
from phylogui.data.tree import Tree
from phylogui.gui.analyses import Analyses
from phylogui.gui.document import Document, unused_name
from phylogui.gui.selection import Selection
from phylogui.gui.tree.view import TreeView
from phylogui.gui.widgets.text import label


def trees_of(entry: Entry | None) -> tuple[Tree, ...]:
    """The trees that an entry shows, its main one first."""
    if isinstance(entry, Outcome) and entry.tree:
        return entry.tree, *(entry.result.trees if len(entry.result.trees) > 1 else ())
    return entry.trees if isinstance(entry, LoadedTrees) else ()


class TreePane(QWidget):
    def __init__(self, document: Document, analyses: Analyses, selection: Selection) -> None:
        super().__init__()
        self._document, self._analyses = document, analyses
        self._shown: tuple[str, type] | None = None
        self._look: Mapping[str, Any] = {}
        self.view = TreeView(selection)
        self.view.edited.connect(self._keep_edit)
        self.view.extracted.connect(lambda tree, action: self._keep_apart(tree, tree.name or "subtree", action))
        self.view.look_edited.connect(self._keep_look)
        self.stepper = QSpinBox(prefix="Tree ")
        self.stepper.setKeyboardTracking(False)
        self.stepper.setAccessibleName("Which tree to show")
        self.stepper.valueChanged.connect(self._show_tree)
        self._caption = label(role="hint")
        self._strip = QFrame()
        self._strip.setProperty("role", "strip")
        row = QHBoxLayout(self._strip)
        row.setContentsMargins(6, 3, 6, 3)
        row.addWidget(self.stepper)
        row.addWidget(self._caption, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._strip)
        layout.addWidget(self.view, 1)
        analyses.improved.connect(self._show_tree)

    @property
    def _place(self) -> int:
        return self.stepper.value() - self.stepper.minimum()

    def follow_document(self) -> None:
        entry = self._document.current
        trees, first = trees_of(entry), 0 if isinstance(entry, Outcome) else 1
        with QSignalBlocker(self.stepper):
            self.stepper.setRange(first, max(first, first + len(trees) - 1))
            self.stepper.setSpecialValueText("Main tree" if first == 0 else "")
            self.stepper.setSuffix(f" of {self.stepper.maximum():,}")
            if entry and (entry.id, type(entry)) != self._shown:  # a result has the id of its queued analysis
                self._shown = entry.id, type(entry)
                self.stepper.setValue(first)
                self.view.decorate(None)
        if entry and (look := entry.style.get("tree", {})) != self._look:
            self._look = look
            self.view.set_look(look)
        self._show_tree()

    def step_to(self, index: int) -> None:
        """Show one of a result's `trees`."""
        self.stepper.setValue(index + 1)

    def _show_tree(self) -> None:
        entry = self._document.current
        trees = trees_of(entry)
        live = self._analyses.best_tree if entry and entry.id == self._analyses.running else None
        tree = live or (trees[self._place] if trees else None)
        self.stepper.setVisible(len(trees) > 1 and not live)
        self._strip.setVisible(len(trees) > 1 or bool(live))
        provisional = self._analyses.live if live else None
        so_far = "The tree of the samples so far" if provisional else "The best tree so far"
        self._caption.setText(so_far if live else self._about(entry, tree))
        self.setVisible(bool(tree))
        self.view.is_of_result = isinstance(entry, Outcome)
        if tree is not self.view.tree:
            result = getattr(provisional or entry, "result", None)
            self.view.set_tree(tree, result.values.get("length_unit", "") if result else "")
        for action in self.view.tree_actions:  # the next improvement would undo the edit
            action.setEnabled(bool(tree) and not live)

    def _about(self, entry: Entry | None, tree: Tree | None) -> str:
        if tree and tree.name:
            return tree.name
        is_main = isinstance(entry, Outcome) and not self._place
        return f"Step up to see the {self.stepper.maximum():,} trees of this result." if is_main else ""

    def _keep_look(self, action: str) -> None:
        self._look = self.view.look()
        if (entry := self._document.current) and not isinstance(entry, Queued):
            self._document.edit(replace(entry, style={**entry.style, "tree": self._look}), action)

    def _keep_edit(self, tree: Tree, action: str) -> None:
        entry, place = self._document.current, self._place
        if not entry or entry.id == self._analyses.running:
            return
        if isinstance(entry, LoadedTrees):
            self._document.edit(replace(entry, trees=(*entry.trees[:place], tree, *entry.trees[place + 1 :])), action)
        elif isinstance(entry, Outcome) and place == 0:
            self._document.edit(replace(entry, edited_tree=tree), action)
        else:  # a result's other trees stay as they were found
            self._keep_apart(tree, f"tree {place}", action)

    def _keep_apart(self, tree: Tree, what: str, action: str) -> None:
        if entry := self._document.current:
            name = unused_name(f"{entry.name}, {what}", {each.name for each in self._document.project.entries})
            style = {"tree": self.view.look() | {"unit": self.view.style_shown.unit_shown}}
            self._document.edit(LoadedTrees(name=name, parent=entry.parent, style=style, trees=(tree,)), action)
