"""Each branch against its two interchanges: SH-aLRT (Guindon et al. 2010) and aBayes (Anisimova et al. 2011)."""

from functools import partial

import numpy as np

from phylogui.methods.likelihood.crew import Crew
from phylogui.methods.likelihood.neighbours import neighbours, refine, resampled_weights
from phylogui.methods.topology import Topology, tree_ports
from phylogui.runtime.parallel import each

_BRANCHES_AT_ONCE = 64
_LEAST_LEAD = 0.05  # a branch must beat the resampled statistic by this much, so that ties give no support


def branch_tests(crew: Crew, tree: Topology, replicates: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """SH-aLRT percentages and aBayes probabilities for the `tree_ports`; NaN at tips and where Stop came first."""
    weights = resampled_weights(crew.problem.patterns, replicates, np.random.default_rng([seed, 0xA127]))
    ports = tree_ports(tree.back)
    inner = np.flatnonzero(ports >= 3 * crew.problem.taxa)
    runs = [inner[first : first + _BRANCHES_AT_ONCE] for first in range(0, len(inner), _BRANCHES_AT_ONCE)]
    values = np.full((2, len(ports)), np.nan)
    for done, found in enumerate(each(partial(_test, crew, tree, weights), (ports[run] for run in runs))):
        values[:, runs[done]] = found
        crew.progress.report((done + 1) / len(runs), "Testing the branches")
    return values[0], values[1]


def _test(crew: Crew, tree: Topology, weights: np.ndarray, ports: np.ndarray) -> np.ndarray:
    place = {port: number for number, port in enumerate(ports.tolist())}
    losses, shifts = np.full((len(ports), 3), np.inf), np.zeros((len(ports), 3, weights.shape[1]))
    losses[:, 0] = 0
    with crew.climber() as climber:
        climber.load(tree, due=False)
        likelihood = climber.likelihood
        own, counts = likelihood.pattern_log_likelihoods(), np.concatenate([p.weights for p in crew.problem.patterns])
        for port, which in neighbours(climber, ports):
            refine(climber, port, 0.005)
            change = likelihood.pattern_log_likelihoods(port) - own
            losses[place[port], 1 + which] = -change @ counts
            shifts[place[port], 1 + which] = change.astype(np.float32) @ weights - change @ counts
    if crew.progress.stopping:
        return np.full((2, len(ports)), np.nan)
    shifts.sort(axis=1)
    leads = losses[:, 1:].min(axis=1, keepdims=True) > shifts[:, 2] - shifts[:, 1] + _LEAST_LEAD
    values = np.array([100 * leads.mean(axis=1), np.exp(-np.logaddexp.reduce(-losses, axis=1))])
    return np.where(np.isinf(losses[:, 1:]).all(axis=1), np.nan, values)  # the constraint allows no rival
