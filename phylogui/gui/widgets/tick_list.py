"""A list of names to tick."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget


class TickList(QListWidget):
    """`search` narrows the list; it is for the caller to place."""

    def __init__(self, title: str, names: Sequence[str], ticked: Collection[str], prompt: str = "Find") -> None:
        super().__init__()
        self._names = names
        self.setUniformItemSizes(True)
        self.setAccessibleName(title)
        self.addItems(names)
        for row, name in enumerate(names):
            self.item(row).setCheckState(Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked)
        self.search = QLineEdit(placeholderText=prompt, clearButtonEnabled=True)
        self.search.setAccessibleName(prompt)
        self.search.textChanged.connect(self._filter)

    def ticked(self) -> tuple[str, ...]:
        checked = Qt.CheckState.Checked
        return tuple(name for row, name in enumerate(self._names) if self.item(row).checkState() == checked)

    def _filter(self, text: str) -> None:
        for row, name in enumerate(self._names):
            self.setRowHidden(row, text.casefold() not in name.casefold())
