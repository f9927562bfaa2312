"""The two versions of an entry that Undo and Redo swap, kept without a whole alignment for each corrected cell."""

import weakref
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from phylogui.analysis.project.model import Dataset, Entry, Project
from phylogui.data.alignment import Alignment

Version = Callable[[Project], Entry]  # takes the project that holds the other version
_MOST_ROWS = 8


def versions(before: Entry, after: Entry) -> tuple[Version, Version]:
    old, new = _alignment(before), _alignment(after)
    if old and new and isinstance(before, Dataset) and isinstance(after, Dataset):
        rows = _changed_rows(old.cells, new.cells)
        if rows is not None:
            return _patch(before, old, rows), _patch(after, new, rows)
    return lambda _: before, lambda _: after


def _alignment(entry: Entry) -> Alignment | None:
    return entry.data if isinstance(entry, Dataset) and isinstance(entry.data, Alignment) else None


def _changed_rows(old: np.ndarray, new: np.ndarray) -> list[int] | None:
    """None if there are many."""
    if old.shape != new.shape:
        return None
    rows = [] if old is new else [row for row in range(len(old)) if old[row].tobytes() != new[row].tobytes()]
    return rows if len(rows) <= _MOST_ROWS else None


def _patch(dataset: Dataset, alignment: Alignment, rows: list[int]) -> Version:
    """While a result or the saved project still holds this version, that very one comes back, so they still match."""
    its_dataset, its_alignment, own_rows = weakref.ref(dataset), weakref.ref(alignment), alignment.cells[rows]
    hollow = replace(alignment, cells=np.zeros((0, 0), np.uint8))
    shell = replace(dataset, data=hollow)

    def rebuilt(project: Project) -> Alignment:
        other = _alignment(project.by_id[shell.id])
        assert other
        cells = other.cells.copy()
        cells[rows] = own_rows
        return replace(hollow, cells=cells)

    return lambda project: its_dataset() or replace(shell, data=its_alignment() or rebuilt(project))
