"""Mean distances within and between groups of taxa."""

from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from phylogui.analysis.distance import Distances
from phylogui.analysis.distance_groups import group_means, groups_text, parse_groups
from phylogui.data.matrix import DistanceMatrix
from phylogui.formats.files import read_text
from phylogui.gui.results.context import DataContext, ResultContext
from phylogui.gui.widgets.files import ask_open_paths
from phylogui.gui.widgets.table import Table
from phylogui.gui.widgets.text import button
from phylogui.gui.workers import Task, in_background

_HEADINGS = {"group": "Group", "with": "With", "pairs": "Pairs", "mean": "Mean", "net": "Net"}


class GroupMeans(QWidget):
    """Until some groups are `named`, it compares the selected taxa with the others."""

    def __init__(self, context: DataContext, matrix: DistanceMatrix) -> None:
        super().__init__()
        self._context, self._matrix = context, matrix
        self._settings = Distances.like(context.result) if isinstance(context, ResultContext) else Distances()
        self.named = parse_groups(self._settings.groups, matrix.names) if self._settings.groups else {}
        self._compared: dict[str, str] = {}
        self._rows: list[dict[str, Any]] = []
        self._task: Task | None = None
        self.name = QLineEdit(placeholderText="Name for the selected taxa")
        self.name.setAccessibleName("Name of the new group")
        self.name.returnPressed.connect(self._add)
        self._add_button, self._keep_button = button("Add group", self._add), button("Keep as a result", self._keep)
        self.table = Table({heading: [] for heading in _HEADINGS.values()}, "Group means")
        self.table.rows_selected.connect(self._select)
        self.table.footer.insertWidget(1, self._keep_button)
        row = QHBoxLayout()
        row.setContentsMargins(8, 6, 8, 0)
        for widget in self.name, self._add_button, button("Load…", self._load), button("Clear", lambda: self._use({})):
            row.addWidget(widget)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(row)
        layout.addWidget(self.table, 1)

    def refresh(self) -> None:
        selected, matrix = self._context.selection.taxa, self._matrix
        self._add_button.setEnabled(bool(selected))
        self._keep_button.setEnabled(bool(self.named))
        rest = "Others" if selected else "All taxa"
        groups = self.named or {name: "Selected" if name in selected else rest for name in matrix.names}
        if groups != self._compared:
            self._compared = groups
            if self._task:
                self._task.stop()
            self._task = in_background(self, lambda progress: group_means(matrix, groups, progress), self._show)

    def _show(self, rows: list[dict[str, Any]]) -> None:
        self._rows = rows
        columns = {heading: [row[key] for row in rows] for key, heading in _HEADINGS.items()}
        columns["With"] = ["(within)" if row["net"] is None else row["with"] for row in rows]
        self.table.set_columns(columns)
        net = "Net is the mean between two groups, less the means within them."
        if loose := self._matrix.taxon_count - len(self._compared):
            net += f" Taxa in no group: {loose:,}."
        self.table.caption.setText(net if len(rows) > 1 else "Select taxa to compare them with the others.")

    def _use(self, groups: dict[str, str]) -> None:
        self.named = groups
        self.refresh()

    def _add(self) -> None:
        if selected := self._context.selection.taxa:
            unused = (f"Group {number}" for number in range(1, len(self.named) + 2))
            title = self.name.text().strip() or next(each for each in unused if each not in self.named.values())
            self.name.clear()
            self._use(self.named | {name: title for name in self._matrix.names if name in selected})

    def _load(self) -> None:
        names = self._matrix.names
        if paths := ask_open_paths(self, "Open a table of taxa and their groups", many=False):
            in_background(self, lambda progress: parse_groups(read_text(paths[0]), names), self._use)

    def _keep(self) -> None:
        self._context.analyse(replace(self._settings, groups=groups_text(self.named)))

    def _select(self, rows: list[int]) -> None:
        titles = {self._rows[row][key] for row in rows for key in ("group", "with")}
        if self.named and titles:
            self._context.selection.set_taxa(name for name, title in self.named.items() if title in titles)
