"""Balanced minimum evolution (Desper and Gascuel 2002): the tree whose length, by Pauplin's formula, is least.

The tree hangs from tip 0, and its branches are numbered in preorder. `averages[e, f]` is the balanced mean distance
between the subtree beyond e, seen from f, and that beyond f, seen from e. With these, each step of a subtree along the
tree changes the length by a sum of four terms, so one round tries every SPR move in quadratic time.
"""

from typing import NamedTuple

import numpy as np

from phylogui.methods.topology import prune, regraft, tree_ports
from phylogui.runtime.jit import kernel
from phylogui.runtime.progress import Progress

_STEPS_PER_CALL = 5_000_000


class _Shape(NamedTuple):
    """By branch. Heading 2e runs down branch e and 2e + 1 runs up it; `onward` has the two that follow, or −1."""

    parent: np.ndarray
    sibling: np.ndarray
    end: np.ndarray
    taxon: np.ndarray
    onward: np.ndarray
    lower_port: np.ndarray


def shorten(back: np.ndarray, triangle: np.ndarray, spr: bool, progress: Progress) -> np.ndarray:
    """Rearrange `back` until no move shortens it, or Stop. Return the branch lengths, in the order of `tree_ports`."""
    branches = len(back) // 3 - 1
    averages = np.empty((branches, branches), triangle.dtype)
    least_gain = 8 * np.finfo(triangle.dtype).eps * triangle.max()
    shape, lengths = _measured(back, triangle, averages)
    first_count = 0
    while moves := _independent_moves(shape, averages, branches if spr else 1, least_gain, progress):
        first_count = max(first_count, len(moves))
        progress.report(1 - np.log(len(moves)) / np.log(first_count + 1), f"Shortening the tree: {lengths.sum():.6g}")
        before, length = back.copy(), lengths.sum()
        for chosen in (moves, moves[:1]):  # moves in different places nearly always add up; the best alone must help
            back[:] = before
            _move(back, np.array(chosen))
            shape, trial = _measured(back, triangle, averages)
            if trial.sum() < length:
                break
        else:  # the gain was only rounding
            back[:] = before
            break
        lengths = trial
    return lengths


def _measured(back: np.ndarray, triangle: np.ndarray, averages: np.ndarray) -> tuple[_Shape, np.ndarray]:
    shape = _shape(back)
    _fill_averages(shape, triangle, averages)
    return shape, np.diagonal(averages) - _forks(shape, averages).reshape(-1, 2).sum(axis=1, dtype=float) / 2


def _forks(shape: _Shape, averages: np.ndarray) -> np.ndarray:
    """For each heading, the distance between the two subtrees ahead."""
    one, other = shape.onward.T
    return np.where(one < 0, 0, averages[one >> 1, other >> 1])


def _shape(back: np.ndarray) -> _Shape:
    ports = tree_ports(back).astype(np.int64)
    count, nodes = len(ports), ports // 3
    branch_above = np.zeros(count + 1, np.int64)
    branch_above[nodes] = np.arange(count)
    parent = branch_above[back[ports] // 3]
    parent[0] = -1
    first, second = (np.argsort(parent[1:], kind="stable") + 1).reshape(-1, 2).T
    sibling, end = np.zeros(count, np.int64), np.arange(1, count + 1)
    sibling[first], sibling[second] = second, first
    for branch in second[::-1].tolist():
        end[parent[branch]] = end[branch]
    onward = np.full((2 * count, 2), -1)
    onward[2 * parent[first]] = np.column_stack([2 * first, 2 * second])
    onward[3::2] = np.column_stack([2 * parent[1:] + 1, 2 * sibling[1:]])
    taxon = np.where(nodes < (count + 3) // 2, nodes, -1)
    return _Shape(parent, sibling, end, taxon, onward, np.append(back[0], ports[1:]))


@kernel(allocates=False)
def _fill_averages(shape: _Shape, triangle: np.ndarray, averages: np.ndarray) -> None:
    count = len(averages)
    for branch in range(count - 1, -1, -1):
        if shape.taxon[branch] >= 0:
            _fill_tip_row(shape, triangle, branch, averages[branch])
        else:
            _mean(averages, branch, branch + 1, shape.sibling[branch + 1], 0, branch + 1)
            _mean(averages, branch, branch + 1, shape.sibling[branch + 1], shape.end[branch], count)
    for branch in range(1, count):
        _mean(averages, branch, shape.parent[branch], shape.sibling[branch], branch + 1, shape.end[branch])


@kernel(allocates=False)
def _mean(averages: np.ndarray, row: int, one: int, other: int, start: int, stop: int) -> None:
    target, first, second = averages[row, start:stop], averages[one, start:stop], averages[other, start:stop]
    for place in range(len(target)):
        target[place] = (first[place] + second[place]) / 2


@kernel(allocates=False)
def _fill_tip_row(shape: _Shape, triangle: np.ndarray, tip: int, row: np.ndarray) -> None:
    own = shape.taxon[tip]
    for branch in range(len(row) - 1, -1, -1):
        high, low = max(own, shape.taxon[branch]), min(own, shape.taxon[branch])
        if low < 0 or high == low == 0:
            row[branch] = (row[branch + 1] + row[shape.sibling[branch + 1]]) / 2
        else:
            row[branch] = triangle[high * (high - 1) // 2 + low] if high > low else 0
    for branch in range(1, tip + 1):  # the branches above the tip lead away from it upwards
        if shape.end[branch] > tip:
            row[branch] = (row[shape.parent[branch]] + row[shape.sibling[branch]]) / 2


def _independent_moves(
    shape: _Shape, averages: np.ndarray, reach: int, least_gain: float, progress: Progress
) -> list[tuple[int, int, int]]:
    """The best moves whose paths share no node, best first: a branch's port, whether it heads up, and the target."""
    headings = len(shape.onward)
    gains, targets = np.zeros(headings), np.zeros(headings, np.int64)
    forks, corners = _forks(shape, averages), averages[np.arange(headings)[:, None] >> 1, shape.onward >> 1]
    step = max(_STEPS_PER_CALL // headings, 1)
    for first in range(0, headings, step):
        if progress.stopping:
            return []
        _best_targets(shape.onward, averages, forks, corners, reach, first, gains[first : first + step], targets)
    parent, moves = shape.parent.tolist(), []
    taken: set[int] = set()
    for heading in np.argsort(-gains, kind="stable")[: np.count_nonzero(gains > least_gain)].tolist():
        path = _nodes_between(parent, heading >> 1, int(targets[heading]))
        if taken.isdisjoint(path):
            taken |= path
            moves.append((shape.lower_port[heading >> 1], heading & 1, shape.lower_port[targets[heading]]))
    return moves


def _nodes_between(parent: list[int], one: int, other: int) -> set[int]:
    """Both ends of two branches and all nodes between them. A node has the number of the branch above it."""
    nodes = {one, other, parent[one], parent[other]}
    while one != other:
        one, other = min(one, other), parent[max(one, other)]
        nodes.add(other)
    return nodes


@kernel()
def _best_targets(
    onward: np.ndarray,
    averages: np.ndarray,
    forks: np.ndarray,
    corners: np.ndarray,
    reach: int,
    first: int,
    gains: np.ndarray,
    targets: np.ndarray,
) -> None:
    """For the subtree behind each heading from `first` on, the branch where it shortens the tree most."""
    for start in range(first, first + len(gains)):
        for way in range(2 if onward[start, 0] >= 0 else 0):
            left_behind = onward[start, 1 - way] >> 1
            moved, left = averages[start >> 1], averages[left_behind]
            pending = [(onward[start, way], 1, 0.0, np.float64(moved[left_behind]), 0.5)]
            while pending:
                heading, steps, gain, to_behind, weight = pending.pop()
                for turn in range(2 if onward[heading, 0] >= 0 else 0):
                    ahead, aside = onward[heading, turn], onward[heading, 1 - turn] >> 1
                    behind_to_aside = corners[heading, 1 - turn] - weight * (moved[aside] - left[aside])
                    total = gain + (to_behind + forks[heading] - behind_to_aside - moved[ahead >> 1]) / 4
                    if total > gains[start - first]:
                        gains[start - first], targets[start] = total, ahead >> 1
                    if steps < reach and onward[ahead, 0] >= 0:
                        pending.append((ahead, steps + 1, total, (to_behind + moved[aside]) / 2, weight / 2))


@kernel(allocates=False)
def _move(back: np.ndarray, moves: np.ndarray) -> None:
    for move in moves:
        carrier = back[move[0]] if move[1] else move[0]
        prune(back, carrier)
        regraft(back, carrier, move[2])
