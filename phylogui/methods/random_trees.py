"""Trees drawn from branching processes. Each is followed back in time, so it has just the tips that were asked for."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple

import numpy as np

from phylogui.data.tree import Tree
from phylogui.data.tree_edits import pruned


class _Genealogy:
    """Nodes with their ages. A list of nodes stands for the lineages that are alive at one time."""

    def __init__(self, names: Sequence[str]) -> None:
        self.labels, self.parent, self.age = list(names), [-1] * len(names), [0.0] * len(names)

    def add(self, age: float) -> int:
        self.labels.append("")
        self.parent.append(-1)
        self.age.append(age)
        return len(self.age) - 1

    def join(self, one: int, other: int, age: float) -> int:
        self.parent[one] = self.parent[other] = node = self.add(age)
        return node

    def join_any_two(self, lineages: list[int], age: float, rng: np.random.Generator) -> None:
        pair = []
        for _ in range(2):
            place = int(rng.random() * len(lineages))
            lineages[place], lineages[-1] = lineages[-1], lineages[place]
            pair.append(lineages.pop())
        lineages.append(self.join(pair[0], pair[1], age))

    def coalesce(self, lineages: list[int], age: float, until: float, rng: np.random.Generator) -> None:
        """Each pair joins at the rate 1."""
        while (count := len(lineages)) > 1 and (age := age + rng.exponential(2 / count / (count - 1))) < until:
            self.join_any_two(lineages, age, rng)

    def tree(self) -> Tree:
        parent, age = np.array(self.parent), np.array(self.age)
        length = np.where(parent < 0, np.nan, age[parent] - age)
        return Tree(parent.copy(), length, tuple(self.labels), rooted=True).arranged(parent)


def birth_death_history(names: Sequence[str], birth: float, death: float, rng: np.random.Generator) -> Tree:
    """The named survivors, and the extinct lineages as nameless tips. `death` is less than `birth`, and 0 for Yule.

    Going back from the present (Stadler 2011) makes every time of origin equally likely beforehand. Going forward
    until there are enough tips would favour young trees.
    """
    genealogy, lineages, age = _Genealogy(names), list(range(len(names))), 0.0
    while True:
        age += rng.exponential(1 / (birth + death) / len(lineages))
        if rng.random() * (birth + death) < death:
            lineages.append(genealogy.add(age))
        elif len(lineages) > 1:
            genealogy.join_any_two(lineages, age, rng)
        else:
            return genealogy.tree()


def birth_death_tree(names: Sequence[str], birth: float, death: float, rng: np.random.Generator) -> Tree:
    return _without_stem(pruned(birth_death_history(names, birth, death, rng), names))


def _without_stem(tree: Tree) -> Tree:
    return replace(tree, length=np.append(np.nan, tree.length[1:]))


def coalescent_tree(names: Sequence[str], rng: np.random.Generator) -> Tree:
    """Kingman's, in coalescent units."""
    genealogy = _Genealogy(names)
    genealogy.coalesce(list(range(len(names))), 0.0, inf, rng)
    return genealogy.tree()


def gene_tree(species: Tree, rng: np.random.Generator) -> Tree:
    """One copy from each species, under the multispecies coalescent. Lengths are in coalescent units."""
    genealogy, ages = _Genealogy(species.tip_names), (species.depth.max() - species.depth).tolist()
    entering: list[list[int]] = [[] for _ in ages]
    for copy, tip in enumerate(species.tips.tolist()):
        entering[tip], genealogy.age[copy] = [copy], ages[tip]
    for node in range(species.node_count - 1, 0, -1):
        genealogy.coalesce(entering[node], ages[node], ages[species.parent[node]], rng)
        entering[species.parent[node]] += entering[node]
    genealogy.coalesce(entering[0], ages[0], inf, rng)
    return genealogy.tree()


class Replacement(NamedTuple):
    """At this `age`, the offspring of the individual in one place took the place of another."""

    age: float
    parent: int
    replaced: int


def moran_history(names: Sequence[str], rng: np.random.Generator) -> tuple[list[Replacement], Tree]:
    """The events in a population of constant size since its common ancestor, oldest first, and its tree.

    Time is in coalescent units, in which the tree is Kingman's.
    """
    size, genealogy, age = len(names), _Genealogy(names), 0.0
    ancestors = {place: place for place in range(size)}
    events = []
    while len(ancestors) > 1:
        age += rng.exponential(2 / size / (size - 1))
        parent, replaced = rng.choice(size, 2, replace=False).tolist()
        events.append(Replacement(age, parent, replaced))
        if (node := ancestors.pop(replaced, None)) is not None:
            ancestors[parent] = genealogy.join(ancestors[parent], node, age) if parent in ancestors else node
    return events[::-1], genealogy.tree()


def in_substitutions(tree: Tree, height: float, rate_spread: float, rng: np.random.Generator) -> Tree:
    """A time tree at this mean distance from its root to its tips. Each branch's rate is lognormal, with
    `rate_spread` as the standard deviation of its log."""
    varied = replace(tree, length=tree.length * rng.lognormal(0, rate_spread, tree.node_count))
    return replace(tree, length=varied.length * height / varied.depth[varied.tips].mean())
