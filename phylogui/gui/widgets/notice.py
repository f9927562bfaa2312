"""A message across the top of a pane, which leaves the user free to go on working."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton

from phylogui.gui.widgets.text import button, label


class Notice(QFrame):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setProperty("role", "notice")
        self.setAccessibleName(name)
        self.message = label()
        self.buttons: dict[str, QPushButton] = {}
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(10, 5, 8, 5)
        self._row.addWidget(self.message, 1)
        self.hide()

    def tell(self, message: str, actions: Mapping[str, Callable[[], object]] | None = None) -> None:
        """Show a message with a button for each action. An empty message hides the notice."""
        for earlier in self.buttons.values():
            earlier.hide()
            earlier.deleteLater()
        self.buttons = {text: button(text, action) for text, action in (actions or {}).items()}
        for each in self.buttons.values():
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the focus with the user's work
            self._row.addWidget(each)
        self.message.setText(message)
        self.setAccessibleDescription(message)
        self.setVisible(bool(message))
