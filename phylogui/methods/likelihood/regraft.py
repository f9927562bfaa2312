"""Subtree pruning and regrafting. A place is tried in the spare messages, so the tree changes only for the best one.

`port` belongs to the node that moves, and `back[port]` is the subtree that it carries. The messages face that node.
"""

from math import sqrt

import numpy as np

from phylogui.methods.likelihood.edge import best_length, fill_table, fit_branch
from phylogui.methods.likelihood.layout import LONGEST_PATH, Engine
from phylogui.methods.likelihood.messages import ONES, changed, link, propagate, side_of
from phylogui.methods.topology import children, siblings
from phylogui.runtime.integers import wide
from phylogui.runtime.jit import inlined, step

Lengths = tuple[float, float, float]  # to the moved subtree, towards where it came from, and to the target
# The two ends of a branch, for the node's first and second sibling port. Then the lengths to the moved subtree and to
# those ends, and that of the branch which the node leaves behind.
Place = tuple[int, int, tuple[float, float, float, float]]


@inlined
def toward_focus(engine: Engine, port: int) -> tuple[int, int]:
    """The next larger subtree on the way to the moving node, and the other subtree in it."""
    one, other = siblings(wide(engine.back[port]))
    return (one, wide(engine.back[other])) if engine.valid[one] else (other, wide(engine.back[one]))


@step
def walk_to(engine: Engine, port: int, target: int, distance: int, walked: np.ndarray) -> tuple[int, int]:
    """The side that faces `target` once the subtree is gone.

    Spare message d is what arrives at the subtree `walked[0, d]`; those from the last walk are used again.
    """
    spare, path = len(engine.back) // 3, walked[1]
    path[distance] = target
    for depth in range(distance, 0, -1):
        path[depth - 1] = toward_focus(engine, path[depth])[0]
    for depth in range(distance):
        if walked[0, depth] == path[depth]:
            continue
        if depth:
            side = spare + depth - 1, toward_focus(engine, path[depth])[1] // 3
        else:
            left, right = children(engine.back, port)
            side = (left + right - path[0]) // 3, ONES + 0 * port
        propagate(engine.memory, engine.parts, spare + depth, side, engine.length[path[depth]])
        walked[0, depth] = path[depth]
    return spare + distance - 1, toward_focus(engine, target)[1] // 3


@step
def try_target(
    engine: Engine, port: int, target: int, behind: tuple[int, int], current: float, margin: float
) -> tuple[float, Lengths]:
    """Fit the three lengths of an insertion in turn, and give up when it is too far below the `current` value."""
    memory, parts, spare = engine.memory, engine.parts, len(engine.back) // 3 + LONGEST_PATH
    subtree, below = side_of(engine.back, wide(engine.back[port])), side_of(engine.back, target)
    pendant, upper = engine.length[port], max(engine.length[target] / 2, engine.shortest)
    lower, room = upper, margin * (1 + sqrt(engine.length[target] * engine.sites))
    propagate(memory, parts, spare + 1, behind, upper)
    propagate(memory, parts, spare + 2, below, lower)
    fill_table(memory, parts, (spare + 1, spare + 2), subtree)
    pendant, value, _ = best_length(engine, pendant, 0.1)
    if value >= current - room - margin:
        propagate(memory, parts, spare, subtree, pendant)
        fill_table(memory, parts, (spare, spare + 2), behind)
        upper, value, _ = best_length(engine, upper, 0.05)
        if value >= current - room / 2 - margin:
            propagate(memory, parts, spare + 1, behind, upper)
            fill_table(memory, parts, (spare, spare + 1), below)
            lower, value, _ = best_length(engine, lower, 0.05)
    return value, (pendant, upper, lower)


@step
def place_of(engine: Engine, port: int, target: int) -> Place:
    """Where the node is now, for `reattach` to bring it back from `target`."""
    (left, right), length = children(engine.back, port), engine.length
    return left, right, (length[port], length[left], length[right], length[target])


@step
def reattach(engine: Engine, port: int, place: Place) -> None:
    one, other, lengths = place
    (first, second), (left, right) = siblings(port), children(engine.back, port)
    link(engine, left, right, lengths[3])
    link(engine, port, engine.back[port], lengths[0])
    link(engine, first, one, lengths[1])
    link(engine, second, other, lengths[2])
    for branch in left, port, first, second:
        changed(engine, branch)


@step
def move_if_better(engine: Engine, port: int, target: int, lengths: Lengths, wanted: float) -> bool:
    """Make the move, fit the four branches that it makes, and take it back unless it reaches the `wanted` value."""
    old, (first, second), value = place_of(engine, port, target), siblings(port), 0.0
    closed = old[2][1] + old[2][2]
    reattach(engine, port, (target, wide(engine.back[target]), (lengths[0], lengths[2], lengths[1], closed)))
    for branch in port, second, first, old[0]:
        value = fit_branch(engine, branch, 0.01)[0]
    if not value > wanted:
        reattach(engine, port, old)
    return value > wanted
