"""The tree to simulate on: its drawing, the chosen branch, and its Newick."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from phylogui.analysis.simulation.shifts import shifts_text
from phylogui.data.tree import Tree
from phylogui.data.tree_edits import without_unary_nodes
from phylogui.formats.newick import parse_newick, to_newick
from phylogui.gui.simulator.sketch import MOST_TIPS, Sketch, with_length, with_new_tip, without_clade
from phylogui.gui.widgets.text import button, label
from phylogui.runtime.errors import Refusal

_SHIFT = "shift"  # a note of (model, whether it is for the whole clade), so that it follows its branch through edits
_FIRST_TREE = "((A:0.1,B:0.1):0.05,(C:0.1,D:0.1):0.05,E:0.2);"
_LENGTH_IF_NONE = 0.1


def in_row(*widgets: QWidget) -> QHBoxLayout:
    """The first takes the spare room."""
    row = QHBoxLayout()
    for widget in widgets:
        row.addWidget(widget, int(widget is widgets[0]))
    return row


class TreeEditor(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.problem, self._node = "", 1
        self.sketch, self.newick, self.tip_name = Sketch(), QLineEdit(), QLineEdit(placeholderText="Inner branch")
        self.length = QDoubleSpinBox(decimals=4, maximum=1e6, singleStep=0.05)
        self.length.setKeyboardTracking(False)
        self.model, self.whole_clade = QLineEdit(placeholderText="The main model"), QCheckBox("and its clade")
        self.add, self.remove = button("Add a tip", self._sprout), button("Remove", self._remove)
        self._arrange()
        self.sketch.chosen.connect(lambda node: self._show(self._tree, node))
        self.sketch.sprouted.connect(self.add.click)
        self.sketch.removed.connect(self.remove.click)
        for signal in (self.sketch.stretched, self.length.valueChanged):
            signal.connect(lambda length: self._edit(with_length(self._tree, self._node, length), self._node))
        self.newick.textEdited.connect(self._read)
        self.tip_name.textEdited.connect(self._rename)
        self.model.textEdited.connect(self._shift)
        self.whole_clade.clicked.connect(self._shift)
        self.adopt(parse_newick(_FIRST_TREE)[0])

    def _arrange(self) -> None:
        self.length.setAccessibleName("Length of the branch")
        self.tip_name.setAccessibleName("Name of the tip")
        self.model.setAccessibleName("Model of the branch")
        self.newick.setMaxLength(1_000_000)
        self._form = QWidget()
        form = QFormLayout(self._form)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Branch", in_row(self.tip_name, self.length, self.add, self.remove))
        form.addRow("Its model", in_row(self.model, self.whole_clade))
        form.addRow("&Newick", self.newick)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.sketch, 1)
        layout.addWidget(label("Drag a branch to change its length, and double-click it to add a tip.", "hint"))
        layout.addWidget(self._form)

    @property
    def tree(self) -> Tree:
        return replace(self._tree, notes={})

    def shifts(self, whole_clade: bool) -> str:
        return shifts_text(
            ((node, model) for node, (model, whole) in self._shifts() if whole == whole_clade), self._tree
        )

    def _shifts(self) -> list[tuple[int, tuple[str, bool]]]:
        return [(node, shift) for node, shift in enumerate(self._tree.notes[_SHIFT]) if shift and node]

    def adopt(self, tree: Tree, as_typed: bool = False) -> None:
        tree = without_unary_nodes(tree)
        if tree.taxon_count < 2:
            raise Refusal("The tree needs two or more tips.")
        if not tree.has_lengths:
            tree = replace(tree, length=np.append(np.nan, np.full(tree.node_count - 1, _LENGTH_IF_NONE)))
        self._show(replace(tree, support={}, notes={_SHIFT: np.full(tree.node_count, None)}), 1, as_typed)

    def _show(self, tree: Tree, node: int, as_typed: bool = False) -> None:
        self._tree, self._node, self.problem = tree, node, ""
        is_small, (model, whole) = tree.taxon_count <= MOST_TIPS, tree.notes[_SHIFT][node] or ("", False)
        shifted = {
            below: text
            for top, (text, clade) in self._shifts()
            for below in range(top, tree.end[top] if clade else top + 1)
        }
        self.sketch.display(tree, node, shifted)
        self._form.setEnabled(is_small or as_typed)
        with QSignalBlocker(self.length):
            self.length.setValue(np.nan_to_num(tree.length[node]))
        for line, text in (self.tip_name, tree.labels[node] * bool(tree.is_tip[node])), (self.model, model):
            if line.text().strip() != text:
                line.setText(text)
        self.whole_clade.setChecked(whole if model else self.whole_clade.isChecked())
        self.tip_name.setEnabled(bool(tree.is_tip[node]))
        self.add.setEnabled(tree.taxon_count < MOST_TIPS)
        self.remove.setEnabled(bool(tree.taxon_count - tree.clade_size[node] >= 2))
        if not as_typed:
            self.newick.setText(to_newick(tree) if is_small else "")
            self.newick.setCursorPosition(0)

    def _edit(self, tree: Tree, node: int) -> None:
        self._show(tree, node)
        self.edited.emit()

    def _read(self, text: str) -> None:
        try:
            trees = parse_newick(text)
            if len(trees) != 1:
                raise Refusal(f"Type one tree, such as {_FIRST_TREE}")
            self.adopt(trees[0], as_typed=True)
        except Refusal as refusal:
            self.problem = f"Newick: {refusal}"
        self.edited.emit()

    def _sprout(self) -> None:
        self._edit(*with_new_tip(self._tree, self._node))

    def _remove(self) -> None:
        self._edit(without_clade(self._tree, self._node), 1)

    def _rename(self, name: str) -> None:
        labels = list(self._tree.labels)
        labels[self._node] = name.strip()
        self._edit(replace(self._tree, labels=tuple(labels)), self._node)

    def _shift(self) -> None:
        shifts, model = self._tree.notes[_SHIFT].copy(), self.model.text().strip()
        shifts[self._node] = (model, self.whole_clade.isChecked()) if model else None
        self._edit(replace(self._tree, notes={_SHIFT: shifts}), self._node)
