import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phylogui.data.tree_edits import collapsed
from phylogui.methods.topology import from_tree, to_tree
from tests.samples import path_lengths, random_tree


@given(st.integers(3, 12), st.integers(0, 999), st.booleans())
def test_a_tree_with_polytomies_keeps_its_paths_through_the_workspace(taxa, seed, rooted):
    tree = random_tree(taxa, seed, rooted=rooted)
    tree = collapsed(tree, np.random.default_rng(seed).random(tree.node_count) < 0.3)
    names = sorted(tree.tip_names)
    back, length = from_tree(tree, names)
    again = to_tree(back, names, length)
    assert again.node_count == 2 * taxa - 2
    assert path_lengths(again) == pytest.approx(path_lengths(tree))
