"""How well a clock fits with the root on each branch, for all branches in two passes.

Without bounds, the least squares of a subtree are a quadratic in (depth of its top, rate, 1), and so a 3 × 3 matrix.
"""

from collections.abc import Iterator

import numpy as np

from phylogui.data.tree import Tree
from phylogui.data.tree_edits import rerooted
from phylogui.runtime.jit import kernel, step

_DEPTH, _RATE, _ONE = range(3)
_STIFF = 1e7  # how much harder a tip is held to its date than a branch to its length


def likely_roots(tree: Tree, weights: np.ndarray, ages: np.ndarray) -> Iterator[tuple[float, Tree]]:
    """The unrooted tree rooted on each branch, best first, with squares that bounds on ages can only raise.

    `ages` are by node, and NaN but for the dated tips.
    """
    squares = squares_by_root(tree, weights, ages)
    for node in np.argsort(squares, kind="stable")[: np.isfinite(squares).sum()].tolist():
        yield float(squares[node]), rerooted(tree, node)


def squares_by_root(tree: Tree, weights: np.ndarray, ages: np.ndarray) -> np.ndarray:
    unit, typical = float(tree.length[1:].mean()), float(np.median(weights[1:]))
    lengths, weights = np.nan_to_num(tree.length) / unit, weights / typical
    times = (np.nanmean(ages) - ages) / (np.nanmax(ages) - np.nanmin(ages) or 1.0)
    below, above = _both_sides(tree.parent, lengths, weights, times)
    squares = _rooted_between(below, above, lengths, weights) * unit**2 * typical
    squares[0] = np.inf
    return squares


@step
def _add_through(total: np.ndarray, form: np.ndarray, length: float, weight: float, sign: float) -> None:
    """Add a subtree's squares as seen from the far end of a branch above it, or take them away."""
    for i in range(3):
        for j in range(3):
            eased = form[i, j] - form[i, _DEPTH] * form[j, _DEPTH] / (form[_DEPTH, _DEPTH] + weight)
            total[i, j] += sign * eased
            if i == _DEPTH:
                total[_ONE, j] += sign * eased * length
            if j == _DEPTH:
                total[i, _ONE] += sign * eased * length
            if i == j == _DEPTH:
                total[_ONE, _ONE] += sign * eased * length**2


@kernel()
def _both_sides(
    parent: np.ndarray, lengths: np.ndarray, weights: np.ndarray, times: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each branch, the squares of the subtrees at its lower and at its upper end."""
    below, above = np.zeros((len(parent), 3, 3)), np.zeros((len(parent), 3, 3))
    for node in range(len(parent) - 1, 0, -1):
        time = times[node]
        if not np.isnan(time):
            below[node, _DEPTH, _DEPTH], below[node, _RATE, _RATE] = _STIFF, _STIFF * time**2
            below[node, _DEPTH, _RATE] = below[node, _RATE, _DEPTH] = -_STIFF * time
        _add_through(below[parent[node]], below[node], lengths[node], weights[node], 1.0)
    for node in range(1, len(parent)):
        upper = parent[node]
        for i in range(3):
            for j in range(3):
                above[node, i, j] = below[upper, i, j]
        _add_through(above[node], below[node], lengths[node], weights[node], -1.0)
        if upper:
            _add_through(above[node], above[upper], lengths[upper], weights[upper], 1.0)
    return below, above


def _rooted_between(below: np.ndarray, above: np.ndarray, lengths: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each side wants the root at a depth of its own. The root's place takes up the difference as far as it can."""
    rest, miss, give = 0.0, 0.0, 1 / weights
    is_dated = np.minimum(below[:, _DEPTH, _DEPTH], above[:, _DEPTH, _DEPTH]) > 1e-7
    for sign, side in (1, below), (-1, above):
        firmness = np.where(is_dated, side[:, _DEPTH, _DEPTH], 1)[:, None]
        wanted = -side[:, _DEPTH, 1:] / firmness
        rest = rest + side[:, 1:, 1:] + side[:, _DEPTH, 1:, None] * wanted[:, None]
        miss, give = miss + sign * wanted, give + 1 / firmness[:, 0]
    assert isinstance(rest, np.ndarray) and isinstance(miss, np.ndarray)

    def squares(rate: np.ndarray) -> np.ndarray:
        beyond = np.maximum(abs(miss[:, 0] * rate + miss[:, 1]) - lengths, 0)
        return rest[:, 0, 0] * rate**2 + 2 * rest[:, 0, 1] * rate + rest[:, 1, 1] + beyond**2 / give

    # The best rate is that for a root inside the branch, or at one of its ends.
    curves = [(rest[:, 0, 0], rest[:, 0, 1])]
    for end in lengths, -lengths:
        curves.append((rest[:, 0, 0] + miss[:, 0] ** 2 / give, rest[:, 0, 1] + miss[:, 0] * (miss[:, 1] + end) / give))
    best = np.min([squares(np.maximum(-slope / np.maximum(bend, 1e-7), 0)) for bend, slope in curves], axis=0)
    return np.where(is_dated, best, np.inf)
