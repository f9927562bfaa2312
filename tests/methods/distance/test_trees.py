from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform

from phylogui.data.matrix import DistanceMatrix
from phylogui.data.names import places_in
from phylogui.data.splits import split_keys
from phylogui.data.tree import Tree
from phylogui.data.tree_edits import rerooted, unrooted
from phylogui.methods.distance.fit import least_squares_lengths, path_lengths
from phylogui.methods.distance.joining import agglomerate
from phylogui.methods.distance.trees import joined_tree, minimum_evolution_tree
from phylogui.runtime.errors import Stopped
from phylogui.runtime.progress import Progress
from tests import samples
from tests.samples import random_tree

seeds = st.integers(0, 10_000)


def names_of(count):
    return tuple(f"t{taxon}" for taxon in range(count))


def triangle_of(square):
    return square[np.tri(len(square), k=-1, dtype=bool)].astype(float)


def built(square, rule):
    return joined_tree(triangle_of(square), names_of(len(square)), rule, Progress())


def along(tree):
    order = places_in(tree.tip_names, names_of(len(tree.tips)))
    return DistanceMatrix(tree.tip_names, path_lengths(tree, Progress())).square()[np.ix_(order, order)]


def noisy(taxa, seed, noise=0.3):
    return along(random_tree(taxa, seed)) + noise * squareform(
        np.random.default_rng(seed).random(taxa * (taxa - 1) // 2)
    )


def test_path_lengths_match_a_walk():
    tree = random_tree(15, 3)
    walked = samples.path_lengths(tree)
    assert np.allclose(along(tree), [[walked[a, b] for b in names_of(15)] for a in names_of(15)])


@given(st.integers(3, 60), seeds, st.sampled_from(["nj", "bionj", "bme"]))
def test_any_additive_tree_is_recovered(taxa, seed, rule):
    tree = random_tree(taxa, seed)
    square = along(tree)
    found = (
        built(square, rule)
        if rule != "bme"
        else minimum_evolution_tree(triangle_of(square), names_of(taxa), True, Progress())
    )
    assert set(split_keys(found)) == set(split_keys(tree))
    assert np.allclose(along(found), square)


@given(st.integers(2, 60), seeds, st.sampled_from(["upgma", "wpgma", "single", "complete", "tied"]))
def test_any_ultrametric_tree_is_recovered(taxa, seed, rule):
    shape = random_tree(taxa, seed, rooted=True)
    height = np.where(shape.is_tip, 0, shape.depth.max() - shape.depth)
    tree = Tree(shape.parent, np.append(np.nan, (height[shape.parent] - height)[1:]), shape.labels, rooted=True)
    found = built(along(tree), rule)
    assert found.rooted
    assert set(split_keys(found)) == set(split_keys(tree))
    assert np.allclose(along(found), along(tree))
    assert np.allclose(found.depth[found.tips], height[0])


def plain_joining(square, weighted):
    """NJ, or Gascuel's BIONJ, with a full search at each step."""
    taxa, d, v = len(square), square.copy(), square.copy()
    nodes, parent, length = list(range(taxa)), np.full(2 * taxa - 2, -1), np.zeros(2 * taxa - 2)
    while (n := len(nodes)) > 3:
        u = d.sum(axis=1) / (n - 2)
        # Among four nodes, the pair without the last taxon is the one of the tie that is joined.
        j, i = min(combinations(range(n - (n == 4)), 2), key=lambda pair: d[pair] - u[pair[0]] - u[pair[1]])
        length[nodes[i]] = first = (d[i, j] + u[i] - u[j]) / 2
        length[nodes[j]] = second = d[i, j] - first
        share = np.clip(0.5 + (v[j] - v[i]).sum() / (2 * (n - 2) * v[i, j]), 0, 1) if weighted else 0.5
        d[i] = d[:, i] = share * (d[i] - first) + (1 - share) * (d[j] - second)
        v[i] = v[:, i] = share * v[i] + (1 - share) * v[j] - share * (1 - share) * v[i, j]
        d[i, i] = v[i, i] = 0
        parent[[nodes[i], nodes[j]]] = nodes[i] = 2 * taxa - n
        d, v = (np.delete(np.delete(table, j, 0), j, 1) for table in (d, v))
        del nodes[j]
    parent[nodes], length[nodes] = 2 * taxa - 3, d.sum(axis=1) - d.sum() / 4
    return Tree.from_parents(parent, length, names_of(taxa))


@given(st.integers(4, 30), seeds, st.booleans())
def test_bounds_give_the_tree_of_the_full_search(taxa, seed, weighted):
    square = noisy(taxa, seed, noise=1)
    found, plain = built(square, "bionj" if weighted else "nj"), plain_joining(square, weighted)
    assert set(split_keys(found)) == set(split_keys(plain))
    assert np.allclose(along(found), along(plain))


@pytest.mark.parametrize(
    ("rule", "method"),
    [("upgma", "average"), ("tied", "average"), ("wpgma", "weighted"), ("single", "single"), ("complete", "complete")],
)
def test_linkages_agree_with_scipy(rule, method):
    square = noisy(80, 1)
    assert np.allclose(along(built(square, rule)), squareform(cophenet(linkage(squareform(square), method))))


def test_single_precision_gives_the_same_tree():
    square = noisy(200, 2, noise=0.02)
    single = joined_tree(triangle_of(square).astype(np.float32), names_of(200), "nj", Progress())
    assert np.allclose(along(single), along(built(square, "nj")), atol=1e-4)


def test_inner_nodes_are_numbered_in_the_order_of_the_merges():
    square = squareform([9, 9, 4, 2, 9, 9])
    parent, length = agglomerate(triangle_of(square), 4, "upgma", Progress())
    assert parent.tolist() == [5, 4, 4, 5, 6, 6, -1]
    assert length[:6].tolist() == [2, 1, 1, 2, 3.5, 2.5]


def test_merged_ties_do_not_depend_on_the_order_of_the_taxa():
    chain = built(squareform([1, 2, 6, 1, 6, 9]), "tied")
    assert sorted(chain.child_count[~chain.is_tip]) == [2, 3]
    assert np.allclose(squareform(along(chain)), [1, 1, 7, 1, 7, 7])
    rng = np.random.default_rng(0)
    square, order = squareform(rng.integers(1, 30, 30 * 29 // 2)), rng.permutation(30)
    assert np.allclose(
        along(built(square[np.ix_(order, order)], "tied")), along(built(square, "tied"))[np.ix_(order, order)]
    )


@given(st.integers(3, 20), seeds)
def test_least_squares_lengths_solve_the_regression(taxa, seed):
    square, tree = noisy(taxa, seed), random_tree(taxa, seed + 1)
    inside = np.array([np.isin(names_of(taxa), tree.clade_names(node)) for node in range(1, tree.node_count)])
    design = np.array([triangle_of(side[:, None] != side) for side in inside]).T
    found = least_squares_lengths(tree, names_of(taxa), triangle_of(square), Progress())
    assert np.allclose(found[1:], np.linalg.lstsq(design, triangle_of(square))[0])


def balanced_length(tree, square):
    steps = along(Tree(tree.parent.copy(), np.ones(tree.node_count), tree.labels))
    return (square * 0.5**steps).sum()


def spr_neighbours(tree):
    for tip in tree.tips[[0, -1]]:
        hung = rerooted(tree, tip)
        for moved, target in np.ndindex(hung.node_count, hung.node_count):
            fork = hung.parent[moved]
            if (
                fork > 0
                and target > 0
                and not moved <= target < hung.end[moved]
                and fork not in (target, hung.parent[target])
            ):
                parent = hung.parent.copy()
                parent[[child for child in hung.children(fork) if child != moved]] = parent[fork]
                parent[fork], parent[target] = parent[target], fork
                yield unrooted(hung.arranged(parent))


@pytest.mark.parametrize("seed", range(4))
def test_no_spr_move_shortens_the_minimum_evolution_tree(seed):
    square = noisy(11, seed, noise=2)
    tree = minimum_evolution_tree(triangle_of(square), names_of(11), True, Progress())
    length = balanced_length(tree, square)
    assert np.nansum(tree.length) == pytest.approx(length)
    assert min(balanced_length(other, square) for other in spr_neighbours(tree)) >= length - 1e-9


def test_spr_improves_on_nni_and_nni_on_nj():
    square = noisy(120, 5, noise=1)
    spr, nni = (minimum_evolution_tree(triangle_of(square), names_of(120), far, Progress()) for far in (True, False))
    assert balanced_length(spr, square) < balanced_length(nni, square) < balanced_length(built(square, "nj"), square)


def test_stop_is_heard():
    progress = Progress()
    progress.stop.set()
    with pytest.raises(Stopped):
        joined_tree(triangle_of(noisy(9, 0)), names_of(9), "nj", progress)
