"""Fitch's algorithm on cached sets, and the list of places to which a subtree can move."""

import numpy as np

from phylogui.methods.parsimony.planes import LONGEST_WALK, Fitch
from phylogui.methods.topology import (
    children,
    invalidate_beyond,
    is_tip,
    prune,
    regraft,
    siblings,
    stale_subtrees,
)
from phylogui.runtime.integers import wide
from phylogui.runtime.jit import inlined, kernel, step
from phylogui.runtime.simd import WORDS, Pointer, Vector, at, bit_count, filled, load, store, without

UNLIMITED = 1 << 60


@inlined
def row(fitch: Fitch, index: int) -> Pointer:
    return at(fitch.sets, index * fitch.sets.shape[1] * fitch.sets.shape[2] * WORDS)


@inlined
def _disjoint(left: Pointer, right: Pointer, start: int, states: int) -> Vector:
    empty = filled(left, -1)
    for state in range(states):
        place = start + state * WORDS
        empty = without(empty, load(left, place) & load(right, place))
    return empty


@inlined
def _parent_set(left: Pointer, right: Pointer, place: int, disjoint: Vector) -> Vector:
    one, other = load(left, place), load(right, place)
    return one & other | disjoint & (one | other)


@inlined
def _join(out: Pointer, left: Pointer, right: Pointer, weights: np.ndarray, states: int) -> int:
    steps = 0
    for group in range(len(weights)):
        start = group * states * WORDS
        disjoint = _disjoint(left, right, start, states)
        for state in range(states):
            store(out, start + state * WORDS, _parent_set(left, right, start + state * WORDS, disjoint))
        steps += weights[group] * bit_count(disjoint)
    return steps


@inlined
def join(fitch: Fitch, out: int, left: int, right: int) -> int:
    """Fill a row from two others, and return the steps that joining them takes."""
    rows, states = (row(fitch, out), row(fitch, left), row(fitch, right)), fitch.sets.shape[2]
    return _join(*rows, fitch.weights, 4) if states == 4 else _join(*rows, fitch.weights, states)


@inlined
def _insertion(left: Pointer, right: Pointer, subtree: Pointer, weights: np.ndarray, limit: int, states: int) -> int:
    steps = 0
    for group in range(len(weights)):
        start = group * states * WORDS
        disjoint, missed = _disjoint(left, right, start, states), filled(left, -1)
        for state in range(states):
            place = start + state * WORDS
            missed = without(missed, _parent_set(left, right, place, disjoint) & load(subtree, place))
        steps += weights[group] * bit_count(missed)
        if steps > limit:
            break
    return steps


@inlined
def insertion_cost(fitch: Fitch, left: int, right: int, subtree: int, limit: int) -> int:
    """The steps added by putting a subtree between two others. Past `limit`, only that it is more."""
    rows, states = (row(fitch, left), row(fitch, right), row(fitch, subtree)), fitch.sets.shape[2]
    return (
        _insertion(*rows, fitch.weights, limit, 4) if states == 4 else _insertion(*rows, fitch.weights, limit, states)
    )


@step
def _recompute(fitch: Fitch, back: np.ndarray, port: int) -> None:
    for place in range(stale_subtrees(back, fitch.valid, port, fitch.stack) - 1, -1, -1):
        stale = fitch.stack[place]
        left, right = children(back, stale)
        fitch.steps[stale] = fitch.steps[left] + fitch.steps[right] + join(fitch, stale, left, right)
        fitch.valid[stale] = True


@inlined
def refresh(fitch: Fitch, back: np.ndarray, port: int) -> None:
    if not fitch.valid[port]:
        _recompute(fitch, back, wide(port))


@step
def relinked(fitch: Fitch, back: np.ndarray, port: int) -> None:
    """Call this for each branch that a move has made."""
    invalidate_beyond(back, fitch.valid, port, fitch.stack)
    invalidate_beyond(back, fitch.valid, wide(back[port]), fitch.stack)


@step
def moved(fitch: Fitch, back: np.ndarray, port: int, old_neighbour: int) -> None:
    """Call this after the node of `port` was pruned from beside `old_neighbour` and regrafted."""
    left, right = siblings(port)
    for changed in port, left, right, old_neighbour:
        relinked(fitch, back, changed)


@kernel(allocates=False)
def tree_length(fitch: Fitch, back: np.ndarray) -> int:
    top = back[0]
    refresh(fitch, back, top)
    return fitch.steps[top] + join(fitch, len(back), 0, top)


@step
def current_cost(fitch: Fitch, back: np.ndarray, port: int) -> int:
    """The steps that the subtree `back[port]` adds where it now is."""
    left, right = children(back, port)
    for subtree in left, right, wide(back[port]):
        refresh(fitch, back, subtree)
    return insertion_cost(fitch, left, right, back[port], UNLIMITED)


@step
def regraft_targets(fitch: Fitch, back: np.ndarray, port: int, radius: int, limit: int, found: np.ndarray) -> int:
    """List the other branches within `radius` where the subtree `back[port]` would add at most `limit` steps.

    Call `current_cost` first. Each row of `found` gets a target, its cost and its distance; the far end serves as the
    stack. A walk keeps the rest of the tree, less the subtree, in one spare row for each distance.
    """
    spare, count = len(back), 0
    left, right = children(back, port)
    for start, behind in (left, right), (right, left):
        top = _push_children(back, start, 1, found, len(found))
        while top < len(found):
            target, sibling, distance = found[top, 0], found[top, 1], found[top, 2]
            top += 1
            refresh(fitch, back, target)
            refresh(fitch, back, sibling)
            join(fitch, spare + distance, sibling, behind if distance == 1 else spare + distance - 1)
            cost = insertion_cost(fitch, target, spare + distance, back[port], limit)
            if cost <= limit:
                found[count, 0], found[count, 1], found[count, 2] = target, cost, distance
                count += 1
            if distance < min(radius, LONGEST_WALK):
                top = _push_children(back, target, distance + 1, found, top)
    return count


@inlined
def _push_children(back: np.ndarray, port: int, distance: int, stack: np.ndarray, top: int) -> int:
    if is_tip(back, port):
        return top
    left, right = children(back, port)
    stack[top - 1, 0], stack[top - 1, 1], stack[top - 1, 2] = left, right, distance
    stack[top - 2, 0], stack[top - 2, 1], stack[top - 2, 2] = right, left, distance
    return top - 2


def target_rows(back: np.ndarray) -> np.ndarray:
    """Room for the list of `regraft_targets`."""
    return np.empty((len(back), 3), np.int64)


@kernel(allocates=False)
def spr_round(fitch: Fitch, back: np.ndarray, ports: np.ndarray, radius: int, found: np.ndarray) -> int:
    """Move the subtree that each of these inner ports carries to its best place, and return the steps saved."""
    saved = 0
    for port in ports:
        here = current_cost(fitch, back, port)
        best, least = -1, here
        for place in range(regraft_targets(fitch, back, port, radius, here - 1, found) if here else 0):
            if found[place, 1] < least:
                best, least = found[place, 0], found[place, 1]
        if best >= 0:
            neighbour = children(back, port)[0]
            prune(back, port)
            regraft(back, port, best)
            moved(fitch, back, port, neighbour)
            saved += here - least
    return saved
