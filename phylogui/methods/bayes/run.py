"""One run: a cold chain that is sampled, and heated ones that cross valleys for it (Metropolis-coupled MCMC)."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from phylogui.methods.bayes.priors import model_values
from phylogui.methods.bayes.sampler import Sampler, moves_of
from phylogui.methods.bayes.state import State
from phylogui.methods.bayes.target import Target
from phylogui.methods.likelihood.differences import split_keys
from phylogui.methods.likelihood.guide import Guide
from phylogui.methods.topology import tree_ports
from phylogui.runtime.progress import Progress

TUNING_ROUNDS = 100
_ACCEPTANCE, _SWAP_ACCEPTANCE = 0.3, 0.35
_LARGEST_STEP, _LARGEST_GAP = 8.0, 0.5


class Sample(NamedTuple):
    """The trace's `values`, and a tree's nodes in preorder. A tip's `taxon` counts from 0, and an inner node's is −1.

    Stacked, each field gains leading axes over runs and samples.
    """

    values: np.ndarray
    parent: np.ndarray
    taxon: np.ndarray
    key: np.ndarray
    length: np.ndarray


@dataclass(eq=False)
class Run:
    """Chain k has the heat exp(−k × `gap`), and its own row of `steps`. The last row of `tally` counts the swaps.

    Each round draws from a stream of its own, so a run goes on in the same way wherever it was interrupted.
    """

    number: int
    states: list[State]
    steps: np.ndarray
    gap: float
    tally: np.ndarray
    round: int = 0
    samples: list[Sample] = field(default_factory=list)

    @classmethod
    def begun(cls, target: Target, number: int, chains: int, seed: int, progress: Progress) -> "Run":
        """Chains start far apart, or their agreement would prove nothing: from trees of resampled columns."""
        rng, guide, problem = np.random.default_rng([seed, 0xBA, number]), Guide(target.problem), target.problem
        states = []
        for _ in range(chains):
            sets = guide.sets([rng.poisson(part.weights) * (not target.prior_only) for part in problem.patterns])
            tree, extras = target.trees.start(
                guide.with_lengths(guide.sets(), guide.start(sets, rng, 0, progress).back), rng
            )
            models = tuple(
                model.with_x(model.x.clip(-5, 5) + rng.normal(0, 0.3, len(model.x))) for model in problem.models
            )
            states.append(State(tree, models, problem.speeds, 0, extras))
        steps = np.tile([float(move.step) for move in moves_of(target)], (chains, 1))
        return cls(
            number,
            states,
            steps,
            min(1.2 / problem.taxa**0.5, _LARGEST_GAP),
            np.zeros((steps.shape[1] + 1, 2), np.int64),
        )

    def advance(self, sampler: Sampler, seed: int, interval: int) -> None:
        """One round, or none if the user stops it midway."""
        rng = np.random.default_rng([seed, 0xBB, self.number, self.round])
        heats = np.exp(-self.gap * np.arange(len(self.states))).tolist()
        advanced = [sampler.advance(*chain, rng) for chain in zip(self.states, heats, self.steps, strict=True)]
        if sampler.likelihood.progress.stopping:
            return
        order, swaps = _swapped([value for _, value, _ in advanced], heats, self.round % 2, rng)
        self.states, self.round = [advanced[chain][0] for chain in order], self.round + 1
        if self.round <= TUNING_ROUNDS:
            self._tune(sampler.target, np.array([tally for _, _, tally in advanced]), swaps)
        else:
            self.tally += np.vstack([advanced[0][2], swaps])
        if self.round % interval == 0:
            self.samples.append(_sample(sampler.target, self.states[0], advanced[order[0]][1], rng))

    def _tune(self, target: Target, tallies: np.ndarray, swaps: tuple[int, int]) -> None:
        pace, tuned = 1.5 / (self.round + 4) ** 0.6, np.array([move.tuned for move in moves_of(target)])
        excess = (tallies[..., 1] - _ACCEPTANCE * tallies[..., 0]) / np.maximum(tallies[..., 0], 1)
        self.steps = np.minimum(self.steps * np.exp(2 * pace * excess * tuned), _LARGEST_STEP)
        if self.round > TUNING_ROUNDS // 5:  # until then the chains are still climbing, and swaps say nothing
            self.gap = min(self.gap * np.exp(pace * (swaps[1] - _SWAP_ACCEPTANCE * swaps[0])), _LARGEST_GAP)


def _swapped(
    values: list[float], heats: list[float], first: int, rng: np.random.Generator
) -> tuple[list[int], tuple[int, int]]:
    """Even and odd pairs take turns, which carries a state up or down the heats faster than pairs drawn at random."""
    order, pairs, accepted = list(range(len(values))), range(first, len(values) - 1, 2), 0
    for cold in pairs:
        if (heats[cold] - heats[cold + 1]) * (values[cold + 1] - values[cold]) > -rng.exponential():
            order[cold], order[cold + 1], accepted = cold + 1, cold, accepted + 1
    return order, (len(pairs), accepted)


def named_values(target: Target, state: State, value: float, rng: np.random.Generator) -> tuple[dict, np.ndarray]:
    """What the trace holds, and the lengths to record. With several partitions, names end in {1}, {2} and so on."""
    values, lengths = target.trees.measures(state, rng)
    values = values if target.prior_only else {"log_likelihood": value, **values}
    if len(state.models) == 1:
        return values | model_values(state.models[0]), lengths
    for number, (model, speed) in enumerate(zip(state.models, state.speeds.tolist(), strict=True), 1):
        values |= {f"{name}{{{number}}}": own for name, own in {**model_values(model), "rate": speed}.items()}
    return values, lengths


def _sample(target: Target, state: State, value: float, rng: np.random.Generator) -> Sample:
    (values, lengths), back, rooted = named_values(target, state, value, rng), state.tree.back, target.trees.rooted
    ports = np.append(back[0], tree_ports(back)[int(rooted) :])
    nodes, keys, place = ports // 3, split_keys(back)[ports], np.full(len(back) // 3, -1, np.int32)
    place[nodes] = np.arange(len(nodes))
    parent, length = place[back[ports] // 3], lengths[ports].astype(np.float32)
    parent[0], length[0], keys[0] = -1, 0, 0
    taxon = np.where(nodes <= len(back) // 6, nodes - rooted, -1).astype(np.int32)
    return Sample(np.array(list(values.values())), parent, taxon, keys, length)
