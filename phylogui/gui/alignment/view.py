"""The alignment view."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from phylogui.data.alignment import Alignment
from phylogui.data.regions import Regions
from phylogui.gui.selection import Selection


class AlignmentView(QWidget):
    """Rows in signals and methods are the alignment's own, whatever order they are shown in."""

    cell_typed = Signal(int, int, str)  # row, column, symbol
    regions_changed = Signal()

    def __init__(self, selection: Selection, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.alignment: Alignment | None = None
        self.regions: Regions | None = None  # of the selected taxa, or of all
        self.view_actions: list[QAction] = []

    def set_alignment(self, alignment: Alignment | None, order: Sequence[str] | None = None) -> None:
        """Show the rows named in `order` first. Other data than before drops the tracks and marks."""
        self.alignment = alignment

    def set_track(self, name: str, values: np.ndarray | None) -> None:
        """Draw a value for each column as bars over the alignment; None takes the track away."""

    def set_marks(self, name: str, mask: np.ndarray | None) -> None:
        """Mark the columns that are True; None takes the marks away."""

    def show_cell(self, row: int | None, column: int | None) -> None:
        """Scroll to a cell, or just to a row or column, and put the cursor there."""

    def shut_down(self) -> None:
        """Wait for work in the background, before the window closes."""
