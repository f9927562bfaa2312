"""The maximum-likelihood distance of each pair under a model whose values are all set.

The slope of a pair's log-likelihood is a weighted sum of its counts. The weights are tabulated once, on a grid of log
distances, so a pair costs a bisection and one interpolation, and no matrix exponential.
"""

from typing import NamedTuple

import numpy as np

from phylogui.models.process import Process, eigen
from phylogui.runtime.jit import kernel

_GRID, _STEP = np.linspace(np.log(1e-9), np.log(100.0), 512, retstep=True)
_LEAST_SLOPE = 1e-9  # a likelihood that is this flat has reached its limit, not a peak


class Slopes(NamedTuple):
    """The first and second derivatives of ln P(two states) by ln t, for each point of the grid."""

    first: np.ndarray
    second: np.ndarray


def tabulated(process: Process) -> Slopes:
    system = eigen(process)
    size = len(system.values)
    exponents = np.exp(_GRID)[:, None, None] * process.rates[:, None] * system.values

    def matrices(terms: np.ndarray) -> np.ndarray:
        return (system.right * (process.weights @ terms)[:, None]) @ system.left

    chance = matrices(np.expm1(exponents)) + np.eye(size)
    # Codons that differ twice have chances of order t², which drown in rounding at the shortest distances.
    drowned = chance < 1e-13 * np.minimum(np.exp(_GRID), 1)[:, None, None]
    chance[drowned] = np.inf
    first = matrices(exponents * np.exp(exponents)) / chance
    second = matrices(exponents * (1 + exponents) * np.exp(exponents)) / chance - first**2
    first[drowned] = 2
    indefinite = (0, 0), (0, 1), (0, 1)
    return Slopes(*(np.pad(table, indefinite).reshape(len(_GRID), -1) for table in (first, second)))


def most_likely(tables: np.ndarray, slopes: Slopes) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's distance, which is NaN if the likelihood has no peak, and its standard error from the curvature."""
    places, curvatures = np.empty((2, len(tables)))
    _find_peaks(tables.reshape(len(tables), -1), slopes.first, slopes.second, places, curvatures)
    distances = np.exp(_GRID[0] + _STEP * places)
    return distances, distances / np.sqrt(-curvatures)


@kernel(vectorize=True, allocates=False)
def _dot(counts: np.ndarray, weights: np.ndarray) -> float:
    total = 0.0
    for place in range(len(counts)):
        total += counts[place] * weights[place]
    return total


@kernel(allocates=False)
def _find_peaks(
    tables: np.ndarray, first: np.ndarray, second: np.ndarray, places: np.ndarray, curvatures: np.ndarray
) -> None:
    for pair, counts in enumerate(tables):
        if _dot(counts, first[0]) <= 0:  # no difference
            places[pair], curvatures[pair] = -np.inf, -1.0
            continue
        low, high = 0, len(first) // 2
        while high < len(first) and _dot(counts, first[high]) > -_LEAST_SLOPE:  # up in strides, to the first peak
            low, high = high, high + 15
        if high >= len(first):
            places[pair] = curvatures[pair] = np.nan
            continue
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if _dot(counts, first[middle]) > 0 else (low, middle)
        bends = _STEP * _dot(counts, second[low]), _STEP * _dot(counts, second[high])
        share, bend = _root(_dot(counts, first[low]), _dot(counts, first[high]), bends[0], bends[1])
        places[pair], curvatures[pair] = low + share, bend / _STEP


@kernel(allocates=False)
def _root(start: float, end: float, start_slope: float, end_slope: float) -> tuple[float, float]:
    """Where the cubic with these values and slopes at 0 and 1 is zero, and its slope there."""
    square, cube = 3 * (end - start) - 2 * start_slope - end_slope, 2 * (start - end) + start_slope + end_slope
    place, slope = start / (start - end), end - start
    for _ in range(3):
        slope = min(start_slope + place * (2 * square + 3 * place * cube), -1e-300)
        place = min(max(place - (start + place * (start_slope + place * (square + place * cube))) / slope, 0.0), 1.0)
    return place, slope
