"""A picture as a list of plain marks, back to front, in pixels from the top left. The screen and every export
draw the same marks."""

from typing import NamedTuple

import numpy as np


class Lines(NamedTuple):
    """`ends` has a row of x0, y0, x1, y1 for each line."""

    ends: np.ndarray
    color: str
    width: float = 1.0


class Boxes(NamedTuple):
    """`corners` has a row of left, top, right, bottom for each filled rectangle."""

    corners: np.ndarray
    color: str


class Dots(NamedTuple):
    centres: np.ndarray
    color: str
    radius: float


class Text(NamedTuple):
    """One line of plain text that starts at `x` and is centred on `y`."""

    text: str
    x: float
    y: float
    size: float
    color: str


Mark = Lines | Boxes | Dots | Text


class Scene(NamedTuple):
    """`unplaced` counts the values on branches for which there was no room."""

    width: float
    height: float
    paper: str
    marks: list[Mark]
    unplaced: int = 0
