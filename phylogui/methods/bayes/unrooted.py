"""Unrooted trees with free branch lengths, all topologies being equally probable."""

from collections.abc import Iterator, Mapping

import numpy as np

from phylogui.methods.bayes.priors import Priors, length_prior
from phylogui.methods.bayes.state import Move, Propose, State
from phylogui.methods.bayes.unrooted_moves import walk_unrooted
from phylogui.methods.bayes.walk import Walk
from phylogui.methods.likelihood.engine import Likelihood
from phylogui.methods.parsimony.planes import Fitch
from phylogui.methods.topology import Topology


class UnrootedTrees:
    rooted = False
    proposals: tuple[Propose, ...] = ()

    def __init__(self, priors: Priors, taxa: int, sites: float) -> None:
        self.size_prior = length_prior(priors.branches, 2 * taxa - 3)
        self.moves: tuple[Move, ...] = (
            Move("Branch length, small step", 2.5 / sites**0.5),
            Move("Branch length, by a factor"),
            Move("Interchange (NNI)", tuned=False),
            Move("Regraft (SPR)", tuned=False),
            Move("Regraft with a branch", tuned=False),
        )

    def start(self, tree: Topology, rng: np.random.Generator) -> tuple[Topology, Mapping[str, np.ndarray]]:
        return tree, {}

    def walk(self, state: State, likelihood: Likelihood, fitch: Fitch, walk: Walk, visits: Iterator[int]) -> State:
        focus = state.focus
        for count in visits:
            focus = walk_unrooted(likelihood.engine, fitch, walk, focus, count, self.size_prior)
        return state._replace(tree=likelihood.tree, focus=focus)

    def size(self, state: State) -> float:
        return float(state.tree.length[state.tree.back >= 0].sum()) / 2

    def scaled(self, state: State, factor: float) -> State:
        return state._replace(tree=Topology(state.tree.back, state.tree.length * factor))

    def measures(self, state: State, rng: np.random.Generator) -> tuple[dict[str, float], np.ndarray]:
        return {"tree_length": self.size(state)}, state.tree.length
