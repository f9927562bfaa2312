"""What the user has selected. All views share one `Selection`, so a selection in one is the selection in all."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal


class Selection(QObject):
    """`taxa` are names, and `columns` are indices from 0. Either may be empty."""

    taxa_changed = Signal()
    columns_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.taxa: frozenset[str] = frozenset()
        self.columns: frozenset[int] = frozenset()

    def set_taxa(self, names: Iterable[str]) -> None:
        if (taxa := frozenset(names)) != self.taxa:
            self.taxa = taxa
            self.taxa_changed.emit()

    def toggle_taxa(self, names: Iterable[str]) -> None:
        """Add these taxa or, if all are selected already, take them out."""
        toggled = frozenset(names)
        self.set_taxa(self.taxa - toggled if toggled <= self.taxa else self.taxa | toggled)

    def set_columns(self, indices: Iterable[int]) -> None:
        if (columns := frozenset(map(int, indices))) != self.columns:
            self.columns = columns
            self.columns_changed.emit()

    def clear(self) -> None:
        self.set_taxa(())
        self.set_columns(())
