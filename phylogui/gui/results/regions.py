"""The tab that lists the regions of the selected taxa, and the tab of a region tree."""

from pathlib import Path

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QVBoxLayout, QWidget

from phylogui.analysis.regions import RegionTree
from phylogui.data.alignment import Alignment
from phylogui.gui.results.context import DataContext, Page, ResultContext
from phylogui.gui.results.regions_tree import BranchColumns
from phylogui.gui.widgets.files import export
from phylogui.gui.widgets.table import Table
from phylogui.gui.widgets.text import button, label
from phylogui.methods.regions.tables import TABLES, RegionTable, write_table

_CHOICES = {
    "regions": ("Regions", "Each row is a run of columns of one class."),
    "diagnostic": ("Diagnostic columns", "Stable in the selected taxa, with a state that no other taxon can have."),
    "modulus": ("Modulus structure", "The symbol that the taxa share or, where there is none, each taxon's own."),
}


def data_pages(context: DataContext) -> list[Page]:
    return [Page("Regions", lambda: RegionTables(context))] if isinstance(context.data, Alignment) else []


def pages(context: ResultContext) -> list[Page]:
    if not isinstance(context.result.settings, RegionTree):
        return []
    return [Page("Branches", lambda: BranchColumns(context), eager=True)]


class RegionTables(QWidget):
    """Follows the alignment view's regions while it is visible. Selecting rows selects their columns."""

    def __init__(self, context: DataContext) -> None:
        super().__init__()
        self._view, self._selection = context.alignment_view, context.selection
        self._listed: RegionTable | None = None
        self._outdated = True
        self.choice = QComboBox()
        self.choice.setAccessibleName("What to list")
        for key, (title, _) in _CHOICES.items():
            self.choice.addItem(title, key)
        self.summary = label()
        self.table = Table({}, "Regions")
        self.bed_button = button("Export BED…", self._export_bed)
        self.table.footer.addWidget(self.bed_button)
        heading = QHBoxLayout()
        heading.setContentsMargins(8, 6, 8, 0)
        heading.addWidget(self.choice)
        heading.addWidget(self.summary, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(heading)
        layout.addWidget(self.table, 1)
        self.choice.currentIndexChanged.connect(self._fill)
        self.table.rows_selected.connect(self._select_columns)
        self._view.regions_changed.connect(self._fill)

    def showEvent(self, event: QShowEvent) -> None:
        if self._outdated:
            self._fill()

    def _fill(self) -> None:
        self._outdated = not self.isVisible()
        if self._outdated:
            return
        regions, key = self._view.regions, self.choice.currentData()
        self._listed = TABLES[key](regions) if regions else None
        self.table.set_columns(self._listed.columns if self._listed else {})
        self.bed_button.setEnabled(regions is not None)
        self.table.caption.setText(_CHOICES[key][1])
        if regions is None:
            self.summary.setText("Finding the regions…")
        elif key != "diagnostic":
            self.summary.setText(f"In {regions.scope}: {regions.describe()}")
        elif len(regions.rows) == regions.alignment.taxon_count:
            self.summary.setText("Select a clade or some taxa to see what sets them apart.")
        else:
            self.summary.setText(f"In {regions.scope}: {np.count_nonzero(regions.diagnostic):,} diagnostic")

    def _select_columns(self, rows: list[int]) -> None:
        if listed := self._listed:
            self._selection.set_columns(column for row in rows for column in range(listed.start[row], listed.stop[row]))

    def _export_bed(self) -> None:
        listed = self._listed

        def write(path: Path) -> None:
            assert listed is not None
            write_table(path, listed)

        export(self, "Export BED", self.choice.currentText(), {"BED": ".bed"}, write)
