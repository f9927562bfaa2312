"""A place for content that takes time."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from phylogui.gui.widgets.text import label
from phylogui.gui.workers import Failure, in_background, notices
from phylogui.runtime.progress import Progress


class Deferred(QWidget):
    """Shows `waiting` while `work(progress)` runs in a worker, then `build(outcome)`, or why there is none."""

    def __init__(
        self, work: Callable[[Progress], Any], build: Callable[[Any], QWidget], waiting: str = "Computing…"
    ) -> None:
        super().__init__()
        self.content: QWidget | None = None
        self._build = build
        self._message = label(waiting, "hint")
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._message.setMargin(24)
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.addWidget(self._message)
        in_background(self, work, self._show, self._explain)

    def _show(self, outcome: Any) -> None:
        self.content = self._build(outcome)
        self._message.hide()
        self._layout.addWidget(self.content)

    def _explain(self, failure: Failure) -> None:
        self._message.setText(failure.message)
        if failure.details:
            notices.failed.emit(failure)
