"""Where the parts of the alignment view lie, in pixels."""

from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QRectF

CELL_SIZES = ((1, 1), (2, 3), (3, 5), (5, 9), (8, 13), (10, 16), (12, 18), (15, 22), (20, 28))
USUAL_ZOOM = 6
TRACK, RULER, MARKS, BAND, CONSENSUS = 36, 17, 10, 12, 20  # the lanes over the rows, from the top


def header_height(track_count: int) -> int:
    return TRACK * track_count + RULER + MARKS + BAND + CONSENSUS + 2


class RowPlaces(NamedTuple):
    """Where the first of all rows begins, which may be far out of view, and the height of each."""

    start: float
    height: float


@dataclass(frozen=True)
class Metrics:
    """The cells begin at `left` and `top`, and their first row `shift` lower. A row is a place in the order shown."""

    width: int
    height: int
    left: int
    top: int
    cell_width: float
    cell_height: float
    first_row: int
    first_column: int
    shape: tuple[int, int]
    shift: float = 0

    @property
    def whole_rows(self) -> int:
        return max(int((self.height - self.top) / self.cell_height), 1)

    @property
    def whole_columns(self) -> int:
        return max(int((self.width - self.left) / self.cell_width), 1)

    @property
    def rows(self) -> slice:
        return slice(self.first_row, min(self.first_row + self.whole_rows + 1 + (self.shift < 0), self.shape[0]))

    @property
    def columns(self) -> slice:
        return slice(self.first_column, min(self.first_column + self.whole_columns + 1, self.shape[1]))

    def x(self, column: float) -> float:
        return self.left + (column - self.first_column) * self.cell_width

    def y(self, row: float) -> float:
        return self.top + self.shift + (row - self.first_row) * self.cell_height

    def cell(self, row: int, column: int) -> QRectF:
        return QRectF(self.x(column), self.y(row), self.cell_width, self.cell_height)

    def nearest_cell(self, x: float, y: float) -> tuple[int, int]:
        row = self.first_row + int((y - self.top - self.shift) // self.cell_height)
        column = self.first_column + int((x - self.left) // self.cell_width)
        return self.clamped(row, column)

    def clamped(self, row: int, column: int) -> tuple[int, int]:
        return min(max(row, 0), self.shape[0] - 1), min(max(column, 0), self.shape[1] - 1)

    @property
    def ruler_step(self) -> int:
        """The columns between two numbers, which leaves each number room."""
        least = ceil((8 * len(f"{self.shape[1]:,}") + 24) / self.cell_width)
        return next(step for power in range(9) for digit in (1, 2, 5) if (step := digit * 10**power) >= max(least, 5))
