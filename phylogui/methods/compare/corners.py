"""The four groups of taxa around each inner branch, from which its quartets are drawn."""

from typing import NamedTuple

import numpy as np

from phylogui.data.tree import Tree


class Corners(NamedTuple):
    """A row for each way to take two groups at either end of the branch above a `node`.

    The tips are read as a circle, so each group is a range of places from `start` up to `stop`, which may pass the
    last tip and go on at the first. Between two resolved nodes there is one row. At a node with more branches, each
    group pairs with all the groups before it together, so that every quartet lies in exactly one row.
    """

    node: np.ndarray
    start: np.ndarray
    stop: np.ndarray

    def sums(self, before: np.ndarray, places: np.ndarray | None = None) -> np.ndarray:
        """The sums over the four groups (4 × rows × …), from the sums of the tips `before` each place, or each of
        the given `places`, and of all of them."""
        count = len(before) - 1 if places is None else places[-1]

        def at(place: np.ndarray) -> np.ndarray:
            values = before[place % count if places is None else np.searchsorted(places, place % count)]
            values[place >= count] += before[-1]
            return values

        return at(self.stop.T) - at(self.start.T)


def corners_of(tree: Tree, only: np.ndarray | None = None) -> Corners:
    """Of an `unrooted` tree's inner branches, or of `only` those above these nodes."""
    first, stop = (ends.tolist() for ends in tree.tip_range)
    count, rows = len(tree.tips), []
    cuts: list[list[int]] = [[place] for place in first]  # the places that bound each node's children
    for node, parent in enumerate(tree.parent[1:].tolist(), 1):
        cuts[parent].append(stop[node])
    for node in (np.flatnonzero(~tree.is_tip)[1:] if only is None else only).tolist():
        near, around = cuts[node], cuts[tree.parent[node]]
        far = {cut for cut in around if cut >= stop[node]} | {cut + count for cut in around if cut <= first[node]}
        rows += [(node, *one, *other) for one in _pairs(near) for other in _pairs(sorted(far))]
    table = np.array(rows, int).reshape(-1, 7)
    return Corners(table[:, 0], table[:, [1, 2, 4, 5]], table[:, [2, 3, 5, 6]])


def _pairs(cuts: list[int]) -> list[tuple[int, int, int]]:
    return [(cuts[0], cuts[place], cuts[place + 1]) for place in range(1, len(cuts) - 1)]


def sums_before(values: np.ndarray) -> np.ndarray:
    running = np.zeros((len(values) + 1, *values.shape[1:]), np.result_type(values, np.uint8))
    np.cumsum(values, axis=0, out=running[1:])
    return running
