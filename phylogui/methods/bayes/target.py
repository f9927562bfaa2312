"""The distribution that the chains sample, with a guess at its shape for their proposals."""

from dataclasses import dataclass, replace

import numpy as np

from phylogui.methods.bayes.priors import Priors
from phylogui.methods.bayes.state import Trees
from phylogui.methods.likelihood.engine import Likelihood
from phylogui.methods.likelihood.gradient import gradient
from phylogui.methods.likelihood.problem import Patterns, Problem
from phylogui.methods.topology import Topology, tree_ports
from phylogui.runtime.progress import Progress

_DIFFERENCE = 0.02
_PRIOR_CURVATURE = 0.5


@dataclass(frozen=True, eq=False)
class Target:
    """`problem` has the taxa alone. A partition's `curvatures` are for its model's `x` and then its log speed."""

    problem: Problem
    trees: Trees
    priors: Priors
    curvatures: tuple[np.ndarray, ...]
    prior_only: bool = False

    def engine_problem(self) -> Problem:
        """With a tip that says nothing to hold a root. Without data, one pattern that says nothing is enough."""
        patterns = self.problem.patterns
        if self.prior_only:
            patterns = tuple(_blank(part) for part in patterns)
        if self.trees.rooted:
            patterns = tuple(part.with_unknown_row(0) for part in patterns)
        return replace(self.problem, patterns=patterns)

    def proposal_factors(self, heat: float) -> list[np.ndarray]:
        """For each partition, the matrix that turns independent normal draws into a step of about the right shape."""
        factors = []
        for curvature in self.curvatures:
            values, vectors = np.linalg.eigh(curvature)
            factors.append(vectors / np.sqrt((heat * np.maximum(values, 0) + _PRIOR_CURVATURE) * len(values)))
        return factors


def _blank(patterns: Patterns) -> Patterns:
    codes = np.full_like(patterns.codes[:, :1], patterns.allowed.shape[1])
    return replace(patterns, codes=codes, weights=patterns.weights.sum(keepdims=True))


def curvatures_at(problem: Problem, tree: Topology, progress: Progress) -> tuple[np.ndarray, ...]:
    """By differences of the gradient. Given the tree the partitions are independent, so all move at once."""
    likelihood, ports = Likelihood(problem, progress), tree_ports(tree.back)
    likelihood.load(tree)
    sizes = [len(model.x) + 1 for model in problem.models]

    def slopes(shifts: list[np.ndarray]) -> list[np.ndarray]:
        progress.check()
        models = [model.with_x(model.x + shift[:-1]) for model, shift in zip(problem.models, shifts, strict=True)]
        likelihood.set_models(models, problem.speeds * np.exp([shift[-1] for shift in shifts]))
        found = gradient(likelihood, ports)
        return list(map(np.append, found.models, found.speeds))

    base = slopes([np.zeros(size) for size in sizes])
    moved = [slopes([_DIFFERENCE * (np.arange(size) == place) for size in sizes]) for place in range(max(sizes))]
    tables = [np.array([base[part] - row[part] for row in moved[:size]]) for part, size in enumerate(sizes)]
    return tuple((table + table.T) / (2 * _DIFFERENCE) for table in tables)
