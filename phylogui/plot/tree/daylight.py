"""Felsenstein's equal-daylight layout of an unrooted tree (Inferring Phylogenies, 2004, chapter 34)."""

import numpy as np

from phylogui.data.tree import Tree

# The share of each turn that a pass makes. Whole turns would let the first clades take all the room.
_PASSES = 0.15, 0.2, 0.3, 0.4, 0.6, 0.8
_WORK_PER_PASS = 1_000_000  # each node that is evened out has to look at all the others
_TURN = 2 * np.pi


def spread_out(
    tree: Tree, lengths: np.ndarray, angles: np.ndarray, hidden: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The nodes as complex numbers, and the direction of each branch, from the `angles` of an equal-angle layout.

    In a large tree only the largest clades are evened out, which are those that shape it.
    """
    angles = angles.copy()
    points = tree.sum_from_root(lengths * np.exp(1j * angles))
    forks = np.flatnonzero((tree.child_count > 1) & ~np.append(hidden[1:], True))
    largest = forks[np.argsort(-tree.clade_size[forks], kind="stable")[: _WORK_PER_PASS // tree.node_count]]
    for share in _PASSES:
        for node in np.sort(largest).tolist():
            _even_out(tree, node, points, angles, share)
    turn = _to_landscape(points[tree.tips])
    return points * np.exp(1j * turn), angles + turn


def _even_out(tree: Tree, node: int, points: np.ndarray, angles: np.ndarray, share: float) -> None:
    """Turn the subtrees about this node towards where the gaps between them, as seen from it, are equal."""
    bearings, children = _bearings(tree, node, points), tree.children(node)
    stop = tree.end[node]
    inside = bearings[node + 1 : stop]
    starts = children - node - 1
    before, after = (each.reduceat(inside, starts) - bearings[children] for each in (np.minimum, np.maximum))
    own = angles[children]
    if node:  # the rest of the tree comes first, and stays still
        rest = np.concatenate([bearings[:node], bearings[stop:]]) - bearings[tree.parent[node]]
        before, after = np.append(rest.min(), before), np.append(rest.max(), after)
        own = np.append(angles[node] - np.pi, own)
    widths = after - before
    if (gap := (_TURN - widths.sum()) / len(widths)) <= 0:
        return
    wanted = own[0] + before[0] + np.append(0, np.cumsum(widths + gap)[:-1]) - before
    turns = np.repeat(share * (wanted - own)[-len(children) :], tree.end[children] - children)
    angles[node + 1 : stop] += turns
    points[node + 1 : stop] = points[node] + (points[node + 1 : stop] - points[node]) * np.exp(1j * turns)


def _bearings(tree: Tree, node: int, points: np.ndarray) -> np.ndarray:
    """The direction of every node from this one, counted on past a full turn along the branches."""
    seen = np.angle(points - points[node])
    steps = seen - seen[tree.parent]
    steps -= _TURN * np.rint(steps / _TURN)
    return np.cumsum(steps - np.bincount(tree.end, steps, tree.node_count + 1)[:-1])


def _to_landscape(tips: np.ndarray) -> float:
    """The turn that lays the tree's longest axis level."""
    return -float(np.angle(((tips - tips.mean()) ** 2).sum())) / 2
