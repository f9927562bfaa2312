"""From the simulator's settings to sequences and their true tree."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from phylogui.analysis.simulation.settings import MOST_TAXA, Evolution
from phylogui.analysis.simulation.shifts import parse_shifts
from phylogui.data.alignment import Alignment
from phylogui.data.tree import Tree
from phylogui.methods.compare.taxa import require_distinct_tips
from phylogui.methods.random_trees import birth_death_tree, coalescent_tree, in_substitutions
from phylogui.methods.simulate import model_without_data, require_lengths, simulate
from phylogui.models.model import Model
from phylogui.models.sites import KIND_WORDS
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress

_DIGITS = "0123456789"


def numbered_taxa(count: int) -> list[str]:
    if not 2 <= count <= MOST_TAXA:
        raise Refusal(f"A random tree takes 2 to {MOST_TAXA:,} taxa, not {count:,}.")
    return [f"t{number}" for number in range(1, count + 1)]


def random_tree(settings: Evolution, names: Sequence[str], height: float, rng: np.random.Generator) -> Tree:
    """`height` is the mean number of substitutions per site from the root to a tip."""
    if not 0 < height < np.inf:
        raise Refusal(f"The height of the tree is {height:g}, but must be above 0.")
    if settings.random_tree == "coalescent":
        tree = coalescent_tree(names, rng)
    else:
        tree = birth_death_tree(names, 1.0, settings.extinction * (settings.random_tree == "birth-death"), rng)
    return in_substitutions(tree, height, settings.rate_spread, rng)


class Simulator:
    """Everything is checked when it is made."""

    def __init__(self, settings: Evolution, tree: Tree) -> None:
        if tree.taxon_count < 2 or not all(tree.tip_names):
            raise Refusal("The tree needs two or more tips, each with a name, as in (A:0.1,B:0.2);")
        require_distinct_tips(tree, "The tree")
        require_lengths(tree)
        self.settings, self.tree, self.model = settings, tree, self._bound(settings, settings.model)
        self.branch_models: dict[int, Model] = {}
        for node, text in sorted(parse_shifts(settings.clade_models, tree).items()):  # inner clades come later, and win
            self.branch_models |= dict.fromkeys(range(node, tree.end[node]), self._shifted(text))
        for node, text in parse_shifts(settings.branch_models, tree).items():
            self.branch_models[node] = self._shifted(text)

    @staticmethod
    def _bound(settings: Evolution, text: str) -> Model:
        return model_without_data(text, settings.genetic_code, _DIGITS[: settings.states], settings.rate_matrix)

    def _shifted(self, text: str) -> Model:
        own, main = self._bound(self.settings, text), self.model
        if own.state_names != main.state_names:
            raise Refusal(f"{own.name} is no {KIND_WORDS[main.spec.kind]} model, but {main.name} is. Use one type.")
        rates, main_rates = (np.hstack(model.process()[2:]) for model in (own, main))
        has_rates = own.spec.variation or own.spec.invariant
        if (has_rates and not np.array_equal(rates, main_rates)) or own.spec.ascertained > main.spec.ascertained:
            raise Refusal(
                f"'{text}': a site keeps its rate on all branches, so +G, +I, +R and +ASC belong to the main model. "
                "Leave them out here."
            )
        return own

    def sites_in(self, columns: int) -> int:
        if columns < 1:
            raise Refusal(f"A simulation needs at least one column, not {columns:,}.")
        width = len(self.model.state_names[0])
        if columns % width:
            raise Refusal(f"{columns:,} columns are not whole codons. Use {columns + -columns % width:,}.")
        return columns // width

    def alignment(self, columns: int, seed: int | np.random.SeedSequence, progress: Progress) -> Alignment:
        return simulate(self.tree, self.model, self.sites_in(columns), seed, progress, self.branch_models).alignment

    @cached_property
    def true_tree(self) -> Tree:
        """Where models differ, each branch has its own as a note."""
        notes = {}
        if self.branch_models:
            texts = {model: model.fitted for model in {self.model, *self.branch_models.values()}}
            models = (self.branch_models.get(node, self.model) for node in range(self.tree.node_count))
            notes["model"] = np.array([texts[model] for model in models], object)
        return replace(self.tree, support={}, notes={**self.tree.notes, **notes})

    def described(self) -> list[str]:
        """Every value of every model, those too that the strings left open."""
        counts = Counter(self.branch_models.values())
        others = [f"On {count:,} branch{'es' * (count > 1)}: {model.fitted}" for model, count in counts.items()]
        return [f"Model: {self.model.fitted}", *others]
