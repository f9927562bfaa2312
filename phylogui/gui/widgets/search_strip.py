"""What the search bars of the alignment and of the tree have in common."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLineEdit, QWidget

from phylogui.gui.widgets.text import label, tool_button


class SearchStrip(QFrame):
    """A field, a line for the outcome, and the buttons and keys that step through it. It is hidden until opened."""

    def __init__(self, searched: QWidget, purpose: str, example: str) -> None:
        super().__init__()
        self._searched_view = searched
        self.setProperty("role", "strip")
        self.field = QLineEdit(placeholderText=example, clearButtonEnabled=True)
        self.field.setAccessibleName(purpose)
        self.outcome = label(role="hint")
        self.outcome.setWordWrap(False)
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(8, 3, 4, 3)
        self.row.setSpacing(4)
        self.row.addWidget(self.field, 1)
        self.row.addWidget(self.outcome)
        self.row.addWidget(tool_button("Previous (Shift+Enter)", "chevron-up", lambda: self.step(-1)))
        self.row.addWidget(tool_button("Next (Enter)", "chevron-down", lambda: self.step(1)))
        self.row.addWidget(tool_button("Close (Esc)", "close", self.dismiss))
        self.hide()

    def open(self) -> None:
        self.show()
        self.field.setFocus()
        self.field.selectAll()

    def dismiss(self) -> None:
        self.hide()
        self._searched_view.setFocus()

    def step(self, direction: int) -> None:
        """Go to the next find (1) or the one before (−1)."""
        raise NotImplementedError

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)
