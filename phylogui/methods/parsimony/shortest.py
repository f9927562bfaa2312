"""The equally short trees that a search has met, and the splits that they all have."""

from collections.abc import Sequence

import numpy as np

from phylogui.data.splits import split_keys, taxon_keys
from phylogui.data.tree import Tree
from phylogui.data.tree_edits import collapsed
from phylogui.methods.parsimony.fitch import UNLIMITED
from phylogui.methods.parsimony.fusing import clade_keys


class Shortest:
    """Keeps `cap` trees, but counts all, and all have a say in the consensus. Past the cap, a tree that disputes a
    common split takes the place of one that did not."""

    def __init__(self, names: Sequence[str], cap: int) -> None:
        self.keys, self.cap = taxon_keys(names), cap
        self.length = UNLIMITED
        self.trees: list[np.ndarray] = []
        self.common = np.empty(0, np.uint64)
        self._seen: set[int] = set()
        self._dispensable: list[int] = []

    @property
    def count(self) -> int:
        return len(self._seen)

    def splits_of(self, trees: np.ndarray) -> np.ndarray:
        """For each tree and inner port, the key that `split_keys` gives its branch."""
        clades = clade_keys(trees, self.keys)
        return np.minimum(clades, self.keys.sum() - clades)

    def offer(self, trees: np.ndarray, length: int) -> None:
        if length > self.length or not len(trees):
            return
        splits = self.splits_of(trees)
        if length < self.length:
            self.length, self.trees, self.common = length, [], np.unique(splits[0])
            self._seen, self._dispensable = set(), []
        identities = ((splits ^ splits >> 29) * splits).sum(axis=1)
        for tree, own, identity in zip(trees, splits, identities.tolist(), strict=True):
            if identity not in self._seen:
                self._seen.add(identity)
                own.sort()
                agreed = own[own.searchsorted(self.common) % len(own)] == self.common
                self.common = self.common[agreed]
                self._keep(tree, needed=not (agreed.all() and self.trees))

    def _keep(self, tree: np.ndarray, needed: bool) -> None:
        if len(self.trees) < self.cap:
            if not needed:
                self._dispensable.append(len(self.trees))
            self.trees.append(tree.copy())
        elif needed and self._dispensable:
            self.trees[self._dispensable.pop()] = tree.copy()

    def consensus(self, tree: Tree) -> Tree:
        """One of the trees, less the branches that another lacks."""
        return collapsed(tree, ~np.isin(split_keys(tree), self.common))
