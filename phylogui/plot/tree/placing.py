"""Finding room for text, so that it covers neither a branch nor other text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from math import cos, pi, sin
from typing import Any, NamedTuple

import numpy as np

from phylogui.plot.tree.fonts import text_width
from phylogui.plot.tree.scene import Text

_CELL = 96  # a box is checked only against those in the same squares of this size
_FEW = 16  # fewer boxes than this are checked sooner one by one than as an array


class Box(NamedTuple):
    """A turned rectangle: its centre, half its width and height, and the cosine and sine of its angle."""

    x: float
    y: float
    half_width: float
    half_height: float
    cos: float = 1.0
    sin: float = 0.0


def box_beside(x: float, y: float, angle: float, ahead: float, aside: float, width: float, height: float) -> Box:
    """A box that begins `ahead` of a point in this direction, with its middle `aside` to the right."""
    c, s, ahead = cos(angle), sin(angle), ahead + width / 2
    return Box(x + ahead * c - aside * s, y + ahead * s + aside * c, width / 2, height / 2, c, s)


def box_of(text: Text) -> Box:
    width = text_width(text.text, text.size, text.face)
    return box_beside(text.x, text.y, text.angle, -1, 0, width + 2, text.size)


def written_in(box: Box, text: Text) -> Text:
    """The text along the box, never upside down."""
    angle = float(np.arctan2(box.sin, box.cos))
    back, angle = (-box.half_width, angle - pi) if box.cos < -1e-9 else (box.half_width, angle)
    return text._replace(x=box.x - back * box.cos, y=box.y - back * box.sin, angle=angle)


def overlap(one: Sequence[Any], other: Sequence[Any]) -> Any:
    """Two boxes overlap unless a side of one parts them. `other` may hold an array for each field."""
    x, y, width, height, c, s = one
    other_x, other_y, other_width, other_height, other_c, other_s = other
    dx, dy = other_x - x, other_y - y
    along, across = abs(c * other_c + s * other_s), abs(c * other_s - s * other_c)
    return (
        (abs(dx * c + dy * s) < width + other_width * along + other_height * across)
        & (abs(dy * c - dx * s) < height + other_width * across + other_height * along)
        & (abs(dx * other_c + dy * other_s) < other_width + width * along + height * across)
        & (abs(dy * other_c - dx * other_s) < other_height + width * across + height * along)
    )


def boxes_around(lines: np.ndarray, width: float) -> np.ndarray:
    """A column of the fields of a Box for each line."""
    x0, y0, x1, y1 = lines.T
    angle, half = np.arctan2(y1 - y0, x1 - x0), np.full(len(lines), width / 2)
    return np.array(
        [(x0 + x1) / 2, (y0 + y1) / 2, np.hypot(x1 - x0, y1 - y0) / 2 + half, half, np.cos(angle), np.sin(angle)]
    )


def _bounds(box: Sequence[Any]) -> tuple[Any, Any, Any, Any]:
    x, y, width, height, c, s = box
    across, down = width * abs(c) + height * abs(s), width * abs(s) + height * abs(c)
    return x - across, y - down, x + across, y + down


class Room:
    """The free parts of a picture, which has the obstacles that `boxes_around` gives."""

    def __init__(self, width: float, height: float, obstacles: np.ndarray) -> None:
        self._width, self._height = width, height
        self._obstacles = np.vstack([obstacles, *_bounds(list(obstacles))])
        self._bands: dict[int, np.ndarray] = {}
        self._cells: dict[tuple[int, int], np.ndarray] = {}
        self._taken: defaultdict[tuple[int, int], list[Box]] = defaultdict(list)

    def take(self, box: Box) -> None:
        for cell in _cells_of(*_bounds(box)):
            self._taken[cell].append(box)

    def take_first(self, boxes: Iterable[Box]) -> Box | None:
        """Occupy the first of these boxes that is free."""
        for box in boxes:
            bounds = left, top, right, bottom = _bounds(box)
            inside = left >= 1 and top >= 1 and right <= self._width - 1 and bottom <= self._height - 1
            if inside and not any(self._is_hit(box, bounds, cell) for cell in _cells_of(*bounds)):
                self.take(box)
                return box
        return None

    def _is_hit(self, box: Box, bounds: tuple[float, ...], cell: tuple[int, int]) -> bool:
        if any(overlap(box, other) for other in self._taken[cell]):
            return True
        near = self._obstacles_in(cell)
        left, top, right, bottom = bounds
        near = near[:6, (near[6] < right) & (near[8] > left) & (near[7] < bottom) & (near[9] > top)]
        if near.shape[1] < _FEW:
            return any(overlap(box, other) for other in near.T.tolist())
        return bool(overlap(box, list(near)).any())

    def _obstacles_in(self, cell: tuple[int, int]) -> np.ndarray:
        column, row = cell
        if row not in self._bands:
            self._bands[row] = _within(self._obstacles, 7, row)
        if cell not in self._cells:
            self._cells[cell] = _within(self._bands[row], 6, column)
        return self._cells[cell]


def _within(obstacles: np.ndarray, side: int, place: int) -> np.ndarray:
    return obstacles[:, (obstacles[side + 2] >= place * _CELL) & (obstacles[side] <= (place + 1) * _CELL)]


def _cells_of(left: float, top: float, right: float, bottom: float) -> Iterable[tuple[int, int]]:
    columns, rows = (range(int(low // _CELL), int(high // _CELL) + 1) for low, high in ((left, right), (top, bottom)))
    return product(columns, rows)
