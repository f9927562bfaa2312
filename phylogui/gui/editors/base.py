"""What every control of the analysis panel has in common."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from phylogui.analysis.settings import Field, Settings
from phylogui.data.contents import Data
from phylogui.data.tree import Tree
from phylogui.gui.selection import Selection


@dataclass(frozen=True)
class EditorContext:
    """`settings` are the panel's present ones, and `trees` are the project's, by their titles."""

    settings: Settings
    data: Data
    selection: Selection
    trees: Mapping[str, Tree]
    tree_sets: Mapping[Tree, tuple[Tree, ...]]  # all the trees of an opened file, by its first


class Editor(QWidget):
    """Edits one field, in a column about 230 pixels wide; anything larger belongs in a dialog behind a button.

    The panel supplies the label and the help. A module of this package replaces the usual control of a field with
    `EDITORS = {(settings class, field name): editor class}`, which also covers subclasses of those settings.
    """

    edited = Signal(object)  # the value that the user chose
    refused = Signal(str)  # why what the user typed is no value; nothing can be run until `edited` follows

    def __init__(self, field: Field) -> None:
        super().__init__()
        self.field = field
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(0, 0, 0, 0)
        self.row.setSpacing(4)

    def add(self, control: QWidget) -> None:
        """Put a control in the row. The first one is the main one: it stretches, and takes the focus and the name."""
        is_main = not self.row.count()
        self.row.addWidget(control, int(is_main))
        if is_main:
            self.setFocusProxy(control)
            control.setAccessibleName(self.field.option.label)
            control.setAccessibleDescription(self.field.option.help)

    def display(self, value: Any, context: EditorContext) -> None:
        """Show this value, without emitting `edited`. Called after each change to the settings or the data."""
        raise NotImplementedError
