"""A link from a control to the lesson that explains it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget


class LessonLink(QPushButton):
    """It is hidden while it points to no lesson."""

    def __init__(self, parent: QWidget, subject: str, follow: Callable[[str], object]) -> None:
        super().__init__("Lesson", parent)
        self.address = ""
        self.setProperty("role", "link")
        self.setStyleSheet("padding: 0 2px")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(f"Lesson on {subject.lower()}")
        self.setToolTip("See how this works, step by step")
        self.clicked.connect(lambda: follow(self.address))
        self.hide()

    def point_to(self, address: str) -> None:
        self.address = address
        self.setVisible(bool(address))
