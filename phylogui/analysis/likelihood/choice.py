"""Choosing the model of each partition, as an analysis of its own and as a step of the others."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from phylogui.analysis.given_trees import given_tree
from phylogui.analysis.likelihood.placement import Placement, Twins
from phylogui.analysis.likelihood.report import Row, branch_count, fitted_result
from phylogui.analysis.likelihood.settings import ModelChoice
from phylogui.analysis.likelihood.setup import Setup
from phylogui.analysis.result import Result
from phylogui.data.alignment import Alignment
from phylogui.data.tree_edits import balanced
from phylogui.methods.likelihood.crew import Crew
from phylogui.methods.likelihood.engine import Likelihood
from phylogui.methods.likelihood.fit import fit
from phylogui.methods.likelihood.problem import Problem
from phylogui.methods.likelihood.search import EFFORTS, search
from phylogui.methods.likelihood.selection import Fitted, Selection
from phylogui.methods.topology import Topology, to_tree
from phylogui.runtime.errors import Stopped
from phylogui.runtime.progress import Progress

FINAL_TOLERANCE = 0.001


class Fit(NamedTuple):
    """A problem with its models fitted to a tree, and the table of the choice that led to them."""

    problem: Problem
    tree: Topology
    table: tuple[Row, ...] = ()


def refitted(start: Fit, held: np.ndarray | bool, progress: Progress, tolerance: float = FINAL_TOLERANCE) -> Fit:
    likelihood = Likelihood(start.problem, progress)
    likelihood.load(start.tree, held)
    likelihood.fit_lengths(1, rounds=3)
    fit(likelihood, tolerance)
    return Fit(likelihood.problem, likelihood.tree, start.table)


def with_twins(reduced: Fit, setup: Setup, twins: Twins, progress: Progress) -> Fit:
    """+ASC leaves a tree's scale nearly free, so there even the twins' shortest branches move it."""
    if not twins.count:
        return reduced
    problem = replace(reduced.problem, patterns=setup.problem().patterns)
    whole = Fit(problem, twins.restored(reduced.tree, problem.shortest), reduced.table)
    return refitted(whole, False, progress) if any(model.spec.ascertained for model in problem.models) else whole


def first_fit(problem: Problem, effort: str, seed: int, progress: Progress) -> Fit:
    """On a tree that is good enough to compare models on."""
    crew = Crew(problem, progress)
    tree = search(crew, EFFORTS[effort], seed, lambda best: None, None).tree
    return Fit(crew.problem, tree)


def with_chosen_models(
    setup: Setup, start: Fit, held: np.ndarray | bool, branches: int, progress: Progress, free_rates: bool = True
) -> Fit:
    """Each of several partitions is judged on the common tree, stretched by its own rate."""
    settings, problem, tree = setup.settings, start.problem, start.tree
    models, speeds, alone = list(problem.models), problem.speeds.copy(), len(setup.parts) == 1
    held = np.full(len(tree.back), held if alone else True)
    exhaustive = isinstance(settings, ModelChoice) and settings.exhaustive
    table: list[Row] = []
    for place, part in enumerate(setup.parts):
        if not part.request.matrices:
            continue
        own = Problem((problem.patterns[place],), (models[place],), speeds[[place]])
        share = progress.part(place / len(models), (place + 1) / len(models))
        selection = Selection(
            own, part.sites, tree, held, branches if alone else 1, settings.criterion, share, settings.rate_matrix
        )
        ranked = selection.run(part.request.matrices, exhaustive, free_rates)
        models[place], tree, speeds[place] = selection.best[:3]
        table += _rows(part.name, ranked, settings.criterion)
        where = "" if alone else f" for '{part.name}'"
        progress.log(f"Of {len(ranked):,} models, {models[place].name} fits best{where}.")
    mean = np.average(speeds, weights=problem.site_counts)
    stretched = Topology(tree.back, tree.length * mean)
    return Fit(replace(problem, models=tuple(models), speeds=speeds / mean), stretched, tuple(table))


def _rows(partition: str, ranked: Sequence[Fitted], criterion: str) -> Iterator[Row]:
    deltas = np.array([fitted.scores[criterion] - ranked[0].scores[criterion] for fitted in ranked])
    weights = np.exp(-deltas / 2) / np.exp(-deltas / 2).sum()
    for fitted, delta, weight in zip(ranked, deltas.tolist(), weights.tolist(), strict=True):
        facts = {"log_likelihood": fitted.log_likelihood, "parameters": fitted.parameters, **fitted.scores}
        yield {"partition": partition, "model": fitted.model.name, **facts, "delta": delta, "weight": weight}


def choose_model(settings: ModelChoice, alignment: Alignment, progress: Progress) -> Result:
    setup, names = Setup(settings, alignment, progress), alignment.names
    placement = Placement(given_tree(settings.tree, names, "The tree"), names) if settings.tree.strip() else None
    twins = Twins(names, [part.sites for part in setup.parts], set_aside=not placement)
    problem, held = setup.problem(twins.rows), placement.held if placement else False
    if placement:
        start = refitted(Fit(problem, placement.topology(problem.shortest)), held, progress, 0.1)
    else:
        start = first_fit(problem, "quick", settings.seed or 0, progress.part(0, 0.15))
    branches = branch_count(placement.tree) if placement else 2 * len(names) - 3
    chosen = with_chosen_models(setup, start, held, branches, progress.part(0.15, 0.97))
    if progress.stopping and not chosen.table:
        raise Stopped
    stopped = progress.stopping
    whole, topology, table = with_twins(refitted(chosen, held, progress), setup, twins, progress)
    shown = placement.with_lengths(topology) if placement else balanced(to_tree(topology.back, names, topology.length))
    result = fitted_result("Model selection", setup, whole, topology, shown, table)
    return replace(result, values={"best": result.values["model"], **result.values}, stopped_early=stopped)
