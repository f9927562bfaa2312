"""How often each symbol occurs in each column."""

import numpy as np

from phylogui.data.alignment import Indices

SymbolCounts = dict[int, np.ndarray]  # for each cell code that occurs, its count in every column

_TILE_ROWS, _TILE_COLUMNS = 128, 4096  # a tile stays in the cache, and its counts fit a byte


def count_symbols(cells: np.ndarray, rows: Indices | None = None) -> SymbolCounts:
    """The counts over these rows, or all. One vectorised comparison for each symbol beats a look-up for each cell."""
    rows = np.arange(len(cells)) if rows is None else np.asarray(rows, np.intp)
    counts: SymbolCounts = {}
    for start in range(0, cells.shape[1], _TILE_COLUMNS):
        columns = slice(start, start + _TILE_COLUMNS)
        for first in range(0, len(rows), _TILE_ROWS):
            for code, found in _count_tile(cells[rows[first : first + _TILE_ROWS], columns], list(counts)).items():
                if code not in counts:
                    counts[code] = np.zeros(cells.shape[1], np.min_scalar_type(len(cells)))
                counts[code][columns] += found
    return counts


def _count_tile(tile: np.ndarray, codes: list[int]) -> SymbolCounts:
    """Count the expected codes, then look for others only in columns that still have cells left over."""
    counts: SymbolCounts = {}
    left_over = np.full(tile.shape[1], len(tile), np.uint8)
    while True:
        for code in codes:
            counts[code] = (tile == code).view(np.uint8).sum(axis=0, dtype=np.uint8)
            left_over -= counts[code]
        if not left_over.any():
            return counts
        codes = [code for code in np.unique(tile[:, np.flatnonzero(left_over)[:64]]).tolist() if code not in counts]


def without(whole: SymbolCounts, part: SymbolCounts) -> SymbolCounts:
    return {code: count - part.get(code, 0) for code, count in whole.items()}
