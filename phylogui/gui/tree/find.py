"""Finding taxa in the tree, by a part of their name or by a pattern."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLineEdit

from phylogui.gui.selection import Selection
from phylogui.gui.tree.canvas import TreeCanvas
from phylogui.gui.tree.controls import tool_button
from phylogui.gui.widgets.text import label
from phylogui.gui.workers import Task, in_background
from phylogui.methods.prepare.search import matching_names


def found_in(names: Sequence[str], text: str) -> list[int]:
    """Names that hold the text, or that as a whole fit it as a pattern with *, ? and [ ]."""
    pattern = text.strip().replace("_", " ").casefold()
    if not set(pattern) & set("*?["):
        return matching_names(names, text)
    fitting = (row for row, name in enumerate(names) if fnmatchcase(name.replace("_", " ").casefold(), pattern))
    return sorted({*matching_names(names, text), *fitting})


class FindBar(QFrame):
    """Typing selects all that match, and Enter goes to each in turn."""

    def __init__(self, canvas: TreeCanvas, selection: Selection) -> None:
        super().__init__()
        self._canvas, self._selection = canvas, selection
        self._found: list[str] = []
        self._place = -1
        self._task: Task | None = None
        self.setProperty("role", "strip")
        self.field = QLineEdit(placeholderText="Name, or a pattern such as H*_20??", clearButtonEnabled=True)
        self.field.setAccessibleName("Find a taxon in the tree")
        self.field.textChanged.connect(self._search)
        self.outcome = label(role="hint")
        self.outcome.setWordWrap(False)
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 3, 4, 3)
        row.addWidget(self.field, 1)
        row.addWidget(self.outcome)
        row.addWidget(tool_button("Previous (Shift+Enter)", "chevron-up", lambda: self._step(-1)))
        row.addWidget(tool_button("Next (Enter)", "chevron-down", lambda: self._step(1)))
        row.addWidget(tool_button("Close (Esc)", "close", self._close))
        self.hide()

    def open(self) -> None:
        self.show()
        self.field.setFocus()
        self.field.selectAll()
        if self.field.text():
            self._search()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._close()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)

    def _close(self) -> None:
        self.hide()
        self._canvas.setFocus()

    def _search(self) -> None:
        tree, new_names, text = self._canvas.tree, self._canvas.look.new_names, self.field.text()
        taxa = tree.tip_names if tree else ()

        def search(_progress: object) -> list[str]:
            renamed = found_in([new_names.get(taxon, "") for taxon in taxa], text) if new_names else []
            return [taxa[row] for row in sorted({*found_in(taxa, text), *renamed})]

        if self._task:
            self._task.stop()
        self._task = in_background(self, search, self._show)

    def _show(self, found: list[str]) -> None:
        self._task, self._found, self._place = None, found, -1
        self.outcome.setText(f"{len(found):,} found" if found else "Not found" if self.field.text().strip() else "")
        self._selection.set_taxa(found)

    def _step(self, direction: int) -> None:
        if self._found:
            self._place = max(self._place + direction, -1) % len(self._found)
            self._selection.set_taxa([self._found[self._place]])
            self._canvas.zoom_to_names()
            self.outcome.setText(f"{self._place + 1:,} of {len(self._found):,}")
