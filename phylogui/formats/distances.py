"""From the numbers of any format to a checked distance matrix."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from phylogui.data.contents import Contents
from phylogui.data.matrix import DistanceMatrix
from phylogui.formats import limits
from phylogui.formats.names import changes_text, distinct
from phylogui.runtime.errors import Refusal

UNDEFINED = frozenset({"?", "-", "*", "na", "n/a", "n/c", "nan", "-nan", "#n/a"})

_MOST_IN_DOUBLE = 2000  # taxa


class Shape(NamedTuple):
    """Which parts of the square a file gives."""

    lower: bool
    diagonal: bool
    upper: bool

    def columns(self, row: int, taxa: int) -> np.ndarray:
        columns = np.arange(0 if self.lower else row, taxa if self.upper else row + 1)
        return columns if self.diagonal else columns[columns != row]

    def size(self, taxa: int) -> int:
        return (self.lower + self.upper) * taxa * (taxa - 1) // 2 + self.diagonal * taxa

    def rows_of(self, values: np.ndarray, taxa: int) -> Iterator[np.ndarray]:
        start = 0
        for row in range(taxa):
            count = len(self.columns(row, taxa))
            yield values[start : start + count]
            start += count


SQUARE = Shape(True, True, True)
SHAPES = (SQUARE, *(Shape(lower, diagonal, not lower) for diagonal in (True, False) for lower in (True, False)))


def require_taxa(taxa: int) -> None:
    limits.require_within(taxa, limits.MAX_MATRIX_TAXA, "taxa in a distance matrix")
    if taxa < 2:
        raise Refusal("A distance matrix needs two taxa or more. Check that the file is complete.")


def numbers_in(words: Sequence[str]) -> np.ndarray:
    """NaN for an empty or undefined distance; ValueError for any other text."""
    try:
        return np.array(words, float)
    except ValueError:
        return np.array([_number(word.strip()) for word in words])


def _number(word: str) -> float:
    return np.nan if not word or word.lower() in UNDEFINED else float(word.replace(",", ".").replace("−", "-"))


def matrix_of(names: Sequence[str], rows: Sequence[np.ndarray], shape: Shape) -> Contents:
    taxa = len(names)
    require_taxa(taxa)
    square = np.full((taxa, taxa), np.nan, np.float64 if taxa <= _MOST_IN_DOUBLE else np.float32)
    with np.errstate(over="ignore"):
        for row, values in enumerate(rows):
            square[row, shape.columns(row, taxa)] = values
    for row in range(taxa):
        _settle(square, row, names)
    unique = distinct([name or "unnamed" for name in names])
    changes = changes_text(zip(names, unique, strict=True))
    remarks = (f"Repeated names were numbered: {changes}.",) if changes else ()
    return Contents(matrix=DistanceMatrix.from_square(tuple(unique), square), remarks=remarks)


def _settle(square: np.ndarray, row: int, names: Sequence[str]) -> None:
    """Fill a row of the lower triangle from its mirror image, and check both."""
    lower, upper = square[row, :row], square[:row, row]
    if abs(square[row, row]) > 1e-5:
        raise Refusal(
            f"The distance from '{names[row]}' to itself is {square[row, row]:g}, not 0. "
            "If these are similarities, turn them into distances first."
        )
    np.copyto(lower, upper, where=np.isnan(lower))
    if len(bad := np.flatnonzero(~np.isfinite(lower) | (lower < -1e-9))):
        value = "missing" if np.isnan(lower[bad[0]]) else f"{lower[bad[0]]:g}"
        raise Refusal(
            f"The distance between '{names[bad[0]]}' and '{names[row]}' is {value}. "
            "Give a number of 0 or more, or leave out one of the two."
        )
    if len(bad := np.flatnonzero(np.abs(lower - upper) > 1e-6 + 1e-5 * lower)):
        raise Refusal(
            f"The distance between '{names[bad[0]]}' and '{names[row]}' is given both as {upper[bad[0]]:g} and as "
            f"{lower[bad[0]]:g}. Make the two halves of the matrix agree, or keep only one."
        )
    np.abs(lower, out=lower)


def texts_of(values: np.ndarray) -> list[str]:
    """The shortest text that gives each number back."""
    return list(map(repr, values.tolist()) if values.dtype == np.float64 else map(str, values))
