"""Everything that the parts of the alignment view show."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import FIRST_SET_CODE, MISSING, PAD
from phylogui.data.regions import CLASS_NAMES, GAPS_ONLY, Regions
from phylogui.runtime.errors import Refusal

DIAGNOSTIC = "diagnostic"
_MOST_COPIED_CELLS = 20_000_000


@dataclass(frozen=True, eq=False)
class Track:
    values: np.ndarray

    @cached_property
    def limits(self) -> tuple[float, float]:
        """They always include 0, from which the bars rise or fall."""
        known = self.values[np.isfinite(self.values)]
        return float(known.min(initial=0)), float(known.max(initial=0))


@dataclass(eq=False)
class Sheet:
    """`order` lists the alignment's rows as they are shown. The `chosen` masks go by the alignment's own indices."""

    alignment: Alignment
    order: np.ndarray
    chosen_rows: np.ndarray
    chosen_columns: np.ndarray
    regions: Regions | None = None
    tracks: dict[str, Track] = field(default_factory=dict)
    marks: dict[str, np.ndarray] = field(default_factory=dict)

    @classmethod
    def of(cls, alignment: Alignment) -> "Sheet":
        rows, columns = alignment.cells.shape
        return cls(alignment, np.arange(rows), np.zeros(rows, bool), np.zeros(columns, bool))

    def arrange(self, first_names: Sequence[str]) -> None:
        rank = {name: place for place, name in enumerate(first_names)}
        self.order = np.argsort([rank.get(name, len(rank)) for name in self.alignment.names], kind="stable")

    def choose_rows(self, names: Collection[str]) -> None:
        self.chosen_rows = np.array([name in names for name in self.alignment.names], bool)

    def choose_columns(self, columns: Collection[int]) -> None:
        indices = np.fromiter(columns, np.intp, len(columns))
        self.chosen_columns = np.zeros(self.alignment.column_count, bool)
        self.chosen_columns[indices[indices < self.alignment.column_count]] = True

    def all_marks(self) -> dict[str, np.ndarray]:
        """The diagnostic columns come first, even if there are none, so that other marks keep their symbols."""
        diagnostic = self.regions.diagnostic if self.regions else np.zeros(self.alignment.column_count, bool)
        return {DIAGNOSTIC: diagnostic, **self.marks}

    def chosen(self) -> tuple[np.ndarray, np.ndarray]:
        """The chosen rows and columns, as they are shown. Where none are chosen, all count."""
        rows = self.order[self.chosen_rows[self.order] | ~self.chosen_rows.any()]
        return rows, np.flatnonzero(self.chosen_columns | ~self.chosen_columns.any())

    def chosen_fasta(self) -> str:
        rows, columns = self.chosen()
        if len(rows) * len(columns) > _MOST_COPIED_CELLS:
            raise Refusal(
                f"The clipboard takes at most {_MOST_COPIED_CELLS:,} cells. Select fewer, or export the data."
            )
        cells = self.alignment.cells[np.ix_(rows, columns)]
        cells[cells >= FIRST_SET_CODE] = MISSING  # FASTA has no symbol for a polymorphic cell
        texts = (row.tobytes().rstrip(bytes([PAD])).decode() for row in cells)
        return "".join(f">{self.alignment.names[row]}\n{text}\n" for row, text in zip(rows, texts, strict=True))

    def describe_column(self, column: int) -> str:
        facts = [name for name, mask in self.all_marks().items() if mask[column]]
        if self.regions:
            kind = self.regions.classes[column]
            facts.insert(0, "unstable only through gaps" if kind == GAPS_ONLY else CLASS_NAMES[kind])
        facts += [f"{name} {track.values[column]:.4g}" for name, track in self.tracks.items()]
        return ", ".join([f"Column {column + 1:,}", *facts])

    def describe_cell(self, row: int, column: int) -> str:
        symbol = self.alignment.alphabet_at(column).symbol(int(self.alignment.cells[row, column]))
        return f"{self.alignment.names[row]}: {symbol or 'past its end'}\n{self.describe_column(column)}"
