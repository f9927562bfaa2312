"""Site concordance (Minh, Hahn and Lanfear 2020), counted over all quartets instead of a sample of them.

A quartet of a branch has one taxon from each of the four groups around it. A column decides the quartet if its four
cells are two states, twice each; it then supports the branch or one of its two rearrangements.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.tree import Tree
from phylogui.methods.compare.corners import Corners, corners_of, sums_before
from phylogui.runtime.progress import Progress

_CELLS_AT_ONCE = 1 << 19


class BranchEvidence(NamedTuple):
    """For the branch and its two rivals, how many quartets each column `decides` (3 × columns), and in how many it is
    `known`: has four definite states. `groups` are the four, of which the branch joins the first two, a first rival
    the first and third, and a second the first and last; there are none at an unresolved node."""

    decides: np.ndarray
    known: np.ndarray
    groups: tuple[tuple[str, ...], ...]

    @property
    def shares(self) -> np.ndarray:
        return self.decides / np.maximum(self.known, 1)

    @property
    def verdicts(self) -> np.ndarray:
        """For each column, the arrangement that at least half its quartets show, or −1."""
        return np.where(self.shares.max(axis=0) >= 0.5, self.decides.argmax(axis=0), -1)

    @property
    def concordance(self) -> np.ndarray:
        return percentages(self.decides.sum(axis=1))


def branch_evidence(alignment: Alignment, tree: Tree, node: int, progress: Progress | None = None) -> BranchEvidence:
    """For the inner branch above a node of an `unrooted` tree."""
    corners = corners_of(tree, np.array([node]))
    counts = np.zeros((4, alignment.column_count))
    for columns, found in _quartet_counts(alignment, tree, corners, progress or Progress()):
        counts[:, columns] = found.sum(axis=1)
    spans = zip(corners.start[0], corners.stop[0], strict=True)
    groups = tuple((tree.tip_names * 2)[start:stop] for start, stop in spans)
    return BranchEvidence(counts[:3], counts[3], groups if len(corners.node) == 1 else ())


def site_concordance(alignment: Alignment, tree: Tree, progress: Progress | None = None) -> np.ndarray:
    """For each node of an `unrooted` tree, the mean number of columns in a quartet of its branch that support the
    branch and each of its two rivals (3 × nodes)."""
    corners = corners_of(tree)
    totals, quartets = np.zeros((tree.node_count, 3)), (corners.stop - corners.start).prod(axis=1, dtype=float)
    for _, found in _quartet_counts(alignment, tree, corners, progress or Progress()):
        np.add.at(totals, corners.node, found[:3].sum(axis=2).T)
    return totals.T / np.maximum(np.bincount(corners.node, quartets, tree.node_count), 1)


def percentages(counts: np.ndarray) -> np.ndarray:
    """Of the sum down the first axis; NaN where that is 0."""
    total = counts.sum(axis=0)
    return 100 * counts / np.where(total > 0, total, np.nan)


def _quartet_counts(
    alignment: Alignment, tree: Tree, corners: Corners, progress: Progress
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Batches of columns, each with its quartets of three arrangements and its known ones: 4 × corners × columns."""
    rows, done = alignment.rows_named(tree.tip_names), 0
    places = np.unique(
        np.concatenate([[0, len(rows)], corners.start.ravel() % len(rows), corners.stop.ravel() % len(rows)])
    )
    step = max(1, _CELLS_AT_ONCE // max(len(rows) // 8, 8 * len(corners.node), 1))
    for alphabet, own in alignment.typed_columns() if len(corners.node) else ():
        typed = np.arange(alignment.column_count)[own]
        for columns in np.split(typed, range(step, len(typed), step)):
            progress.check()
            progress.report((done := done + len(columns)) / alignment.column_count)
            states = alphabet.indices[alignment.cells.take(columns, axis=1)[rows]]
            by_state = (_group_counts(states == state, corners, places) for state in range(alphabet.size))
            yield columns, _arrangements(by_state)


def _group_counts(has_state: np.ndarray, corners: Corners, places: np.ndarray) -> np.ndarray:
    if len(places) * 50 > len(has_state):
        between = np.add.reduceat(has_state, places[:-1], axis=0, dtype=np.int32)
    else:  # reduceat is slow on tall blocks
        between = np.array([block.sum(axis=0, dtype=np.int32) for block in np.split(has_state, places[1:-1])])
    return corners.sums(sums_before(between.astype(float)), places)


def _arrangements(by_state: Iterator[np.ndarray]) -> np.ndarray:
    """Each state pairs with the states before it, so that nothing large is subtracted from anything large."""
    found, alike, known = 0.0, np.zeros((2, 1, 1, 1)), np.zeros((4, 1, 1))
    for counts in by_state:
        pairs = np.array([counts[0] * counts[1:], counts[[2, 1, 1]] * counts[[3, 3, 2]]])
        found, alike, known = found + pairs[0] * alike[1] + pairs[1] * alike[0], alike + pairs, known + counts
    return np.concatenate([found, known.prod(axis=0)[None]])
