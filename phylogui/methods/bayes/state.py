"""One point of a chain, and what a kind of tree must offer for chains to sample it."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, Protocol

import numpy as np

from phylogui.methods.bayes.walk import Walk
from phylogui.methods.likelihood.engine import Likelihood
from phylogui.methods.parsimony.planes import Fitch
from phylogui.methods.topology import Topology
from phylogui.models.model import Model


class State(NamedTuple):
    """Nothing in it is ever changed in place. `extras` are what the kind of tree has beside its lengths."""

    tree: Topology
    models: tuple[Model, ...]
    speeds: np.ndarray
    focus: int
    extras: Mapping[str, np.ndarray]


class Move(NamedTuple):
    """A move with a first `step` of 0 is not used, and one that is not `tuned` keeps its step."""

    name: str
    step: float = 1.0
    tuned: bool = True


class Proposal(NamedTuple):
    """`log_ratio` has everything but the likelihood, which matters only if the state has another tree."""

    state: State
    log_ratio: float


Propose = Callable[[State, float], Proposal]


class Trees(Protocol):
    """A prior on trees, with its moves. Its size, a length or a height, has a Gamma prior of this shape and rate.

    The `moves` are those of `walk` and then one for each of the `proposals`, which take a state and a random shift.
    """

    moves: tuple[Move, ...]
    proposals: tuple[Propose, ...]
    size_prior: tuple[float, float]
    rooted: bool

    def start(self, tree: Topology, rng: np.random.Generator) -> tuple[Topology, Mapping[str, np.ndarray]]: ...

    def walk(self, state: State, likelihood: Likelihood, fitch: Fitch, walk: Walk, visits: Iterator[int]) -> State:
        """The state is loaded in the likelihood."""
        ...

    def size(self, state: State) -> float: ...

    def scaled(self, state: State, factor: float) -> State: ...

    def measures(self, state: State, rng: np.random.Generator) -> tuple[dict[str, float], np.ndarray]:
        """Named values for the trace, and for each port the length to record."""
        ...
