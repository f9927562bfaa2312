from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phylogui.data import tree_edits
from phylogui.data.splits import inner_branches, split_keys
from phylogui.data.tree import Tree
from phylogui.runtime.errors import Refusal
from tests.samples import path_lengths, random_tree, split_frequencies

trees = st.builds(random_tree, st.integers(3, 12), st.integers(0, 999), rooted=st.booleans())


def supported(tree):
    return tree.with_support("bootstrap", np.where(inner_branches(tree), split_keys(tree) % 101, np.nan))


def assert_support_is_on_its_splits(tree):
    np.testing.assert_array_equal(tree.support["bootstrap"], supported(tree).support["bootstrap"])


@given(trees, st.lists(st.integers(0, 999), max_size=5))
def test_rerooting_keeps_paths_and_support(tree, picks):
    edited = supported(tree)
    for pick in picks:
        edited = tree_edits.ladderized(tree_edits.rerooted(edited, pick % edited.node_count, 0.3))
    for candidate in edited, tree_edits.unrooted(edited):
        assert path_lengths(candidate) == pytest.approx(path_lengths(tree))
        assert_support_is_on_its_splits(candidate)
        assert 1 not in candidate.child_count


@given(trees)
def test_the_midpoint_is_half_the_longest_path_from_the_furthest_tips(tree):
    rooted = tree_edits.midpoint_rooted(tree)
    assert rooted.depth.max() == pytest.approx(max(path_lengths(tree).values()) / 2)


@given(trees, st.integers(0, 999))
def test_any_clade_or_its_complement_can_be_the_outgroup(tree, pick):
    clade = set(tree.clade_names(1 + pick % (tree.node_count - 1)))
    for outgroup in clade, set(tree.tip_names) - clade:
        rooted = tree_edits.rooted_on(tree, outgroup)
        first, second = rooted.children(0)
        assert outgroup in (set(rooted.clade_names(first)), set(rooted.clade_names(second)))
        assert rooted.length[first] == rooted.length[second]


def test_an_outgroup_that_is_no_group_is_refused():
    tree = Tree.from_parents(np.array([4, 4, 5, 5, 5, -1]), np.ones(6), "abcd")
    with pytest.raises(Refusal, match="'a', 'c' is not one group"):
        tree_edits.rooted_on(tree, ["a", "c"])


@given(trees)
def test_pruning_keeps_the_paths_of_the_remaining_tips(tree):
    kept = tree.tip_names[::2]
    expected = {pair: length for pair, length in path_lengths(tree).items() if set(pair) <= set(kept)}
    assert path_lengths(tree_edits.pruned(tree, kept)) == pytest.approx(expected)


def test_a_ladder_of_ten_thousand_tips_needs_no_recursion():
    taxa = 10_000
    parent = np.concatenate([[taxa], np.arange(taxa, 2 * taxa - 1), np.arange(taxa + 1, 2 * taxa - 1), [-1]])
    tree = Tree.from_parents(parent, np.ones(len(parent)), [f"t{i}" for i in range(taxa)])
    assert tree_edits.rooted_on(tree, ["t0"]).depth.max() == taxa - 0.5


def test_split_frequencies_count_the_trees_that_hold_each_split():
    tree = Tree.from_parents(np.array([4, 4, 5, 5, 5, -1]), np.ones(6), "abcd")
    other = replace(tree, labels=tuple({"a": "c", "c": "a"}.get(label, label) for label in tree.labels))
    found = split_frequencies(tree, [tree, tree_edits.rooted_on(tree, ["a"]), other, other])
    assert found[~np.isnan(found)].tolist() == [0.5]
