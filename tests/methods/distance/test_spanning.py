import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree

from phylogui.data.matrix import DistanceMatrix
from phylogui.methods.distance.spanning import spanning_links
from phylogui.runtime.progress import Progress


@pytest.mark.parametrize("taxa", [1, 2, 5, 30])
def test_each_order_is_the_minimum_forest_of_the_links_left(taxa):
    triangle = np.random.default_rng(taxa).random(taxa * (taxa - 1) // 2)
    links, square = (
        spanning_links(triangle, np.arange(taxa), 4, Progress()),
        DistanceMatrix(("",) * taxa, triangle).square(),
    )
    for order in range(1, 5):
        expected = {frozenset(ends) for ends in zip(*minimum_spanning_tree(square).nonzero(), strict=True)}
        assert {frozenset(link[:2]) for link in links if link.order == order} == expected
        for one, other in expected:
            square[one, other] = square[other, one] = 0
