"""Equal rows or columns, found once so that methods can weigh them instead of repeating their work."""

import numpy as np


def distinct_rows(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first row of each kind, in order of appearance, and for every row the number of its kind."""
    kinds: dict[bytes, int] = {}
    kind_of_row = np.array([kinds.setdefault(row.tobytes(), len(kinds)) for row in table], np.intp)
    return np.unique(kind_of_row, return_index=True)[1], kind_of_row


def column_patterns(table: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct columns (rows × patterns), how often each occurs, and the pattern of every column."""
    first, pattern_of_column = distinct_rows(np.ascontiguousarray(table.T))
    return table.take(first, axis=1), np.bincount(pattern_of_column), pattern_of_column
