from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from phylogui.data.tree_edits import collapsed
from phylogui.methods.traits import certain_states
from tests.samples import random_tree


@given(st.lists(st.integers(0, 2), min_size=3, max_size=7), st.integers(0, 999))
def test_against_every_history(tip_states, seed):
    tree = random_tree(len(tip_states), seed, rooted=True)
    tree = collapsed(tree, np.random.default_rng(seed).random(tree.node_count) < 0.25)
    choices = [range(3)] * tree.node_count
    for tip, state in zip(tree.tips, tip_states, strict=True):
        choices[tip] = [state]
    histories = np.array(list(product(*choices)))
    changes = (histories[:, 1:] != histories[:, tree.parent[1:]]).sum(axis=1)
    best = histories[changes == changes.min()]
    states, fewest = certain_states(tree, np.array(tip_states))
    assert fewest == changes.min()
    assert states.tolist() == np.where((best == best[0]).all(axis=0), best[0], -1).tolist()


def test_an_unknown_tip_stays_unknown_and_costs_nothing():
    tree = random_tree(6)
    states, changes = certain_states(tree, np.array([4, 4, -1, 4, 4, 4]))
    assert (changes, states[0], states[tree.tips[2]]) == (0, 4, -1)
