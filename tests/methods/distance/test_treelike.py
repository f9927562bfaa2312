from itertools import combinations

import numpy as np
import pytest

from phylogui.methods.distance.fit import path_lengths
from phylogui.methods.distance.treelike import four_point, subsets, three_point
from phylogui.methods.distance.trees import joined_tree
from phylogui.runtime.progress import Progress
from tests.samples import random_tree

RNG = np.random.default_rng(0)


def test_subsets_are_all_or_a_sample_without_repeats():
    assert sorted(map(tuple, subsets(7, 4, 100, RNG))) == list(combinations(range(7), 4))
    sample = subsets(50_000, 4, 1000, RNG)
    assert len(np.unique(sample, axis=0)) == 1000
    assert (np.diff(sample) > 0).all() and sample.max() < 50_000
    assert sample.mean() == pytest.approx(25_000, rel=0.05)


def test_a_tree_is_additive_and_only_a_clock_is_ultrametric():
    tree = random_tree(12, 1)
    additive = path_lengths(tree, Progress())
    clock = path_lengths(joined_tree(additive.copy(), tree.tip_names, "upgma", Progress()), Progress())
    assert not four_point(additive, 12, RNG).gap.any()
    assert three_point(additive, 12, RNG).gap.all()
    assert not (three_point(clock, 12, RNG).gap.any() or four_point(clock, 12, RNG).gap.any())


def test_a_wrong_distance_is_found():
    triangle = path_lengths(random_tree(10, 2), Progress())
    triangle[0] += 5
    misfits = four_point(triangle, 10, RNG)
    assert all({0, 1} <= set(misfits.taxa[row]) for row in misfits.worst(1000))
    assert set(np.argsort(misfits.by_taxon(10))[-2:]) == {0, 1}


def test_the_misfits_of_one_quartet():
    triangle = np.array([1.0, 3, 4, 6, 5, 2])  # the pair sums are 3, 8 and 10
    quartet = four_point(triangle, 4, RNG)
    assert (quartet.gap[0], quartet.relative[0]) == (2, 2 / 7)
    assert three_point(triangle, 4, RNG).gap.tolist() == [1, 1, 3, 1]
