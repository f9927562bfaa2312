"""A wrong Hastings ratio is silent, so each move is tested alone: exact draws from a distribution must stay so."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import ks_2samp

from phylogui.data.alignment import Alignment
from phylogui.methods.bayes.clock import TimeTrees, dates_for
from phylogui.methods.bayes.priors import Priors, model_values
from phylogui.methods.bayes.sampler import Sampler, moves_of
from phylogui.methods.bayes.target import Target
from phylogui.methods.bayes.unrooted import UnrootedTrees
from phylogui.methods.dating.calibrations import Calibration
from phylogui.methods.likelihood.differences import split_keys
from phylogui.methods.likelihood.problem import Patterns, Problem
from phylogui.models.model import bind
from phylogui.models.sites import encode
from phylogui.models.spec import parse_model
from phylogui.runtime.progress import Progress
from tests.methods.bayes.prior_draws import ancestor_height, state_of, time_tree, unrooted_tree

FIVE = Alignment.from_rows(
    "abcde", ["AAAACCGGTTACGTAC", "AAAACCGGTTACGAGC", "AAAACCGGTCATGAAT", "AAAACCGATCATCTAT", "AAAACCGATTACCTGT"]
)
PRIORS = Priors("gamma:3,4", growth_mean=2.0, spread_mean=0.4, root_height_mean=0.3)
DRAWS = 700


def problem_of(alignment, *texts):
    sites = encode(alignment, "dna")
    return Problem.of([Patterns.of(sites)] * len(texts), [bind(parse_model(text), sites) for text in texts])


def target_of(problem, trees, prior_only):
    curvatures = tuple(np.zeros((len(model.x) + 1,) * 2) for model in problem.models)
    return Target(problem, trees, PRIORS, curvatures, prior_only)


def advanced(target, states, moves, rng, rounds=1):
    """The states after rounds in which only these moves are made."""
    sampler, steps = Sampler(target, Progress()), np.zeros(len(moves_of(target)))
    steps[moves], accepted, found = 0.8, 0, []
    for state in states:
        for _ in range(rounds):
            state, _, tally = sampler.advance(state, 1.0, steps, rng)
            accepted += tally[moves, 1].min()
        found.append(state)
    assert accepted > len(states) / 4, "the move must be made for its ratio to be tested"
    return found


def assert_alike(found, exact):
    for name in found[0]:
        one, other = (np.array([row[name] for row in rows]) for rows in (found, exact))
        assert ks_2samp(one, other).pvalue > 2e-4, f"{name}: mean {one.mean():.4f}, not {other.mean():.4f}"


def unrooted_measures(state):
    back, length = state.tree
    tips = 3 * np.arange(len(back) // 6 + 1)
    cherries = len(tips) - len(set(back[tips] // 3))
    inner = length[tips[-1] + 3 :][back[tips[-1] + 3 :] > tips[-1]]
    facts = {"total": length.sum(), "tip": length[0], "longest": length.max() / length.sum(), "inner": inner.sum()}
    return {**facts, "shortest": inner.min(), "cherries": cherries, "sisters": back[0] // 3 == back[3] // 3}


@pytest.mark.parametrize("move", range(6))
def test_each_unrooted_move_keeps_the_prior(move):
    rng, seven = np.random.default_rng(move), FIVE.take_rows([0, 1, 2, 3, 4, 0, 1])
    target = target_of(problem := problem_of(seven, "JC"), UnrootedTrees(PRIORS, 7, 16), prior_only=True)
    states = [state_of(unrooted_tree(7, 3, 4, rng), {}, problem, rng) for _ in range(4 * DRAWS)]
    found = advanced(target, states[:DRAWS], [move], rng, rounds=8 if move == 5 else 1)
    assert_alike(*(list(map(unrooted_measures, group)) for group in (found, states[DRAWS:])))


def clock_measures(state):
    heights, rates, process = (state.extras[name] for name in ("heights", "rates", "process"))
    inner, logs = np.sort(heights[heights > 0]), np.log(rates[1:])
    facts = {"root": inner[-1], "second": inner[-2] / inner[-1], "lowest": inner[0] / inner[-1]}
    facts |= {"pair": ancestor_height(state.tree, heights, (0, 1)) / inner[-1], "rate": logs[0], "all": logs.mean()}
    cherries = 5 - len(set(state.tree.back[3:18:3] // 3))
    return facts | {"scatter": logs.std() / process[2], "cherries": cherries, **dict(enumerate(process))}


def calibrated_draw(dates, rng):
    """By rejection: taxa 0 and 1 parted between 2 and 6 ago, and the root is at most 10 old."""
    while True:
        tree, extras = time_tree(5, PRIORS, rng)
        ages = rng.exponential(dates.age_mean, 200)
        share = ancestor_height(tree, extras["heights"], (0, 1)) / extras["heights"].max()
        if rng.random() < ((ages <= 10) & (ages * share >= 2) & (ages * share <= 6)).mean() * 6:  # under a tenth fit
            return tree, extras


@pytest.mark.parametrize(("move", "calibrated"), [*((move, False) for move in range(11)), (0, True), (3, True)])
def test_each_clock_move_keeps_the_prior(move, calibrated):
    rng, problem = np.random.default_rng(move), problem_of(FIVE, "JC")
    dates = dates_for([Calibration(("a", "b"), 2, 6), Calibration((), 0, 10)] * calibrated, FIVE.names)
    target = target_of(problem, TimeTrees(PRIORS, True, True, dates), prior_only=True)
    draws = (calibrated_draw(dates, rng) if calibrated else time_tree(5, PRIORS, rng) for _ in range(3 * DRAWS))
    states = [state_of(*draw, problem, rng) for draw in draws]
    found = advanced(target, states[:DRAWS], [move], rng, rounds=4 if move > 4 else 1)
    assert_alike(*(list(map(clock_measures, group)) for group in (found, states[DRAWS:])))


def test_model_moves_keep_the_priors_of_parameters_and_partition_rates():
    rng, problem = np.random.default_rng(1), problem_of(FIVE, "GTR+FO+I+G4", "K80")
    target = target_of(problem, UnrootedTrees(PRIORS, 5, 32), prior_only=True)

    def draw():
        rates, shares, others = rng.exponential(size=6), rng.exponential(size=4), rng.logistic(size=2)
        x = [
            *np.log(rates[:5] / rates[5]),
            *np.log(shares[1:] / shares[0]),
            others[0],
            np.log(rng.exponential() + 1e-3),
        ]
        models = (problem.models[0].with_x(x), problem.models[1].with_x(others[1:]))
        state = state_of(unrooted_tree(5, 3, 4, rng), {}, replace(problem, models=models), rng)
        return state._replace(speeds=2 * rng.dirichlet([1, 1]))

    def measures(state):
        values = model_values(state.models[0]) | model_values(state.models[1])
        return values | {"speed": state.speeds[0], "total": state.tree.length.sum()}

    states = [draw() for _ in range(1500)]
    assert_alike(
        *(list(map(measures, group)) for group in (advanced(target, states[:400], [5, 6], rng, 4), states[400:]))
    )


@pytest.fixture(scope="module")
def integrated():
    """Each pair's chance of being a cherry, from the 15 trees' likelihoods averaged over lengths from the prior."""
    rng, tips = np.random.default_rng(0), np.eye(4)[encode(FIVE, "dna").codes]
    kept = np.exp(-4 / 3 * rng.gamma(3, 1 / 4, 40_000) * rng.dirichlet(np.ones(7), 40_000).T)[..., None, None]

    def sent(partial, branch):
        return kept[branch] * partial + (1 - kept[branch]) * partial.mean(axis=-1, keepdims=True)

    ends, chances = (
        [sent(tip, branch) for branch, tip in enumerate(tips)],
        dict.fromkeys(combinations(range(5), 2), 0.0),
    )
    for one, other in combinations(chances, 2):
        if len(middle := set(range(5)) - {*one, *other}) == 1:
            partial = (
                sent(ends[one[0]] * ends[one[1]], 5) * sent(ends[other[0]] * ends[other[1]], 6) * ends[middle.pop()]
            )
            evidence = partial.mean(axis=2).prod(axis=1).mean()
            chances[one], chances[other] = chances[one] + evidence, chances[other] + evidence
    return np.array(list(chances.values())) * 2 / sum(chances.values())


@pytest.mark.parametrize("move", [2, 3, 4])
def test_each_topology_move_finds_the_integrated_posterior(integrated, move):
    rng, problem = np.random.default_rng(move), problem_of(FIVE, "JC")
    sampler = Sampler(target_of(problem, UnrootedTrees(PRIORS, 5, 16), prior_only=False), Progress())
    state, steps, found = state_of(unrooted_tree(5, 3, 4, rng), {}, problem, rng), np.array([0.4, 1, 0, 0, 0, 0]), []
    steps[move] = 1
    for _ in range(3000):
        state = sampler.advance(state, 1.0, steps, rng)[0]
        found.append([state.tree.back[3 * a] // 3 == state.tree.back[3 * b] // 3 for a, b in combinations(range(5), 2)])
    assert ((integrated > 0.1) & (integrated < 0.9)).sum() >= 3
    assert np.mean(found, axis=0) == pytest.approx(integrated, abs=0.035)
    assert len(set(split_keys(state.tree.back).tolist()) - {0}) == 7
