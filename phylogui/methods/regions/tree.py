"""The region tree: UPGMA's clades, each as high as it has unstable columns."""

from dataclasses import replace

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.regions import cell_masks, mask_type
from phylogui.data.tree import Tree
from phylogui.data.tree_edits import collapsed, ladderized
from phylogui.methods.bootstrap import Replicates, bootstrap, resampled, resampling_units
from phylogui.methods.distance.pairwise import disjoint_counts
from phylogui.methods.distance.trees import joined_tree
from phylogui.runtime.progress import Progress


def region_tree(alignment: Alignment, gaps_as_missing: bool, progress: Progress) -> Tree:
    """A branch is as long as the number of columns that become stable on it, and the root has a stem."""
    tree = ladderized(_clustered(alignment, gaps_as_missing, progress.part(0, 0.9)))
    height = _unstable_counts(alignment, tree, gaps_as_missing, progress.part(0.9, 1))
    return replace(tree, length=np.append(alignment.column_count, height[tree.parent[1:]]) - height)


def replicate_trees(
    alignment: Alignment, gaps_as_missing: bool, wanted: int | None, seed: int, progress: Progress
) -> Replicates:
    def build(weights: np.ndarray, rng: np.random.Generator) -> Tree:
        shuffled = resampled(alignment, weights).take_rows(rng.permutation(alignment.taxon_count))
        tree = _clustered(shuffled, gaps_as_missing, progress.silent())
        return collapsed(tree, tree.length < 1e-6)  # a tie must earn no support

    return bootstrap(build, resampling_units(alignment), wanted, seed, progress)


def _clustered(alignment: Alignment, gaps_as_missing: bool, progress: Progress) -> Tree:
    counts = disjoint_counts(alignment, lambda alphabet: cell_masks(alphabet, gaps_as_missing), progress.part(0, 0.7))
    return joined_tree(counts, alignment.names, "upgma", progress.part(0.7, 1))


def _unstable_counts(alignment: Alignment, tree: Tree, gaps_as_missing: bool, progress: Progress) -> np.ndarray:
    """For every clade, in one pass up. Large clades come last in a ladder, and so first here: few rows ever wait."""
    typed = [(cell_masks(alphabet, gaps_as_missing), columns) for alphabet, columns in alignment.typed_columns()]
    counts = np.zeros(tree.node_count)
    waiting: dict[int, np.ndarray] = {}
    for node in range(tree.node_count - 1, -1, -1):
        if node % 256 == 0:
            progress.check()
            progress.report(1 - node / tree.node_count, "Counting the unstable columns of each clade")
        if tree.is_tip[node]:
            cells = alignment.cells[alignment.row_of[tree.labels[node]]]
            shared = np.empty(len(cells), mask_type(alignment))
            for masks, columns in typed:
                shared[columns] = masks.take(cells[columns])
        else:
            shared = waiting.pop(node)
        counts[node] = len(shared) - np.count_nonzero(shared)
        parent = int(tree.parent[node])
        waiting[parent] = waiting[parent] & shared if parent in waiting else shared
    return counts
