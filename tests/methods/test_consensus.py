import dendropy
import numpy as np
import pytest

from phylogui.data.splits import inner_branches
from phylogui.formats.newick import parse_newick, to_newick
from phylogui.methods.consensus import consensus
from phylogui.runtime.errors import Refusal
from tests.samples import random_tree


def splits_of(tree):
    everyone = frozenset(tree.tip_names)
    sides = {node: frozenset(tree.clade_names(node)) for node in np.flatnonzero(inner_branches(tree))}
    return {everyone - side if min(everyone) in side else side: node for node, side in sides.items()}


def supports(tree):
    return {"".join(sorted(side)): round(tree.support["consensus"][node]) for side, node in splits_of(tree).items()}


TREES = parse_newick(
    "((a,b),(c,d),(e,f)); (a,(b,((c,d),(f,e)))); ((a,b),c,(d,(e,f))); ((a,c),b,(d,(e,f))); ((a,b),(c,(e,f)),d);"
)


def test_the_three_rules():
    assert supports(consensus(TREES, "strict")) == {"ef": 100}
    assert supports(consensus(TREES)) == {"ef": 100, "cdef": 80}
    assert supports(consensus(TREES, threshold=0.8)) == {"ef": 100}
    assert supports(consensus(TREES[:3] + TREES[4:], "greedy")) == {"ef": 100, "cdef": 100, "cd": 50}
    assert supports(consensus(TREES[1:3], weights=[3, 1]))["cd"] == 75


def test_lengths_are_means_whatever_the_root():
    trees = parse_newick("((a:1,b:1):1,(c:1,d:1):1); (a:3,b:1,(c:1,d:1):4); (a:2,c:1,(b:1,d:1):9);")
    tree = consensus(trees)
    assert tree.length[splits_of(tree)[frozenset("cd")]] == pytest.approx(3)
    assert tree.length[tree.labels.index("a")] == pytest.approx(2)


def test_rooted_trees_count_clades():
    tree = consensus(parse_newick("(((a,b),c),d); (((a,b),d),c); (((a,b),c),d);"), rooted=True)
    assert tree.rooted
    assert [tree.clade_names(node) for node in np.flatnonzero(~tree.is_tip)[1:]] == [tuple("abc"), tuple("ab")]


@pytest.mark.parametrize("seed", range(5))
def test_majority_agrees_with_dendropy(seed):
    trees = [random_tree(7, seed + number % 3 * (number > 3)) for number in range(9)]
    theirs = dendropy.TreeList.get(data="".join(map(to_newick, trees)), schema="newick", rooting="force-unrooted")
    expected = parse_newick(theirs.consensus(min_freq=0.51).as_string("newick", suppress_annotations=True))[0]
    assert splits_of(consensus(trees)).keys() == splits_of(expected).keys()


@pytest.mark.parametrize("seed", range(5))
def test_greedy_leaves_out_only_splits_that_conflict_with_one_as_common(seed):
    trees = [random_tree(9, 100 * seed + number) for number in range(25)]
    found, kept = [side for tree in trees for side in splits_of(tree)], splits_of(consensus(trees, "greedy"))
    assert kept.keys() <= set(found)
    for side in set(found) - kept.keys():
        rivals = [other for other in kept if side & other and side - other and other - side]
        assert max(map(found.count, rivals)) >= found.count(side)


@pytest.mark.parametrize(
    ("text", "message"), [("(a,b,c);(a,b,x);", "Trees 1 and 2.*'c', 'x'"), ("(a,b,c);(a,b,c,c);", "Tree 2.*'c'")]
)
def test_trees_on_other_taxa_are_refused(text, message):
    with pytest.raises(Refusal, match=message):
        consensus(parse_newick(text))
