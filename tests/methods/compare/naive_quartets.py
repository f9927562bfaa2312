"""Quartets, listed one by one."""

from itertools import combinations

import numpy as np

from phylogui.data.tree_edits import collapsed, pruned, unrooted
from tests.samples import random_tree


def sides(tree):
    everyone = set(tree.tip_names)
    clades = [set(tree.clade_names(node)) for node in range(1, tree.node_count)]
    return clades + [everyone - clade for clade in clades]


def has_quartet(tree_sides, a, b, c, d):
    return any({a, b} <= side and not {c, d} & side for side in tree_sides)


def groups_around(tree, node):
    """The groups at the two ends of a branch, in the order of the tips, going round."""
    near = [tree.clade_names(child) for child in tree.children(node)]
    parent = tree.parent[node]
    above = tuple(name for name in tree.tip_names if name not in tree.clade_names(parent))
    after, before = (
        [tree.clade_names(each) for each in tree.children(parent) if (each - node) * sign > 0] for sign in (1, -1)
    )
    return near, [*after, *[above] * bool(above), *before]


def quartets_around(tree, node):
    near, far = groups_around(tree, node)
    return [
        (a, b, c, d)
        for one, two in combinations(near, 2)
        for three, four in combinations(far, 2)
        for a in one
        for b in two
        for c in three
        for d in four
    ]


def ragged(taxa, seed, keep=1.0, resolve=1.0):
    """A random tree that may lack some taxa and some branches."""
    rng, tree = np.random.default_rng(seed), random_tree(taxa, seed)
    tree = pruned(tree, rng.permutation(tree.tip_names)[: max(4, round(keep * taxa))].tolist())
    return unrooted(collapsed(tree, rng.random(tree.node_count) > resolve))
