"""The three-point and four-point conditions: how far distances are from fitting a tree, with a clock or without."""

from math import comb
from typing import NamedTuple

import numpy as np

from phylogui.methods.distance.triangle import between

MOST_EXAMINED = 250_000


class Misfits(NamedTuple):
    """A row for each set of `taxa` examined, out of the `possible` ones.

    `sides` are a triple's three distances, or a quartet's three pair sums, ascending. The two largest should be
    equal: `gap` is their difference, and `relative` scales it to between 0 and 1.
    """

    taxa: np.ndarray
    possible: int
    sides: np.ndarray
    gap: np.ndarray
    relative: np.ndarray

    def worst(self, count: int) -> np.ndarray:
        return np.argsort(-self.gap, kind="stable")[: min(count, np.count_nonzero(self.gap))]

    def by_taxon(self, taxa: int) -> np.ndarray:
        """The mean relative misfit of the sets that hold each taxon; NaN if none was examined."""
        members = self.taxa.ravel()
        with np.errstate(invalid="ignore"):
            sums = np.bincount(members, np.repeat(self.relative, self.taxa.shape[1]), taxa)
            return sums / np.bincount(members, minlength=taxa)


def subsets(taxa: int, size: int, most: int, rng: np.random.Generator) -> np.ndarray:
    """All sets of this many taxa or, if there are more than `most`, that many different ones drawn evenly."""
    possible = comb(taxa, size)
    ranks = np.arange(possible) if possible <= most else np.sort(rng.choice(possible, most, replace=False))
    members = np.empty((len(ranks), size), np.intp)
    for place in range(size, 0, -1):  # the combinatorial number system
        sets_below = np.array([comb(taxon, place) for taxon in range(taxa)])
        members[:, place - 1] = np.searchsorted(sets_below, ranks, side="right") - 1
        ranks = ranks - sets_below[members[:, place - 1]]
    return members


def three_point(triangle: np.ndarray, taxa: int, rng: np.random.Generator) -> Misfits:
    """The gap is relative to the largest distance."""
    triples = subsets(taxa, 3, MOST_EXAMINED, rng)
    sides = np.sort(between(triangle, triples, np.roll(triples, 1, axis=1)).astype(float))
    return _misfits(triples, comb(taxa, 3), sides, sides[:, 2], triangle.dtype)


def four_point(triangle: np.ndarray, taxa: int, rng: np.random.Generator) -> Misfits:
    """The gap is relative to the spread of the three sums: the delta score of Holland et al. (2002)."""
    quartets = subsets(taxa, 4, MOST_EXAMINED, rng)
    with_first = between(triangle, quartets[:, :1], quartets[:, 1:]).astype(float)
    sides = np.sort(with_first + between(triangle, quartets[:, [2, 1, 1]], quartets[:, [3, 3, 2]]))
    return _misfits(quartets, comb(taxa, 4), sides, sides[:, 2] - sides[:, 0], triangle.dtype)


def _misfits(taxa: np.ndarray, possible: int, sides: np.ndarray, scale: np.ndarray, precision: np.dtype) -> Misfits:
    gap = sides[:, 2] - sides[:, 1]
    gap[gap <= max(4 * np.finfo(precision).eps, 1e-10) * sides[:, 2]] = 0  # rounding
    return Misfits(taxa, possible, sides, gap, np.divide(gap, scale, out=np.zeros_like(gap), where=gap > 0))
