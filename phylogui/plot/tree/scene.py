"""A picture as a list of plain marks, back to front, in pixels from the top left. The screen and every export
draw the same marks."""

from typing import NamedTuple

import numpy as np


class Face(NamedTuple):
    family: str = "sans"
    italic: bool = False


PLAIN = Face()


class Lines(NamedTuple):
    """`ends` has a row of x0, y0, x1, y1 for each line. Lines that are all level or upright are kept sharp."""

    ends: np.ndarray
    color: str
    width: float = 1.0
    opacity: float = 1.0


class Boxes(NamedTuple):
    """`corners` has a row of left, top, right, bottom for each filled rectangle."""

    corners: np.ndarray
    color: str


class Shapes(NamedTuple):
    """Filled polygons. Each takes as many of the `points` as its entry in `sizes` says."""

    points: np.ndarray
    sizes: np.ndarray
    color: str
    outline: str = ""


class Dots(NamedTuple):
    """`symbol` 0 is a circle, and the next are a square, a triangle, a diamond and a triangle on its point."""

    centres: np.ndarray
    color: str
    radius: float
    symbol: int = 0
    outline: str = ""


class Text(NamedTuple):
    """One line of plain text whose middle height starts at (x, y). `angle` turns it clockwise, in radians."""

    text: str
    x: float
    y: float
    size: float
    color: str
    face: Face = PLAIN
    angle: float = 0.0


Mark = Lines | Boxes | Shapes | Dots | Text


class Scene(NamedTuple):
    """`unplaced` counts the other labels for which there was no room, and `unnamed` the tips in view whose names are
    missing or shortened. In a file, a pixel takes `shrink` times 1/96 inch."""

    width: float
    height: float
    paper: str
    marks: list[Mark]
    unplaced: int = 0
    unnamed: int = 0
    shrink: float = 1.0
