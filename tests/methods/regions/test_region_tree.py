import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phylogui.analysis.regions import RegionTree
from phylogui.analysis.run import run
from phylogui.data.alignment import Alignment
from phylogui.data.regions import RegionFinder, find_regions
from phylogui.methods.regions.tree import region_tree
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress


def lengths_of(tree):
    return {"".join(sorted(tree.clade_names(node))): tree.length[node] for node in range(tree.node_count)}


@st.composite
def alignments(draw):
    columns = draw(st.integers(1, 15))
    rows = draw(st.lists(st.text("AAACGTRN-?", min_size=columns, max_size=columns), min_size=2, max_size=9))
    return Alignment.from_rows([f"t{i}" for i in range(len(rows))], rows)


def test_the_worked_example():
    tree = run(Alignment.from_rows("xyz", ["AAC-", "AAT-", "AGTC"]), RegionTree()).tree
    assert tree.rooted
    assert lengths_of(tree) == {"xyz": 1, "xy": 2, "x": 1, "y": 1, "z": 3}


@given(alignments(), st.booleans())
def test_every_path_is_as_long_as_the_alignment(alignment, gaps_as_missing):
    tree = region_tree(alignment, gaps_as_missing, Progress())
    assert (tree.length >= 0).all()
    assert (tree.length[0] + tree.depth[tree.tips] == alignment.column_count).all()
    for node in range(tree.node_count):
        clade = find_regions(alignment, alignment.rows_named(tree.clade_names(node)), gaps_as_missing)
        assert alignment.column_count - tree.length[0] - tree.depth[node] == clade.counts["unstable"]


@given(alignments(), st.booleans())
def test_each_column_becomes_stable_once_on_the_way_to_each_tip(alignment, gaps_as_missing):
    tree, finder = region_tree(alignment, gaps_as_missing, Progress()), RegionFinder(alignment)
    settled = np.array([finder.settled_on(tree, node, gaps_as_missing) for node in range(tree.node_count)], int)
    assert (settled.sum(axis=1) == tree.length).all()
    assert ((tree.sum_from_root(settled) + settled[0])[tree.tips] == 1).all()


def test_the_bootstrap_supports_real_groups_and_not_ties():
    rows = ["A" * 40] * 3 + ["C" * 20 + "A" * 20] * 2
    tree = run(Alignment.from_rows("abcde", rows), RegionTree(support="bootstrap", replicates=20, seed=1)).tree
    support = {len(tree.clade_names(node)) == 3: value for node, value in enumerate(tree.support["bootstrap"])}
    tie = next(node for node in range(tree.node_count) if tree.clade_size[node] == 2 and tree.length[node] == 0)
    assert support[True] == 100
    assert tree.support["bootstrap"][tie] == 0


def test_one_sequence_is_refused():
    with pytest.raises(Refusal, match="at least two"):
        run(Alignment.from_rows("x", ["ACGT"]), RegionTree())
