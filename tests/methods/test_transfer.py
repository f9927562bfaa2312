from dataclasses import replace

import numpy as np
import pytest

from phylogui.data.splits import inner_branches
from phylogui.data.tree_edits import collapsed, rerooted
from phylogui.formats.newick import parse_newick
from phylogui.methods.transfer import transfer_support
from phylogui.runtime.errors import Refusal
from tests.samples import random_tree, split_frequencies


def naive_support(tree, replicates):
    count, support = len(tree.tips), np.full(tree.node_count, np.nan)
    for node in np.flatnonzero(inner_branches(tree)):
        side = set(tree.clade_names(node))
        differences = [[len(side ^ set(r.clade_names(n))) for n in range(1, r.node_count)] for r in replicates]
        moves = [min(min(row), count - max(row)) for row in differences]
        support[node] = 100 * (1 - np.mean(moves) / (min(len(side), count - len(side)) - 1))
    return support


def disturbed(tree, seed):
    """With a few tips swapped, a new root and some polytomies."""
    rng, labels = np.random.default_rng(seed), np.array(tree.labels)
    swapped = rng.choice(tree.tips, 4, replace=False)
    labels[swapped] = labels[rng.permutation(swapped)]
    tree = rerooted(replace(tree, labels=tuple(labels.tolist())), int(rng.integers(1, tree.node_count)))
    return collapsed(tree, rng.random(tree.node_count) < 0.1)


@pytest.mark.parametrize("taxa", [4, 5, 9, 40])
@pytest.mark.parametrize("rooted", [False, True])
def test_support_agrees_with_the_definition(taxa, rooted):
    tree = random_tree(taxa, rooted=rooted)
    replicates = [*(disturbed(tree, seed) for seed in range(5)), random_tree(taxa, 9)]
    support = transfer_support(tree, replicates)
    assert support == pytest.approx(naive_support(tree, replicates), nan_ok=True)
    assert not (support < 100 * split_frequencies(tree, replicates) - 1e-9).any()


def test_one_stray_taxon_costs_a_large_clade_little():
    tree, replicate = parse_newick("((a,b,c,d,e),f,g,h,i,j,k);((a,b,c,d),e,f,g,h,i,j,k);")
    assert transfer_support(tree, [tree, replicate])[1] == 87.5


def test_replicates_need_the_same_taxa():
    with pytest.raises(Refusal, match="'t5'"):
        transfer_support(random_tree(5), [random_tree(6)])
