"""The greatest likelihood of a rooted tree under a strict clock.

Near given lengths, the log-likelihood is about a sum of squares. So each step is a least-squares fit of the clock,
which keeps every ancestor older than its descendants and every tip at its date.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phylogui.methods.dating.clock import Clock, ClockFit, root_halves, whole_lengths
from phylogui.methods.likelihood.engine import Likelihood
from phylogui.methods.likelihood.fit import fit
from phylogui.methods.likelihood.gradient import gradient
from phylogui.methods.topology import Topology, from_tree, tree_ports

_TOLERANCE = 1e-4
_MOST_ROUNDS, _MOST_STEPS, _MOST_HALVINGS = 50, 60, 6


class ClockLikelihood:
    """`heights` are in substitutions, and are the best found so far."""

    def __init__(self, likelihood: Likelihood, names: Sequence[str], clock: Clock, start: ClockFit) -> None:
        self.likelihood, self._clock, self.heights = likelihood, clock, start.heights
        self._tree = tree = clock.tree
        self._halves = root_halves(tree)
        numbers = np.arange(tree.node_count, dtype=float)
        numbers[self._halves[1:]] = 0  # the branch through the root goes by its first half
        self._back, by_port = from_tree(replace(tree, length=numbers), names)
        self._node_of_port, self._ports = by_port.astype(int), tree_ports(self._back)

    def lengths(self, heights: np.ndarray) -> np.ndarray:
        return np.append(0, np.maximum(heights[self._tree.parent[1:]] - heights[1:], 0))

    def topology(self, heights: np.ndarray) -> Topology:
        lengths = np.maximum(whole_lengths(self._tree, self.lengths(heights)), self.likelihood.problem.shortest)
        lengths[0] = 0  # for the branches that resolve polytomies
        return Topology(self._back, lengths[self._node_of_port])

    def _value(self, heights: np.ndarray) -> float:
        self.likelihood.load(self.topology(heights), held=True)
        return self.likelihood.log_likelihood()

    def maximize(self) -> float:
        """The heights and the models take turns."""
        value = self._value(self.heights)
        for _ in range(_MOST_ROUNDS):
            before = value
            self._fit_heights(value)
            value = self._fit_models()
            self.likelihood.progress.check()
            if value - before < _TOLERANCE:
                break
        return value

    def _fit_heights(self, value: float) -> None:
        """Each step keeps more of the last one, until that gains nothing: the lengths are not independent."""
        last, streak = np.zeros(len(self.heights)), 0
        for _ in range(_MOST_STEPS):
            earlier, lengths = value, self.lengths(self.heights)
            value = self._step(last * streak / (streak + 3))
            if value - earlier < _TOLERANCE / 10 and not streak:
                return
            last, streak = self.lengths(self.heights) - lengths, (streak + 1) * (value - earlier >= _TOLERANCE / 10)

    def _step(self, momentum: np.ndarray) -> float:
        likelihood, sites = self.likelihood, self.likelihood.problem.sites
        value, slopes = self._value(self.heights), np.zeros(self._tree.node_count)
        slopes[self._node_of_port[self._ports]] = gradient(likelihood, self._ports).lengths
        slopes = whole_lengths(self._tree, slopes)
        lengths = self.lengths(self.heights)
        whole = whole_lengths(self._tree, lengths)
        curvature = (sites / (1 + 6 * whole) + np.maximum(slopes, 0)) / (whole + 0.3 / sites)
        change = slopes / curvature
        change[self._halves] /= 2
        change = self._clock.fit(lengths + change + momentum, curvature, likelihood.progress).heights - self.heights
        for _ in range(_MOST_HALVINGS):
            if (tried := self._value(self.heights + change)) > value:
                self.heights = self.heights + change
                return tried
            change /= 2
        return value

    def _fit_models(self) -> float:
        """The tree stretches with them, since its length and the variation of rates are closely tied."""
        likelihood = self.likelihood
        self._value(self.heights)
        fit(likelihood, _TOLERANCE, free_scale=True)
        problem = likelihood.problem
        stretch = np.average(problem.speeds, weights=problem.site_counts)
        likelihood.set_models(problem.models, problem.speeds / stretch)
        self.heights = self.heights * stretch
        return self._value(self.heights)
