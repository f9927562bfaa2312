from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phylogui.data.splits import inner_branches
from phylogui.data.tree_edits import ladderized, rerooted, rotated, subtree, without_taxa, without_weak_branches
from phylogui.formats.newick import parse_newick, to_newick
from tests.samples import path_lengths, random_tree


def values_by_split(tree):
    """The support and the note of each split, known by the side without t0."""
    found, taxa = {}, frozenset(tree.tip_names)
    for node in range(1, tree.node_count):
        side = frozenset(tree.clade_names(node))
        if 1 < len(side) < len(taxa) - 1:
            values = tree.support["bootstrap"][node], tree.notes["note"][node]
            assert found.setdefault(taxa - side if "t0" in side else side, values) == values
    return found


@given(st.integers(4, 14), st.integers(0, 999), st.lists(st.tuples(st.integers(0, 2), st.integers(0, 99)), max_size=8))
def test_any_series_of_reroots_and_rotations_keeps_paths_support_and_notes(tips, seed, steps):
    first = random_tree(tips, seed)
    numbers = np.where(inner_branches(first), np.arange(first.node_count), np.nan)
    notes = np.array([None if np.isnan(number) else f"n{number}" for number in numbers])
    tree = first = replace(first, support={"bootstrap": numbers}, notes={"note": notes})
    for kind, node in steps:
        tree = (rerooted, rotated, lambda tree, node: ladderized(tree, node % 2))[kind](tree, node % tree.node_count)
    assert path_lengths(tree) == pytest.approx(path_lengths(first))
    assert values_by_split(tree) == values_by_split(first)


def test_each_edit():
    (tree,) = parse_newick("(((a:1,b:1)0.4:1,c:2)0.3:1,(d:1,e:1)0.5:2,f:3);")
    assert rotated(tree, 1).tip_names == tuple("cabdef")
    assert to_newick(subtree(tree, 1)) == "((a:1.0,b:1.0)0.4:1.0,c:2.0)0.3;"
    assert to_newick(without_weak_branches(tree, 50)) == "(a:3.0,b:3.0,c:3.0,(d:1.0,e:1.0)0.5:2.0,f:3.0);"
    left = without_taxa(tree, "f")
    assert (left.child_count[0], path_lengths(left)["a", "e"]) == (3, 6)
