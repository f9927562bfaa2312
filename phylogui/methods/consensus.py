"""Consensus trees: the splits that a set of trees agree on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Literal, NamedTuple

import numpy as np

from phylogui.data.splits import clade_keys, split_keys
from phylogui.data.tree import Tree
from phylogui.data.tree_edits import unrooted, without_unary_nodes
from phylogui.methods.compare.taxa import require_distinct_tips
from phylogui.runtime.errors import Refusal, listed
from phylogui.runtime.progress import Progress

Rule = Literal["strict", "majority", "greedy"]
RULES = {
    "majority": ("Majority", "Keeps the branches that more than half of the trees have."),
    "strict": ("Strict", "Keeps the branches that every tree has."),
    "greedy": ("Greedy", "Adds to the majority the commonest other branches that fit."),
}
_ROUNDING = 1e-9


class _Splits(NamedTuple):
    """Each distinct split: its share of the trees, its mean length, and a tree and a range of its tips that show it."""

    frequency: np.ndarray
    length: np.ndarray
    tree: np.ndarray
    first: np.ndarray
    stop: np.ndarray


def consensus(
    trees: Sequence[Tree],
    rule: Rule = "majority",
    *,
    threshold: float = 0.5,
    rooted: bool = False,
    weights: Sequence[float] | None = None,
    kind: str = "consensus",
    progress: Progress | None = None,
) -> Tree:
    """The splits found in all trees (strict) or in more than `threshold` of them (majority); greedy then adds the
    commonest of the rest that fit. With `rooted`, clades are counted instead.

    A branch's length is its mean over the trees that have it, and its support of this `kind` is their percentage.
    """
    if not 0.5 <= threshold < 1:
        raise Refusal(f"The threshold is {threshold:g}, but must be a share from 0.5 to below 1, such as 0.7.")
    progress = progress or Progress()
    names = _common_names(trees)
    trees = [without_unary_nodes(tree) if rooted else unrooted(tree) for tree in trees]
    if len(names) < 3:
        return replace(trees[0], support={}, notes={}, name="")
    splits = _tally(trees, np.ones(len(trees)) if weights is None else np.array(weights), rooted, progress.part(0, 0.5))
    certain = splits.frequency > (1 - _ROUNDING if rule == "strict" else threshold + _ROUNDING)
    wanted = np.flatnonzero(certain | (rule == "greedy"))
    members = dict(_members(trees, names, splits, wanted, rooted, progress.part(0.5, 1)))
    order = sorted(np.flatnonzero(certain).tolist(), key=lambda split: members[split].bit_count())
    if rule == "greedy":
        rest = np.flatnonzero(~certain)
        order += rest[np.argsort(-splits.frequency[rest].round(9), kind="stable")].tolist()
    growing = _GrowingTree(len(names))
    node_of = {}
    for split in order:
        progress.check()
        if (node := growing.add(members[split])) is not None:
            node_of[split] = node
    length, support = np.full((2, len(growing.parent)), np.nan)
    kept, nodes = list(node_of), list(node_of.values())
    length[nodes], support[nodes] = splits.length[kept], 100 * splits.frequency[kept]
    support[: len(names)] = np.nan
    labels = (*names, *[""] * (len(length) - len(names)))
    parent = np.array(growing.parent)
    tree = Tree(parent, length, labels, {kind: support}, rooted=rooted)
    return tree.arranged(parent, np.array([_lowest(clade) for clade in growing.clades]))


def after_burn_in(trees: Sequence[Tree], share: float) -> Sequence[Tree]:
    if not 0 <= share < 1:
        raise Refusal(f"The burn-in is {share:g}, but must be a share from 0 to below 1, such as 0.25.")
    return trees[int(share * len(trees) + _ROUNDING) :]


def _common_names(trees: Sequence[Tree]) -> tuple[str, ...]:
    if not trees:
        raise Refusal("There are no trees to summarise. Leave out fewer of them.")
    names = trees[0].tip_names
    expected = set(names)
    for number, tree in enumerate(trees, 1):
        found = set(tree.tip_names)
        require_distinct_tips(tree, f"Tree {number}")
        if found != expected:
            raise Refusal(
                f"Trees 1 and {number} do not have the same taxa: only one of them has "
                f"{listed(sorted(found ^ expected))}. Prune the trees to the taxa that they share."
            )
    return names


def _tally(trees: Sequence[Tree], weights: np.ndarray, rooted: bool, progress: Progress) -> _Splits:
    keys = []
    for number, tree in enumerate(trees):
        progress.check()
        progress.report(number / len(trees))
        keys.append((clade_keys(tree) if rooted else split_keys(tree))[1:])
    _, example, split = np.unique(np.concatenate(keys), return_index=True, return_inverse=True)
    tree_of = np.repeat(np.arange(len(trees)), [len(part) for part in keys])
    weight = weights[tree_of] / weights.sum()
    length = np.concatenate([tree.length[1:] for tree in trees])
    with np.errstate(invalid="ignore"):
        mean = np.bincount(split, weight * np.nan_to_num(length)) / np.bincount(split, weight * ~np.isnan(length))
    first, stop = (np.concatenate([tree.tip_range[end][1:] for tree in trees])[example] for end in (0, 1))
    return _Splits(np.bincount(split, weight), mean, tree_of[example], first, stop)


def _members(
    trees: Sequence[Tree], names: Sequence[str], splits: _Splits, wanted: np.ndarray, rooted: bool, progress: Progress
) -> Iterator[tuple[int, int]]:
    """Each wanted split with a bit for each of its taxa: without a root, those on the far side from the first taxon."""
    bit = {name: 1 << place for place, name in enumerate(names)}
    everyone = (1 << len(names)) - 1
    wanted = wanted[np.argsort(splits.tree[wanted], kind="stable")]
    numbers, starts = np.unique(splits.tree[wanted], return_index=True)
    for number, shown in zip(numbers.tolist(), np.split(wanted, starts[1:]), strict=True):
        progress.check()
        progress.report(number / len(trees))
        before = [0, *accumulate(bit[name] for name in trees[number].tip_names)]
        for split, first, stop in np.column_stack([shown, splits.first[shown], splits.stop[shown]]).tolist():
            side = before[stop] - before[first]
            if not rooted and side & 1:
                side ^= everyone
            yield split, 1 if not rooted and side == everyone - 1 else side


def _lowest(clade: int) -> int:
    return (clade & -clade).bit_length() - 1


class _GrowingTree:
    """A star that is resolved one clade at a time. Clades are sets of taxa, as bits."""

    def __init__(self, taxa: int) -> None:
        self.clades = [*(1 << taxon for taxon in range(taxa)), (1 << taxa) - 1]
        self.parent = [*[taxa] * taxa, -1]
        self._newest = list(range(taxa))  # for each taxon, the last clade added that starts with it: a short cut

    def add(self, clade: int) -> int | None:
        """The clade's node, or None if it conflicts with those already there."""
        if clade.bit_count() == 1:
            return _lowest(clade)
        children, left, outside = [], clade, self.clades[len(self._newest)] ^ clade
        while left:
            node = self._newest[taxon := _lowest(left)]
            if self.clades[node] & outside:
                node = taxon
            while not self.clades[self.parent[node]] & outside:
                node = self.parent[node]
            if self.clades[self.parent[node]] & clade != clade:
                return None
            children.append(node)
            left ^= self.clades[node]
        new = self._newest[_lowest(clade)] = len(self.clades)
        self.clades.append(clade)
        self.parent.append(self.parent[children[0]])
        for child in children:
            self.parent[child] = new
        return new
