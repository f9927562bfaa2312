from itertools import combinations

import dendropy
import pytest
from dendropy.calculate import treecompare

from phylogui.data.tree_edits import rerooted
from phylogui.formats.newick import parse_newick, to_newick
from phylogui.methods.compare.differences import CONFLICTING, SHARED, UNRESOLVED, standings, tree_distances
from phylogui.methods.compare.taxa import on_shared_taxa
from phylogui.methods.compare.untangling import crossings, untangled
from phylogui.runtime.errors import Refusal
from tests.methods.compare.naive_quartets import ragged, sides
from tests.samples import path_lengths, random_tree


@pytest.mark.parametrize("seed", range(30))
def test_distances_on_the_shared_taxa_are_dendropys(seed):
    trees = [ragged(8 + seed, seed + 100 * side, 0.85, 0.6 + 0.2 * (seed % 3)) for side in range(2)]
    taxa, shared = dendropy.TaxonNamespace(), set(trees[0].tip_names) & set(trees[1].tip_names)
    judged = [
        dendropy.Tree.get(data=to_newick(tree), schema="newick", taxon_namespace=taxa, rooting="force-unrooted")
        for tree in trees
    ]
    for tree in judged:
        tree.retain_taxa_with_labels(shared)
        tree.seed_node.edge.length = None
    found = tree_distances(*on_shared_taxa(trees[0], rerooted(trees[1], 2)))
    assert found.robinson_foulds == treecompare.symmetric_difference(*judged)
    assert found.branch_score == pytest.approx(treecompare.euclidean_distance(*judged))


@pytest.mark.parametrize("seed", range(30))
def test_a_branch_conflicts_only_if_it_cannot_be_added_to_the_other_tree(seed):
    tree, other = rerooted(ragged(9, seed), 3), ragged(9, seed + seed % 2 * 50, resolve=0.4)
    everyone, theirs = set(tree.tip_names), sides(other)
    for node, standing in enumerate(standings(tree, other)):
        clade = set(tree.clade_names(node))
        clashes = any(clade & side and clade - side and side - clade and everyone - clade - side for side in theirs)
        assert standing == (SHARED if clade in theirs or not node else CONFLICTING if clashes else UNRESOLVED)


def test_a_tree_without_lengths_has_no_branch_score():
    assert tree_distances(*parse_newick("((a,b),c,d);((a:1,c:1):1,b:1,d:1);")) == (2, 2, None)


def test_blanks_match_underscores_and_strangers_are_refused():
    first, second, strange = parse_newick("(('a x',b),c,d);((a_x,b),c,d);((p,q),c,d);")
    assert on_shared_taxa(first, second)[1].tip_names == first.tip_names
    with pytest.raises(Refusal, match="there are 2"):
        on_shared_taxa(first, strange)


@pytest.mark.parametrize("seed", range(10))
def test_untangling_changes_only_the_drawing(seed):
    given = random_tree(14, seed, rooted=seed % 2), random_tree(14, seed + 20, rooted=seed % 3 == 0)
    trees = untangled(*given)
    for before, after in zip(given, trees, strict=True):
        assert path_lengths(after) == pytest.approx(path_lengths(before))
        assert after.rooted == before.rooted
        assert not before.rooted or set(before.clade_names(1)) in [set(after.clade_names(n)) for n in after.children(0)]
    order = trees[1].tip_names.index
    assert crossings(*trees) == sum(order(a) > order(b) for a, b in combinations(trees[0].tip_names, 2))
    assert crossings(*trees) < crossings(*given)


def test_one_tree_drawn_in_two_ways_has_no_crossings():
    tree = random_tree(200, 1)
    assert crossings(*untangled(tree, rerooted(tree, 150))) == 0
