"""Fitting all branch lengths and model parameters at once."""

import numpy as np

from phylogui.methods.likelihood.ascent import ascend
from phylogui.methods.likelihood.engine import Likelihood
from phylogui.methods.likelihood.gradient import gradient
from phylogui.methods.likelihood.layout import LONGEST_BRANCH
from phylogui.methods.topology import tree_ports

_SPEED_BOUND = 9.0
_MOST_ROUNDS = 10


class _Surface:
    """The log-likelihood over one vector: the roots of the lengths, each model's `x`, and the logs of the speeds.

    A length's root has about the same curvature whatever the length, which is what an optimiser needs.
    """

    def __init__(self, likelihood: Likelihood) -> None:
        self.likelihood, self.problem = likelihood, likelihood.problem
        self.ports = tree_ports(likelihood.engine.back)
        models, engine = self.problem.models, likelihood.engine
        self.cuts = np.cumsum([len(self.ports), *(len(model.x) for model in models)])
        lengths, sites = engine.length[self.ports], self.problem.site_counts
        self.start = np.concatenate([lengths**0.5, *(model.x for model in models), np.log(self.problem.speeds)])
        self.lower = self._vector(engine.shortest**0.5, [model.lower for model in models], -_SPEED_BOUND)
        self.upper = self._vector(LONGEST_BRANCH**0.5, [model.upper for model in models], _SPEED_BOUND)
        changes = sites * np.minimum(lengths.sum() * self.problem.speeds, 6) + 10
        by_model = [np.full(len(model.x), count / 12) for model, count in zip(models, changes, strict=True)]
        self.curvature = self._vector(2 * sites.sum() / (1 + 6 * lengths), by_model, changes / 2)

    def _vector(self, lengths: np.ndarray | float, models: list[np.ndarray], speeds: np.ndarray | float) -> np.ndarray:
        return np.concatenate([np.full(len(self.ports), lengths), *models, np.full(len(models), speeds)])

    def move_to(self, point: np.ndarray) -> None:
        roots, *xs, logs = np.split(point, self.cuts)
        engine, speeds = self.likelihood.engine, np.exp(logs)
        engine.length[self.ports] = engine.length[engine.back[self.ports]] = np.maximum(roots**2, engine.shortest)
        models = [model.with_x(x) for model, x in zip(self.problem.models, xs, strict=True)]
        self.likelihood.set_models(models, speeds / np.average(speeds, weights=self.problem.site_counts))

    def __call__(self, point: np.ndarray) -> tuple[float, np.ndarray]:
        self.move_to(point)
        found = gradient(self.likelihood, self.ports)
        shares = self.likelihood.problem.speeds * self.problem.site_counts / self.problem.sites
        by_root = 2 * point[: len(self.ports)] * found.lengths
        return found.value, np.concatenate([by_root, *found.models, found.speeds - shares * found.speeds.sum()])


def fit(likelihood: Likelihood, tolerance: float, hopeless_below: float = -np.inf) -> float:
    """Fit the loaded tree until less than about `tolerance` is left to gain, and return its log-likelihood."""
    value = -np.inf
    for _ in range(_MOST_ROUNDS):
        surface = _Surface(likelihood)
        point, value = ascend(surface, tolerance, hopeless_below, likelihood.progress)
        surface.move_to(point)
        if value < hopeless_below or likelihood.progress.stopping:
            break
        # A root near 0 has almost no slope, so only Newton's steps can free a collapsed branch.
        likelihood.fit_lengths(tolerance, rounds=1)
        before, value = value, likelihood.log_likelihood()
        if value - before < max(3 * tolerance, 0.01):
            break
    return value
