"""The tab that every result has: what was found, and how."""

from collections.abc import Sequence

from PySide6.QtGui import QFont, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from phylogui.analysis.result import Result
from phylogui.data.contents import Data
from phylogui.gui.choices import name_of, shown_fields
from phylogui.gui.describe import describe_data, describe_value
from phylogui.gui.widgets.text import duration


class Sections(QTextEdit):
    """Plain text under headings."""

    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True)
        self.setAccessibleName(name)
        self.setFrameShape(QTextEdit.Shape.NoFrame)
        self.document().setDocumentMargin(14)

    def add(self, title: str, lines: Sequence[str]) -> None:
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        heading, body, bold = QTextBlockFormat(), QTextBlockFormat(), QTextCharFormat()
        heading.setTopMargin(16)
        body.setTopMargin(4)
        bold.setFontWeight(QFont.Weight.DemiBold)
        if not self.document().isEmpty():
            cursor.insertBlock(heading)
        cursor.insertText(title, bold)
        cursor.insertBlock(body)
        cursor.insertText("\n".join(lines), QTextCharFormat())
        self.moveCursor(QTextCursor.MoveOperation.Start)


class Summary(Sections):
    def __init__(self, result: Result, data: Data) -> None:
        super().__init__("Summary")
        settings = result.settings
        ending = "Stopped early" if result.stopped_early else "Finished"
        self.add(result.title, [*result.summary, f"{ending} after {duration(result.seconds)}."])
        self.add(
            "Settings",
            [
                f"Method: {name_of(settings)}",
                f"Data: {describe_data(data)}",
                *(
                    f"{field.option.label}: {describe_value(field, value)}"
                    for field in shown_fields(settings, data)
                    if (value := getattr(settings, field.name)) not in (None, "", ())
                ),
            ],
        )
        if result.log:
            self.add("Log", list(result.log))
