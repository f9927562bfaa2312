"""Sankoff's algorithm on cached rows, with the two operations that searches know from Fitch's.

For each column and state, a row holds what its subtree costs when it hangs from a node in that state, less the
cheapest such cost. Costs are whole numbers, which floats hold exactly. They obey the triangle inequality, so a node
with two branches costs nothing.
"""

from typing import NamedTuple

import numpy as np

from phylogui.runtime.jit import inlined
from phylogui.runtime.simd import LANES, Pointer, at, filled, load, minimum, store, total


class Sankoff(NamedTuple):
    """Like `Fitch`, with `LANES` columns in a group. Each column has a weight, and each group a matrix of `costs`."""

    sets: np.ndarray
    weights: np.ndarray
    steps: np.ndarray
    valid: np.ndarray
    stack: np.ndarray
    costs: np.ndarray


@inlined
def _row(sankoff: Sankoff, index: int, group: int, states: int) -> Pointer:
    return at(sankoff.sets, (index * sankoff.sets.shape[1] + group) * states * LANES)


@inlined
def _join(sankoff: Sankoff, out: int, left: int, right: int, states: int) -> int:
    steps = 0.0
    for group in range(len(sankoff.weights)):
        one, other = _row(sankoff, left, group, states), _row(sankoff, right, group, states)
        joined, costs = _row(sankoff, out, group, states), at(sankoff.costs, group * states * states)
        least = filled(one, np.inf)
        for state in range(states):
            least = minimum(least, load(one, state * LANES) + load(other, state * LANES))
        for above in range(states):
            best = filled(one, np.inf)
            for state in range(states):
                below = load(one, state * LANES) + load(other, state * LANES)
                best = minimum(best, below + costs[above * states + state])
            store(joined, above * LANES, best - least)
        steps += total(least * load(sankoff.weights, group * LANES))
    return int(steps)


def join(sankoff: Sankoff, out: int, left: int, right: int) -> int:
    states = sankoff.sets.shape[2]
    return _join(sankoff, out, left, right, 4) if states == 4 else _join(sankoff, out, left, right, states)


def insertion_cost(sankoff: Sankoff, left: int, right: int, subtree: int, limit: int) -> int:
    steps, states = 0.0, sankoff.sets.shape[2]
    for group in range(len(sankoff.weights)):
        one, other = _row(sankoff, left, group, states), _row(sankoff, right, group, states)
        added = _row(sankoff, subtree, group, states)
        before = after = filled(one, np.inf)
        for state in range(states):
            both = load(one, state * LANES) + load(other, state * LANES)
            before, after = minimum(before, both), minimum(after, both + load(added, state * LANES))
        steps += total((after - before) * load(sankoff.weights, group * LANES))
        if steps > limit:
            break
    return int(steps)
