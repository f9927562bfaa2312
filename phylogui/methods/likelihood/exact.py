"""Reported values, in double precision. The patterns go through in slices, so that this takes little memory."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from phylogui.methods.likelihood.engine import Likelihood
from phylogui.methods.likelihood.messages import refresh
from phylogui.methods.likelihood.problem import Problem
from phylogui.methods.topology import Topology
from phylogui.runtime.progress import Progress

_SLICE_BYTES = 24 << 20


class SiteValues(NamedTuple):
    """For the sites of all partitions, one after another. A rate is a posterior mean, and 1 is the average."""

    log_likelihoods: np.ndarray
    rates: np.ndarray


def _by_site(problem: Problem, tree: Topology, measure: Callable[[Likelihood], np.ndarray]) -> list[np.ndarray]:
    """For each partition, what `measure` gives along its first axis for the patterns, spread over the sites."""
    found: list[list[np.ndarray]] = [[] for _ in problem.patterns]
    for number, part in problem.slices(_SLICE_BYTES):
        likelihood = Likelihood(part, Progress(), np.float64)
        likelihood.load(tree, held=True)
        found[number].append(measure(likelihood))
    return [np.concatenate(runs)[part.pattern_of_site] for runs, part in zip(found, problem.patterns, strict=True)]


def _joint(likelihood: Likelihood, node: int) -> np.ndarray:
    senders = likelihood.engine.back[3 * node : 3 * node + 3]
    for port in senders.tolist():
        refresh(likelihood.engine, port)
    return likelihood.partitions[0].joint(senders // 3)


def site_values(problem: Problem, tree: Topology) -> SiteValues:
    def measure(likelihood: Likelihood) -> np.ndarray:
        values, rates = likelihood.pattern_log_likelihoods(), likelihood.partitions[0].regions["category_rates"]
        return np.column_stack([values, _joint(likelihood, tree.back[0] // 3).sum(axis=2)[:, :-1] @ rates])

    return SiteValues(*np.concatenate(_by_site(problem, tree, measure)).T.copy())


def marginal_states(problem: Problem, tree: Topology, nodes: np.ndarray, progress: Progress) -> list[np.ndarray]:
    """For each partition, sites × `nodes` × states: the chance of each state at these inner nodes, given the data."""

    def measure(likelihood: Likelihood) -> np.ndarray:
        progress.check()
        return np.stack([_joint(likelihood, node).sum(axis=1).astype(np.float32) for node in nodes.tolist()], axis=1)

    return _by_site(problem, tree, measure)
