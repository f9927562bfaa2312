"""Where the nodes of a tree lie, whatever the size of the picture."""

from dataclasses import dataclass

import numpy as np

from phylogui.data.tree import Tree


@dataclass(frozen=True, eq=False)
class Layout:
    """`x` runs from 0 at the top of the stem to 1 at the deepest tip, and `y` counts rows: tip k lies at k + ½.

    `start` is the x at which each node's branch begins, and `reach` that of its clade's deepest tip. `span` is the
    branch length that the whole width stands for, and is 0 in a cladogram.
    """

    x: np.ndarray
    y: np.ndarray
    start: np.ndarray
    reach: np.ndarray
    span: float


def lay_out(tree: Tree, cladogram: bool) -> Layout:
    """A tree without lengths is always a cladogram. A negative length is drawn as 0."""
    lengths = np.where(np.isfinite(tree.length) & (tree.length > 0), tree.length, 0)
    to_scale = not cladogram and bool(lengths.any())
    x = tree.sum_from_root(lengths) + lengths[0] if to_scale else _levels(tree)
    span = float(x.max()) or 1.0
    x = x / span
    start = np.append(0, x[tree.parent[1:]])
    return Layout(x, _rows(tree), start, _greatest_in_clade(tree, x), span if to_scale else 0.0)


def _greatest_in_clade(tree: Tree, values: np.ndarray) -> np.ndarray:
    greatest, parent = values.tolist(), tree.parent.tolist()
    for node in range(tree.node_count - 1, 0, -1):
        if greatest[node] > greatest[parent[node]]:
            greatest[parent[node]] = greatest[node]
    return np.array(greatest)


def _levels(tree: Tree) -> np.ndarray:
    """Every tip on the last level, and every other node one before its earliest child."""
    steps = tree.sum_from_root(np.ones(tree.node_count))
    return steps.max() - (_greatest_in_clade(tree, steps) - steps)


def _rows(tree: Tree) -> np.ndarray:
    """Each inner node lies halfway between its first child, which is the next node, and its last."""
    last_child = np.zeros(tree.node_count, int)
    np.maximum.at(last_child, tree.parent[1:], np.arange(1, tree.node_count))
    y, last = (tree.tip_range[0] + 0.5).tolist(), last_child.tolist()
    for node in np.flatnonzero(~tree.is_tip)[::-1].tolist():
        y[node] = (y[node + 1] + y[last[node]]) / 2
    return np.array(y)
