"""Controls for settings that hold a tree, the text of a file, or taxa."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QListWidget, QPushButton, QVBoxLayout, QWidget

from phylogui.analysis.settings import Field
from phylogui.data.tree import Tree
from phylogui.formats.files import read_text, read_trees
from phylogui.formats.newick import to_newick
from phylogui.gui.editors.base import Editor, EditorContext
from phylogui.gui.editors.plain import ComboBox
from phylogui.gui.widgets.files import ask_open_paths
from phylogui.gui.widgets.text import counted, label
from phylogui.gui.workers import Failure, in_background, notices


class SourceEditor(Editor):
    """Takes a field's text from a file or, if it holds Newick, from one or all of the project's trees."""

    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self.box = ComboBox()
        self.box.activated.connect(self._choose)
        self.add(self.box)
        self._titles: dict[str, str] = {}
        self._offers: dict[str, list[Tree]] = {}

    def display(self, value: Any, context: EditorContext) -> None:
        trees = context.trees if self.field.option.content == "tree" else {}
        self._offers = {title: [tree] for title, tree in trees.items()}
        if len(trees) > 1 and self.field.name.endswith("trees"):
            self._offers[f"All {len(trees)} trees of the project"] = list(trees.values())
        chosen = [self._titles.get(value, "As given")] if value else []
        self.box.clear()
        self.box.addItems(["None", *dict.fromkeys([*self._offers, *chosen]), "From a file…"])
        self.box.setCurrentText(chosen[0] if chosen else "None")
        self._shown = self.box.currentIndex()

    def _choose(self, index: int) -> None:
        title = self.box.itemText(index)
        if index == 0:
            self.edited.emit(None if self.field.default is None else "")
        elif index == self.box.count() - 1:
            self.box.setCurrentIndex(self._shown)
            for path in ask_open_paths(self, self.field.option.label, many=False):
                self._read(path)
        elif title in self._offers:
            self._take(title, "\n".join(map(to_newick, self._offers[title])))

    def _read(self, path: Path) -> None:
        is_tree = self.field.option.content == "tree"
        in_background(
            self,
            lambda progress: "\n".join(map(to_newick, read_trees(path))) if is_tree else read_text(path),
            lambda text: self._take(path.name, text),
        )

    def _take(self, title: str, text: str) -> None:
        if text.strip():
            self._titles[text] = title
            self.edited.emit(text)
        else:
            notices.failed.emit(Failure(f"{title} is empty. Choose another file."))


class TaxaEditor(Editor):
    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self.button = QPushButton()
        self.button.clicked.connect(self._ask)
        self.add(self.button)

    def display(self, value: Any, context: EditorContext) -> None:
        self._value, self._context = value, context
        text = counted(len(value), "taxon", "taxa") if len(value) > 1 else value[0] if value else "Choose…"
        self.button.setText(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, 170).replace("&", "&&"))

    def _ask(self) -> None:
        context = self._context
        dialog = TaxaDialog(self, self.field, context.data.names, frozenset(self._value) or context.selection.taxa)
        if dialog.exec():
            self.edited.emit(dialog.chosen())
        dialog.deleteLater()


class TaxaDialog(QDialog):
    def __init__(self, parent: QWidget, field: Field, names: tuple[str, ...], ticked: frozenset[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle(field.option.label)
        self._names = names
        search = QLineEdit(placeholderText="Find a taxon", clearButtonEnabled=True)
        search.setAccessibleName("Find a taxon")
        search.textChanged.connect(self._filter)
        self.list = QListWidget(uniformItemSizes=True)
        self.list.setAccessibleName("Taxa")
        self.list.addItems(names)
        for row, name in enumerate(names):
            self.list.item(row).setCheckState(Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        for widget in (label(field.option.help, "hint"), search, self.list, buttons):
            layout.addWidget(widget)
        self.resize(380, 460)

    def chosen(self) -> tuple[str, ...]:
        ticked = Qt.CheckState.Checked
        return tuple(name for row, name in enumerate(self._names) if self.list.item(row).checkState() == ticked)

    def _filter(self, text: str) -> None:
        for row, name in enumerate(self._names):
            self.list.setRowHidden(row, text.casefold() not in name.casefold())
