"""Rotating two trees of the same taxa, so that few of the lines between their tips cross."""

from dataclasses import replace

import numpy as np

from phylogui.data.names import places_in
from phylogui.data.splits import split_keys
from phylogui.data.tree import Tree
from phylogui.data.tree_edits import rerooted, rooted_near
from phylogui.runtime.progress import Progress

_MOST_ROUNDS = 10


def untangled(first: Tree, second: Tree, progress: Progress | None = None) -> tuple[Tree, Tree]:
    """A rooted tree keeps its root, and an unrooted one is drawn from where it looks most like the other.

    Each tree in turn takes its best order against the other, until that gains nothing.
    """
    progress = progress or Progress()
    if not first.rooted:
        first = _drawn_like(first, second) if second.rooted else _drawn_from_shared_branch(first, second)
    if not second.rooted:
        second = _drawn_like(second, first)
    second = _facing(second, first, progress)
    for _ in range(_MOST_ROUNDS):
        one = _facing(first, second, progress)
        other = _facing(second, one, progress)
        if crossings(one, other) >= crossings(first, second):
            break
        first, second = one, other
    return first, second


def crossings(first: Tree, second: Tree) -> int:
    """The pairs of taxa that the trees list in opposite orders."""
    places, count = places_in(second.tip_names, first.tip_names), 0
    for bit in range(len(places).bit_length()):  # a pair is counted at the highest bit in which it differs
        grouped = places[np.argsort(places >> bit + 1, kind="stable")]
        group, is_high = grouped >> bit + 1, grouped >> bit & 1
        high_before = np.cumsum(is_high) - is_high
        count += int((high_before - high_before[np.searchsorted(group, group)])[is_high == 0].sum())
    return count


def _drawn_from(tree: Tree, node: int) -> Tree:
    return replace(rerooted(tree, node), rooted=False)


def _drawn_from_shared_branch(tree: Tree, other: Tree) -> Tree:
    shared = np.isin(split_keys(tree), split_keys(other))
    evenness = np.minimum(tree.clade_size, len(tree.tips) - tree.clade_size)
    return _drawn_from(tree, int((evenness * shared).argmax()))


def _drawn_like(tree: Tree, model: Tree) -> Tree:
    return replace(rooted_near(tree, model.clade_names(1)), rooted=False)


def _facing(tree: Tree, other: Tree, progress: Progress) -> Tree:
    """Two children go in the order with fewer crossings, and more than two by the mean place of their tips."""
    places = places_in(other.tip_names, tree.tip_names)
    rank = tree.sum_over_clades(places) / tree.clade_size
    first, stop = tree.tip_range
    for node in np.flatnonzero(tree.child_count == 2)[::-1].tolist():
        progress.check()
        upper, lower = places[first[node] : stop[node + 1]], places[stop[node + 1] : stop[node]]
        upper.sort(kind="stable")  # in place, so that the parent only has sorted runs to merge
        crossed = upper.size * lower.size - np.searchsorted(upper, lower).sum()
        rank[[node + 1, tree.end[node + 1]]] = 2 * crossed - upper.size * lower.size, 0
    return tree.arranged(tree.parent, rank)
