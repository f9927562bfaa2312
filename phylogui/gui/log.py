"""Where the window says what happened, and what went wrong."""

from datetime import datetime

from PySide6.QtGui import QGuiApplication, QHideEvent
from PySide6.QtWidgets import QPlainTextEdit

from phylogui import __version__
from phylogui.gui.widgets.notice import Notice
from phylogui.gui.workers import Failure

_MOST_LINES = 20_000
_MOST_PROBLEMS = 3
_LONGEST_PROBLEM = 700


class Log(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, maximumBlockCount=_MOST_LINES)
        self.setAccessibleName("Log")
        self.setFrameShape(QPlainTextEdit.Shape.NoFrame)
        self.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.setTabStopDistance(self.fontMetrics().horizontalAdvance("00:00:00   "))

    def write(self, text: str) -> None:
        self.appendPlainText(f"{datetime.now():%H:%M:%S}\t" + text.rstrip().replace("\n", "\n\t"))

    def write_failure(self, failure: Failure) -> None:
        self.write(f"{failure.message}\n{failure.details}")


class Problems(Notice):
    """The latest failures. They stay until they are dismissed, and the log has them in full."""

    def __init__(self) -> None:
        super().__init__("Problem")
        self._failures: list[Failure] = []

    def report(self, failure: Failure) -> None:
        earlier = [each for each in self._failures if each.message != failure.message]
        self._failures = [*earlier, failure][-_MOST_PROBLEMS:]
        copying = {"Copy the details": self._copy} if any(each.details for each in self._failures) else {}
        lines = [
            each.message[:_LONGEST_PROBLEM] + "…" * (len(each.message) > _LONGEST_PROBLEM) for each in self._failures
        ]
        self.tell("\n".join(lines), {**copying, "Dismiss": self.hide})

    def hideEvent(self, event: QHideEvent) -> None:
        if self.isHidden():  # dismissed, and not merely in a minimised window
            self._failures = []

    def _copy(self) -> None:
        details = [f"PhyloGUI {__version__}", *(each.details for each in self._failures)]
        QGuiApplication.clipboard().setText("\n".join(details))
