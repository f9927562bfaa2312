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

    def __init__(self, likelihood: Likelihood, free_scale: bool) -> None:
        self.likelihood, self.problem, self.free_scale = likelihood, likelihood.problem, free_scale
        self.all_ports = tree_ports(likelihood.engine.back)
        self.is_free = ~likelihood.held[self.all_ports]
        self.ports = self.all_ports[self.is_free]
        models, engine = self.problem.models, likelihood.engine
        self.cuts = np.cumsum([len(self.ports), *(len(model.x) for model in models)])
        lengths, sites = engine.length[self.ports], self.problem.site_counts
        self.start = np.concatenate([lengths**0.5, *(model.x for model in models), np.log(self.problem.speeds)])
        self.lower = self._vector(engine.shortest**0.5, [model.lower for model in models], -_SPEED_BOUND)
        self.upper = self._vector(LONGEST_BRANCH**0.5, [model.upper for model in models], _SPEED_BOUND)
        changes = sites * np.minimum(engine.length[self.all_ports].sum() * self.problem.speeds, 6) + 10
        by_model = [np.full(len(model.x), count / 12) for model, count in zip(models, changes, strict=True)]
        self.curvature = self._vector(2 * sites.sum() / (1 + 6 * lengths), by_model, changes / 2)

    def _vector(self, lengths: np.ndarray | float, models: list[np.ndarray], speeds: np.ndarray | float) -> np.ndarray:
        return np.concatenate([np.full(len(self.ports), lengths), *models, np.full(len(models), speeds)])

    def move_to(self, point: np.ndarray) -> None:
        roots, *xs, logs = np.split(point, self.cuts)
        engine, speeds = self.likelihood.engine, np.exp(logs)
        engine.length[self.ports] = engine.length[engine.back[self.ports]] = np.maximum(roots**2, engine.shortest)
        if not self.free_scale:
            speeds /= np.average(speeds, weights=self.problem.site_counts)
        self.likelihood.set_models([model.with_x(x) for model, x in zip(self.problem.models, xs, strict=True)], speeds)

    def __call__(self, point: np.ndarray) -> tuple[float, np.ndarray]:
        self.move_to(point)
        found = gradient(self.likelihood, self.all_ports)
        by_root, by_speed = 2 * point[: len(self.ports)] * found.lengths[self.is_free], found.speeds
        if not self.free_scale:
            shares = self.likelihood.problem.speeds * self.problem.site_counts / self.problem.sites
            by_speed = by_speed - shares * by_speed.sum()
        return found.value, np.concatenate([by_root, *found.models, by_speed])


def fit(likelihood: Likelihood, tolerance: float, free_scale: bool = False) -> float:
    """Fit the loaded tree until less than about `tolerance` is left to gain, and return its log-likelihood.

    With `free_scale` the speeds need not average 1, so that a tree of held lengths can stretch as a whole.
    """
    for _ in range(_MOST_ROUNDS):
        if likelihood.progress.stopping:
            break
        surface = _Surface(likelihood, free_scale)
        point, value = ascend(surface, tolerance, likelihood.progress)
        surface.move_to(point)
        # A root near 0 has almost no slope, so only Newton's steps can free a collapsed branch.
        likelihood.fit_lengths(tolerance, rounds=1)
        if likelihood.log_likelihood() - value < max(3 * tolerance, 0.01):
            break
    return likelihood.log_likelihood()
