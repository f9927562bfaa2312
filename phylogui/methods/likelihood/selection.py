"""Choosing a substitution model: the candidates are fitted on one tree, each starting from a neighbour's fit.

The rate variation is chosen under the most general model, the matrix under that variation, and then the close rivals
of both are crossed.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from math import inf, log
from typing import NamedTuple

import numpy as np

from phylogui.methods.likelihood.engine import Likelihood
from phylogui.methods.likelihood.fit import fit
from phylogui.methods.likelihood.problem import Problem
from phylogui.methods.topology import Topology
from phylogui.models.model import Model, bind
from phylogui.models.sites import Sites
from phylogui.models.spec import ModelSpec
from phylogui.runtime.parallel import each
from phylogui.runtime.progress import Progress

_MOST_FREE_RATES = 10
_CLOSE, _HOPELESS = 12.0, 30.0
_RIVALS = 3
_SMALL_JOB_BYTES = 8 << 20  # below this, hopeless models cost nothing to list


class Fitted(NamedTuple):
    """A candidate, with the tree and the speed that it was fitted with."""

    model: Model
    tree: Topology
    speed: float
    log_likelihood: float
    parameters: int
    scores: dict[str, float]


def information_scores(log_likelihood: float, parameters: int, sites: float) -> dict[str, float]:
    """AICc's correction is undefined with no more sites than parameters; its divisor then stays at 1."""
    aic = 2 * parameters - 2 * log_likelihood
    return {
        "bic": parameters * log(sites) - 2 * log_likelihood,
        "aicc": aic + 2 * parameters * (parameters + 1) / max(sites - parameters - 1, 1),
        "aic": aic,
    }


def with_variation(matrix: ModelSpec, like: ModelSpec) -> ModelSpec:
    rates = {name: getattr(like, name) for name in ("ascertained", "invariant", "variation", "categories")}
    return replace(matrix, **rates)


def _nests(simple: ModelSpec, general: ModelSpec) -> bool:
    """Whether one nucleotide matrix is a special case of another, so that it cannot be more likely."""
    ours, theirs = simple.family.classes, general.family.classes
    alike = simple.frequency_rule == general.frequency_rule and "F84" not in (simple.base, general.base)
    return bool(ours) and alike and len(set(zip(ours, theirs, strict=True))) == len(set(theirs))


class Selection:
    """For a problem of one partition, whose model has been fitted on the tree.

    Lengths that are `held` stay so. Where all are, as for one of several partitions, the tree stretches as a whole.
    """

    def __init__(
        self,
        problem: Problem,
        sites: Sites,
        tree: Topology,
        held: np.ndarray,
        branches: int,
        criterion: str,
        progress: Progress,
        user_matrix: str = "",
    ) -> None:
        self.problem, self.sites, self.held, self.branches = problem, sites, held, branches
        self.criterion, self.progress, self.user_matrix = criterion, progress, user_matrix
        self.origin = Fitted(problem.models[0], tree, float(problem.speeds[0]), -inf, 0, {criterion: inf})
        self.fitted: dict[ModelSpec, Fitted] = {}
        self.expected = 1
        self._work = self._fit  # one object for all waves, so that a cluster gets the data once

    def score(self, fitted: Fitted) -> float:
        return fitted.scores[self.criterion]

    @property
    def best(self) -> Fitted:
        return min(self.fitted.values(), key=self.score, default=self.origin)

    def run(self, matrices: Sequence[ModelSpec], exhaustive: bool, free_rates: bool) -> list[Fitted]:
        """The candidates that were fitted, best first."""
        self.expected = len(matrices) * (8 if exhaustive else 1) + 14
        variations = self._vary_rates(with_variation(matrices[0], self.origin.model.spec), free_rates)
        if exhaustive:
            self._fit_all((with_variation(matrix, like.model.spec), like) for like in variations for matrix in matrices)
        elif variations:
            leaders = self._vary_matrix(matrices, self.best)
            close = [like for like in variations if self.score(like) < self.score(variations[0]) + 2 * _CLOSE]
            crossed = [(leader, like) for leader in leaders for like in close[: _RIVALS + 1]]
            self._fit_all((with_variation(one.model.spec, like.model.spec), like) for one, like in crossed)
        return sorted(self.fitted.values(), key=self.score)

    def _vary_rates(self, spec: ModelSpec, free_rates: bool) -> list[Fitted]:
        plain = replace(spec, invariant=False, variation="", categories=1)
        shapes = [replace(plain, variation="G", categories=4), plain]
        if not spec.ascertained:
            shapes += [replace(shape, invariant=True) for shape in shapes]
        free = [
            replace(plain, variation="R", categories=count) for count in range(2, _MOST_FREE_RATES + 1) if free_rates
        ]
        self._fit_all((shape, self.origin) for shape in (*shapes, *free[:2]))
        for fewer, last, more in zip(free, free[1:], free[2:], strict=False):
            if last not in self.fitted or self.score(self.fitted[last]) > self.score(self.fitted[fewer]):
                break
            self._fit_all([(more, self.fitted[last])])
        return sorted(self.fitted.values(), key=self.score)

    def _vary_matrix(self, matrices: Sequence[ModelSpec], like: Fitted) -> list[Fitted]:
        specs = [with_variation(matrix, like.model.spec) for matrix in matrices]
        specs.sort(key=lambda spec: -len(spec.family.parameters))
        for _, wave in groupby(specs, lambda spec: len(spec.family.parameters)):
            self._fit_all([(spec, like) for spec in wave if not self._is_hopeless(spec, specs)])
        ranked = sorted((self.fitted[spec] for spec in specs if spec in self.fitted), key=self.score)
        return [fitted for fitted in ranked[:_RIVALS] if self.score(fitted) < self.score(ranked[0]) + _CLOSE]

    def _is_hopeless(self, spec: ModelSpec, specs: Sequence[ModelSpec]) -> bool:
        above = [self.fitted[other] for other in specs if other in self.fitted and _nests(spec, other)]
        if not above or self.problem.engine_bytes() < _SMALL_JOB_BYTES:
            return False
        ceiling = min(fitted.log_likelihood for fitted in above)
        parameters = bind(spec, self.sites).parameter_count + self.branches
        least = information_scores(ceiling, parameters, self.problem.sites)[self.criterion]
        return least > self.score(self.best) + _HOPELESS

    def _fit_all(self, candidates: Iterable[tuple[ModelSpec, Fitted]]) -> None:
        new = {spec: start for spec, start in candidates if spec not in self.fitted}
        for spec, fitted in zip(new, each(self._work, new.items(), spread=self.progress), strict=True):
            if fitted:
                self.fitted[spec] = fitted
                status = f"Choosing a model, best so far {self.best.model.name}"
                self.progress.report(len(self.fitted) / max(self.expected, len(self.fitted) + 2), status)

    def _fit(self, candidate: tuple[ModelSpec, Fitted]) -> Fitted | None:
        """None after Stop, since half a fit would misjudge the model."""
        spec, start = candidate
        if self.progress.stopping:
            return None
        model = bind(spec, self.sites, self.user_matrix).started_from(start.model)
        likelihood = Likelihood(Problem(self.problem.patterns, (model,), np.array([start.speed])), self.progress)
        likelihood.load(start.tree, self.held)
        value = fit(likelihood, 0.03, free_scale=bool(self.held.all()))
        model, speed = likelihood.problem.models[0], float(likelihood.problem.speeds[0])
        parameters = model.parameter_count + self.branches
        scores = information_scores(value, parameters, self.problem.sites)
        return None if self.progress.stopping else Fitted(model, likelihood.tree, speed, value, parameters, scores)
