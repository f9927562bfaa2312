"""What the samples after the burn-in say about the tree."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from phylogui.data.tree import Tree
from phylogui.methods.bayes.diagnostics import Diagnosis, Splits, diagnose
from phylogui.methods.bayes.run import Sample

CREDIBLE = 0.95


def shortest_interval(values: np.ndarray) -> tuple[float, float]:
    """The narrowest that holds `CREDIBLE` of the values: the highest posterior density."""
    ordered = np.sort(values)
    width = int(np.ceil(CREDIBLE * len(ordered))) - 1
    start = (ordered[width:] - ordered[: len(ordered) - width]).argmin()
    return float(ordered[start]), float(ordered[start + width])


def tree_of(sample: Sample, names: Sequence[str], rooted: bool) -> Tree:
    labels = tuple(names[taxon] if taxon >= 0 else "" for taxon in sample.taxon.tolist())
    return Tree(sample.parent.copy(), np.append(np.nan, sample.length[1:]), labels, rooted=rooted)


class Posterior:
    """`samples` are stacked by run and sample, the burn-in included."""

    def __init__(self, samples: Sample, names: Sequence[str], rooted: bool) -> None:
        self.names, self.rooted, self.burn_in = names, rooted, samples.values.shape[1] // 4
        self.kept = Sample(*(field[:, self.burn_in :] for field in samples))
        self.splits = Splits(self.kept.key, (self.kept.taxon < 0) & (self.kept.parent >= 0))
        self.of_node = self.splits.of_node.reshape(-1, samples.key.shape[2])

    @cached_property
    def diagnosis(self) -> Diagnosis:
        return diagnose(self.kept.values, self.splits)

    def _sample(self, number: int) -> Sample:
        return Sample(*(field[divmod(number, field.shape[1])] for field in self.kept))

    def taxa_of(self, split: int) -> np.ndarray:
        """Those below the split's branch."""
        number, node = divmod(int(self.splits.first[split]), self.of_node.shape[1])
        sample = self._sample(number)
        outside = np.flatnonzero(sample.parent[node + 1 :] < node)
        taxa = sample.taxon[node : node + 1 + outside[0] if len(outside) else None]
        return taxa[taxa >= 0]

    @cached_property
    def topologies(self) -> tuple[np.ndarray, np.ndarray]:
        """A sample of each distinct topology, and its probability; the most probable first."""
        _, first, counts = np.unique(self.kept.key.sum(axis=2), return_index=True, return_counts=True)
        order = np.lexsort((-self._credibility[first], -counts))
        return first[order], counts[order] / counts.sum()

    @cached_property
    def _credibility(self) -> np.ndarray:
        return np.log(self.splits.frequency)[self.of_node].sum(axis=1)

    def most_probable(self) -> Tree:
        return self._summarised(int(self.topologies[0][0]))

    def most_credible(self) -> Tree:
        """The sampled topology whose splits' probabilities have the largest product."""
        return self._summarised(int(self._credibility.argmax()))

    def _summarised(self, number: int) -> Tree:
        return self._annotated(tree_of(self._sample(number), self.names, self.rooted), self.of_node[number])

    def consensus(self) -> Tree:
        """Splits of a majority cannot conflict, so each fits inside the smallest that was placed before it."""
        clades = {split: self.taxa_of(split) for split in np.flatnonzero(self.splits.frequency > 0.5).tolist()}
        order = sorted(clades, key=lambda split: -len(clades[split]))
        holder, parent = np.full(len(self.names), -1), np.zeros(len(order), np.int32)
        for node, split in enumerate(order):
            parent[node], holder[clades[split]] = holder[clades[split][0]], node
        labels = tuple(self.names[clades[split][0]] if len(clades[split]) == 1 else "" for split in order)
        tree = Tree(parent, np.array(order, float), labels, rooted=self.rooted).arranged(parent)
        return self._annotated(tree, tree.length.astype(int))

    def _annotated(self, tree: Tree, splits: np.ndarray) -> Tree:
        """Each branch gets its split's probability, and its mean length or height over the samples that have it."""
        support = np.where(self.splits.is_inner[splits], self.splits.frequency[splits], np.nan)
        tree, values = tree.with_support("posterior", support), self._values_by_split
        own = [values[1][values[0][split] : values[0][split + 1]] for split in splits.tolist()]
        means, intervals = np.array([row.mean(dtype=float) for row in own]), np.full(len(own), None, object)
        for node in np.flatnonzero(~tree.is_tip if self.rooted else tree.parent >= 0).tolist():
            intervals[node] = shortest_interval(own[node])
        if not self.rooted:
            return replace(tree, length=np.append(np.nan, means[1:]), notes={"length_95%_HPD": intervals})
        for node in range(tree.node_count - 1, 0, -1):  # a rare clade's mean may be below that of one inside it
            means[tree.parent[node]] = max(means[tree.parent[node]], means[node])
        notes = {"height": means.astype(object), "height_95%_HPD": intervals}
        return replace(tree, length=np.append(np.nan, (means[tree.parent] - means)[1:]), notes=notes)

    @cached_property
    def _values_by_split(self) -> tuple[np.ndarray, np.ndarray]:
        """The lengths, or in a time tree the heights, sorted by split; and where each split's begin."""
        values = self.kept.length.reshape(self.of_node.shape)
        if self.rooted:  # a node's first child follows it
            is_tip, lengths, values = self.kept.taxon.reshape(values.shape) >= 0, values, np.zeros_like(values)
            for node in range(values.shape[1] - 2, -1, -1):
                values[:, node] = np.where(is_tip[:, node], 0, values[:, node + 1] + lengths[:, node + 1])
        starts = np.append(0, np.bincount(self.of_node.ravel()).cumsum())
        return starts, values.ravel()[self.of_node.argsort(axis=None, kind="stable")]
