"""Least squares under linear constraints, for unknowns that are linked as a tree.

An interior-point method needs about twenty steps whatever the size, and each step solves its equations in two passes
over the tree, so the time is linear.
"""

from typing import NamedTuple

import numpy as np

from phylogui.runtime.jit import kernel
from phylogui.runtime.progress import Progress

GROUND = -1

_MOST_STEPS = 100
_GAP = 1e-11
_TO_BOUNDARY = 0.995


class Rows(NamedTuple):
    """Each row is `x[plus] − x[minus] + shared · z + constant`, of unknowns `x` at the nodes and two more, `z`.

    `x[GROUND]` is 0. Where a row has two nodes, `minus` is the parent of `plus`, and comes before it.
    """

    plus: np.ndarray
    minus: np.ndarray
    shared: np.ndarray
    constant: np.ndarray


def joined(*parts: Rows) -> Rows:
    return Rows(*map(np.concatenate, zip(*parts, strict=True)))


def minimize(
    squared: Rows, weights: np.ndarray, positive: Rows, node_count: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """The `x` (with the ground last) and `z` that make the weighted squares least, and no `positive` row negative.

    This is Mehrotra's predictor and corrector. The rows' values and the weights should be about 1.
    """
    rows, count = joined(squared, positive), len(weights)
    x, z = np.zeros(node_count + 1), np.zeros(2)
    slack, force = np.ones(len(positive.plus)), np.ones(len(positive.plus))
    values, unmet = rows.constant.copy(), 1.0
    for _ in range(_MOST_STEPS):
        if (gap := float(slack @ force) / len(slack)) < _GAP and unmet < _GAP:
            break
        progress.check()
        stiffness = force / slack
        system = _factored(rows, np.concatenate([weights, stiffness]), node_count)
        shortfall = values[count:] - slack
        pull = np.concatenate([-weights * values[:count], -stiffness * shortfall])
        by_slack = _solved(rows, system, pull)[2][count:] + shortfall
        by_force = -force - stiffness * by_slack
        reach = _reach(slack, by_slack, force, by_force)
        reached = float((slack + reach * by_slack) @ (force + reach * by_force)) / len(slack)
        centring = (gap * min(reached / gap, 1) ** 3 - reach * by_slack * by_force) / slack
        pull[count:] += centring
        by_x, by_z, by_value = _solved(rows, system, pull)
        by_slack = by_value[count:] + shortfall
        by_force = centring - force - stiffness * by_slack
        reach = _TO_BOUNDARY * _reach(slack, by_slack, force, by_force)
        for value, change in (x, by_x), (z, by_z), (values, by_value), (slack, by_slack), (force, by_force):
            value += reach * change
        unmet *= 1 - reach
    return x, z


class _System(NamedTuple):
    """The normal equations, eliminated from the tips up.

    When `z[k]` grows by 1, the best `x` moves by `follow[k]` and the rows by `effect[k]`; `inverse` is for `z` then.
    """

    parent: np.ndarray
    passed: np.ndarray
    give: np.ndarray
    follow: np.ndarray
    effect: np.ndarray
    inverse: np.ndarray


@kernel()
def _reach(slack: np.ndarray, by_slack: np.ndarray, force: np.ndarray, by_force: np.ndarray) -> float:
    """The share of a step that keeps all values positive."""
    worst = 1.0
    for row in range(len(slack)):
        worst = max(worst, -by_slack[row] / slack[row], -by_force[row] / force[row])
    return 1 / worst


@kernel()
def _factored(rows: Rows, weights: np.ndarray, node_count: int) -> _System:
    """Springs in series and in parallel: nothing is subtracted, so very unequal weights lose no precision."""
    parent, link, anchor = np.full(node_count, GROUND), np.zeros(node_count), np.zeros(node_count + 1)
    for row, weight in enumerate(weights):
        plus, minus = rows.plus[row], rows.minus[row]
        if plus == GROUND or minus == GROUND:
            anchor[max(plus, minus)] += weight
        else:
            parent[plus] = minus
            link[plus] += weight
    passed, give = np.empty(node_count), np.empty(node_count)
    for node in range(node_count - 1, -1, -1):
        give[node] = 1 / (anchor[node] + link[node])
        passed[node] = link[node] * give[node]
        anchor[parent[node]] += anchor[node] * passed[node]
    follow, effect = np.zeros((2, node_count + 1)), np.empty((2, len(weights)))
    system = _System(parent, passed, give, follow, effect, np.empty((2, 2)))
    for k in range(2):
        for row, weight in enumerate(weights):
            effect[k, row] = -weight * rows.shared[row, k]
        _settle(rows, system, effect[k], follow[k])
        for row in range(len(weights)):
            effect[k, row] = rows.shared[row, k] + follow[k, rows.plus[row]] - follow[k, rows.minus[row]]
    first = mixed = second = 0.0
    for row, weight in enumerate(weights):
        first += weight * effect[0, row] ** 2
        mixed += weight * effect[0, row] * effect[1, row]
        second += weight * effect[1, row] ** 2
    determinant = first * second * (1 + 1e-14) - mixed**2
    system.inverse[0, 0], system.inverse[1, 1] = second / determinant, first / determinant
    system.inverse[0, 1] = system.inverse[1, 0] = -mixed / determinant
    return system


@kernel(allocates=False)
def _settle(rows: Rows, system: _System, pull: np.ndarray, x: np.ndarray) -> None:
    """Fill `x`, which starts at 0, with where the nodes go under a pull on each row."""
    for row in range(len(pull)):
        x[rows.plus[row]] += pull[row]
        x[rows.minus[row]] -= pull[row]
    for node in range(len(x) - 2, -1, -1):
        x[system.parent[node]] += x[node] * system.passed[node]
    x[GROUND] = 0
    for node in range(len(x) - 1):
        x[node] = x[node] * system.give[node] + x[system.parent[node]] * system.passed[node]


@kernel()
def _solved(rows: Rows, system: _System, pull: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The changes of `x`, of `z` and of the rows' values."""
    x, z, values = np.zeros(len(system.parent) + 1), np.zeros(2), np.empty(len(pull))
    _settle(rows, system, pull, x)
    first = second = 0.0
    for row in range(len(pull)):
        first += system.effect[0, row] * pull[row]
        second += system.effect[1, row] * pull[row]
    for k in range(2):
        z[k] = system.inverse[k, 0] * first + system.inverse[k, 1] * second
        for node in range(len(x)):
            x[node] += z[k] * system.follow[k, node]
    for row in range(len(pull)):
        values[row] = x[rows.plus[row]] - x[rows.minus[row]] + rows.shared[row, 0] * z[0] + rows.shared[row, 1] * z[1]
    return x, z, values
