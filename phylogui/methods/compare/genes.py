"""Gene concordance (Minh, Hahn and Lanfear 2020): how many gene trees have each branch of a tree."""

from collections.abc import Sequence

import numpy as np

from phylogui.data.splits import taxon_keys
from phylogui.data.tree import Tree
from phylogui.methods.compare.corners import corners_of, sums_before
from phylogui.runtime.progress import Progress


def gene_concordance(tree: Tree, genes: Sequence[Tree], progress: Progress | None = None) -> np.ndarray:
    """For each node of an `unrooted` tree, the gene trees that have its branch, its first rival, its second, and none
    of the three (4 × nodes). A gene tree counts only if it has a taxon of each group around the branch. A branch at
    an unresolved node has no two rivals, so all that lack it count as having none."""
    progress, corners = progress or Progress(), corners_of(tree)
    keys, counts = taxon_keys(tree.tip_names), np.zeros((4, tree.node_count), int)
    is_resolved = np.bincount(corners.node)[corners.node] == 1
    for number, gene in enumerate(genes):
        progress.check()
        progress.report(number / len(genes))
        gene_keys = taxon_keys(gene.tip_names)
        present, clades = np.isin(keys, gene_keys), gene.sum_over_clades(gene_keys * np.isin(gene_keys, keys))
        sides = np.concatenate([clades, clades[:1] - clades])
        decisive = corners.sums(sums_before(present.astype(int))).all(axis=0)
        a, _, c, d = corners.sums(sums_before(keys * present))
        has = np.isin([tree.sum_over_clades(keys * present)[corners.node], a + c, a + d], sides)
        has[1:] &= is_resolved
        outcome = np.where(has.any(axis=0), has.argmax(axis=0), 3)
        counts[outcome[decisive], corners.node[decisive]] += 1  # a repeated index adds only once
    return counts
