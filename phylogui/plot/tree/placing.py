"""Finding room for text, so that it covers neither a branch nor other text."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

Box = tuple[float, float, float, float]  # left, top, right, bottom

_BAND = 128  # a box is checked only against those in the same horizontal bands of this height


class Room:
    """The free parts of a picture. `obstacles` has a row of left, top, right, bottom for each thing drawn."""

    def __init__(self, width: float, height: float, obstacles: np.ndarray) -> None:
        self._width, self._height = width, height
        self._obstacles = np.ascontiguousarray(obstacles.T)
        self._in_band: dict[int, np.ndarray] = {}
        self._taken: defaultdict[int, list[Box]] = defaultdict(list)

    def take_first(self, boxes: Iterable[Box]) -> Box | None:
        """Occupy the first of these boxes that is free."""
        for box in boxes:
            left, top, right, bottom = box
            bands = range(int(top // _BAND), int(bottom // _BAND) + 1)
            inside = left >= 0 and top >= 0 and right <= self._width and bottom <= self._height
            if inside and all(self._is_free(box, band) for band in bands):
                for band in bands:
                    self._taken[band].append(box)
                return box
        return None

    def _is_free(self, box: Box, band: int) -> bool:
        if band not in self._in_band:
            _, tops, _, bottoms = self._obstacles
            self._in_band[band] = self._obstacles[:, (bottoms >= band * _BAND) & (tops <= (band + 1) * _BAND)]
        left, top, right, bottom = box
        lefts, tops, rights, bottoms = self._in_band[band]
        if ((lefts < right) & (rights > left) & (tops < bottom) & (bottoms > top)).any():
            return False
        return not any(a < right and c > left and b < bottom and d > top for a, b, c, d in self._taken[band])
