from itertools import product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from phylogui.data.tree_edits import collapsed
from phylogui.methods.parsimony.ancestors import fit_of, histories
from phylogui.methods.topology import to_tree
from phylogui.runtime.progress import Progress
from tests.methods.parsimony import naive
from tests.samples import random_tree

KINDS, SEEDS = st.sampled_from([kind for kind in naive.KINDS if kind != "protein"]), st.integers(0, 9999)


@given(st.sampled_from(list(naive.KINDS)), st.integers(3, 25), SEEDS, st.booleans())
def test_branch_lengths_add_up_to_the_length_of_any_tree(kind, taxa, seed, rooted):
    characters, tree = naive.problem(kind, taxa, 40, seed), random_tree(taxa, seed + 1, rooted=rooted)
    tree = collapsed(tree, np.random.default_rng(seed).random(tree.node_count) < 0.2)
    fit = fit_of(characters, tree, Progress())
    assert fit.steps.tolist() == naive.steps(characters, tree)[characters.blocks[0].pattern_of_column].tolist()
    assert fit.branches.sum() == fit.steps.sum()


@given(KINDS, SEEDS, st.booleans())
def test_ancestors_are_those_of_all_shortest_assignments(kind, seed, rooted):
    characters, tree = naive.problem(kind, 5, 6, seed), random_tree(5, seed + 1, rooted=rooted)
    (block,), (history,) = characters.blocks, histories(characters, tree, Progress())
    states = range(len(block.states))
    for pattern in range(block.cells.shape[1]):
        seen = dict(zip(characters.names, block.allowed[block.cells[:, pattern]], strict=True))
        ways = np.array(list(product(*(np.flatnonzero(seen[name]) if name else states for name in tree.labels))))
        costs = block.costs[ways[:, tree.parent[1:]], ways[:, 1:]].sum(axis=1)
        best = ways[costs == costs.min()]
        assert history.state[:, pattern].tolist() in best.tolist()
        assert history.possible[:, pattern].tolist() == np.bitwise_or.reduce(1 << best).tolist()
        always = (best[:, tree.parent[1:]] != best[:, 1:]).all(axis=0)
        assert history.must_change[1:, pattern].tolist() == always.tolist()


@settings(max_examples=20)
@given(KINDS, SEEDS)
def test_the_fewest_steps_are_those_of_the_best_tree_and_only_informative_columns_vary(kind, seed):
    characters = naive.problem(kind, 6, 40, seed, mean_length=0.5)
    block = characters.blocks[0]
    steps = np.array([naive.steps(characters, to_tree(back, characters.names)) for back in naive.all_trees(6)])
    assert block.fewest.tolist() == steps.min(axis=0).tolist()
    assert (block.most >= steps.max(axis=0)).all()
    assert block.informative.tolist() == (steps.max(axis=0) > steps.min(axis=0)).tolist()
