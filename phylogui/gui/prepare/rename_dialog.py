"""Renaming taxa, one by one or all by a rule, with the new names in view."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QLabel, QLineEdit, QSpinBox, QTableView, QWidget

from phylogui.data.contents import Data
from phylogui.gui.prepare.dialogs import FormDialog
from phylogui.gui.widgets.text import counted
from phylogui.methods.prepare.taxa import edited_name, with_names
from phylogui.runtime.errors import Refusal

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole


class _Names(QAbstractTableModel):
    """Old and new names. One that was typed wins over the rule."""

    def __init__(self, old: Sequence[str], parent: QWidget) -> None:
        super().__init__(parent)
        self.old, self.new = old, list(old)
        self._typed: dict[int, str] = {}

    def apply_rule(self, old: str, new: str, first_words: int | None) -> None:
        by_rule = (edited_name(name, [(old, new)], first_words) for name in self.old)
        self.new = [self._typed.get(row, name) for row, name in enumerate(by_rule)]
        self.dataChanged.emit(self.index(0, 1), self.index(len(self.old) - 1, 1))

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.old)

    def columnCount(self, parent: _Index | None = None) -> int:
        return 2

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role != _Role.DisplayRole:
            return None
        return ("Name", "New name")[section] if orientation == Qt.Orientation.Horizontal else section + 1

    def flags(self, index: _Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable if index.column() else Qt.ItemFlag.ItemIsEnabled

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        name = (self.old, self.new)[index.column()][index.row()]
        if role == _Role.FontRole and name != self.old[index.row()]:
            font = QFont()
            font.setBold(True)
            return font
        return name if role in (_Role.DisplayRole, _Role.EditRole) else None

    def setData(self, index: _Index, value: Any, role: int = _Role.EditRole) -> bool:
        if value != self.new[index.row()]:
            self._typed[index.row()] = self.new[index.row()] = value
            self.dataChanged.emit(index, index)
        return True


class RenameDialog(FormDialog):
    def __init__(self, parent: QWidget, data: Data, row: int | None) -> None:
        super().__init__(parent, "Rename Taxa", "Type a new name in the table, or change them all by a rule.", "Rename")
        self._data = data
        self.names = _Names(data.names, self)
        self.table = QTableView(wordWrap=False, alternatingRowColors=True, tabKeyNavigation=False)
        self.table.setAccessibleName("Names")
        self.table.setModel(self.names)
        self.table.setEditTriggers(self.table.editTriggers() | QTableView.EditTrigger.SelectedClicked)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.old, self.new = QLineEdit(placeholderText="text in the names"), QLineEdit(placeholderText="nothing")
        self.old.setAccessibleName("Replace")
        self.new.setAccessibleName("Replace with")
        self.words = QSpinBox(specialValueText="all words", prefix="the first ", suffix=" of the words")
        replacing = QHBoxLayout()
        for widget in (self.old, QLabel("with"), self.new):
            replacing.addWidget(widget)
        self.form.addRow("Replace", replacing)
        self.form.addRow("&Keep", self.words)
        self.form.addRow(self.table)
        for signal in (self.old.textChanged, self.new.textChanged, self.words.valueChanged):
            signal.connect(self._apply_rule)
        self.names.dataChanged.connect(self._judge)
        self.resize(self.minimumWidth() * 3 // 2, 30 * self.fontMetrics().lineSpacing())
        self._judge()
        if row is not None:
            self.table.setCurrentIndex(self.names.index(row, 1))
            self.table.setFocus()

    def _apply_rule(self) -> None:
        self.names.apply_rule(self.old.text(), self.new.text(), self.words.value() or None)

    def _judge(self) -> None:
        try:
            renamed = with_names(self._data, self.names.new)
        except Refusal as refusal:
            self.tell(str(refusal), is_problem=True)
        else:
            changed = sum(old != new for old, new in zip(self._data.names, renamed.names, strict=True))
            self.tell(f"{counted(changed, 'name')} will change.")
