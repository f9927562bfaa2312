"""How a tree's branch lengths relate to a matrix: path lengths, and the lengths that fit best."""

from collections.abc import Iterator, Sequence

import numpy as np

from phylogui.data.names import places_in
from phylogui.data.tree import Tree
from phylogui.methods.distance.triangle import between, empty_triangle, span
from phylogui.runtime.progress import Progress


def _common_ancestors(tree: Tree, progress: Progress) -> Iterator[tuple[int, np.ndarray]]:
    """Each tip's place, with the node that it shares with each earlier tip."""
    with_next = tree.parent[tree.tips[:-1] + 1]
    for place in range(1, len(tree.tips)):
        progress.check()
        yield place, np.minimum.accumulate(with_next[place - 1 :: -1])[::-1]


def path_lengths(tree: Tree, progress: Progress) -> np.ndarray:
    """The triangle of distances along the tree, with the taxa in the order of its tips."""
    triangle, tip_depth = empty_triangle(len(tree.tips)), tree.depth[tree.tips]
    for place, ancestors in _common_ancestors(tree, progress):
        triangle[span(range(place, place + 1))] = tip_depth[place] + tip_depth[:place] - 2 * tree.depth[ancestors]
    return triangle


def least_squares_lengths(tree: Tree, names: Sequence[str], triangle: np.ndarray, progress: Progress) -> np.ndarray:
    """The ordinary least-squares lengths of an unrooted binary tree, in quadratic time and linear memory.

    They follow from the summed distance across each branch (Bryant and Waddell 1998): at each node, these sums give the
    mean distance from the node to the tips in each direction.
    """
    taxa, size = len(names), tree.clade_size
    across = _sums_across(tree, places_in(names, tree.tip_names), triangle, progress)
    children = np.argsort(tree.parent, kind="stable")[1:]
    forks = children[3:].reshape(-1, 2)
    branches = np.vstack([children[:3], np.column_stack([forks, tree.parent[forks[:, 0]]])])
    tips = size[branches]
    tips[1:, 2] = taxa - tips[1:, 2]
    sums = across[branches]
    opposite = (sums.sum(axis=1, keepdims=True) / 2 - sums) * tips / tips.prod(axis=1, keepdims=True, dtype=float)
    reach = opposite.sum(axis=1, keepdims=True) / 2 - opposite
    from_both_ends = np.bincount(branches.ravel(), reach.ravel(), tree.node_count)
    length = from_both_ends - ~tree.is_tip * across / np.maximum(size * (taxa - size), 1)
    length[0] = np.nan
    return length


def _sums_across(tree: Tree, taxon: np.ndarray, triangle: np.ndarray, progress: Progress) -> np.ndarray:
    net = np.zeros(tree.node_count)  # a pair's distance enters at both its tips, and leaves where they meet
    for place, ancestors in _common_ancestors(tree, progress):
        row = between(triangle, taxon[place], taxon[:place]).astype(float)
        net -= 2 * np.bincount(ancestors, row, tree.node_count)
        net[tree.tips[:place]] += row
        net[tree.tips[place]] += row.sum()
    running = np.append(0, np.cumsum(net))
    return running[tree.end] - running[:-1]
