"""Moves on an unrooted tree, whose length has a Gamma prior and is shared among the branches by a flat Dirichlet."""

from math import exp, log, sqrt

from phylogui.methods.bayes.walk import (
    Walk,
    accepts,
    counted,
    draw_target,
    heated_value,
    next_focus,
    settle_regraft,
    shift,
)
from phylogui.methods.likelihood.edge import curve_at, fill_table
from phylogui.methods.likelihood.interchange import swap, swapped
from phylogui.methods.likelihood.layout import Engine
from phylogui.methods.likelihood.messages import fresh_sides, set_length
from phylogui.methods.likelihood.regraft import place_of, reattach, toward_focus
from phylogui.methods.parsimony.planes import Fitch
from phylogui.methods.topology import is_tip
from phylogui.runtime.chance import uniform
from phylogui.runtime.integers import wide
from phylogui.runtime.jit import inlined, kernel, step

NUDGE, STRETCH, INTERCHANGE, REGRAFT, CARRY = range(5)

Size = tuple[float, float, float]  # the tree's length T, and the prior as T^power × exp(−rate × T)


@inlined
def _prior_change(size: Size, growth: float) -> float:
    return size[1] * log((size[0] + growth) / size[0]) - size[2] * growth


@step
def _change_length(engine: Engine, walk: Walk, port: int, size: Size) -> tuple[float, float]:
    """Return the heated log-likelihood, and how much the tree grew."""
    near, far = fresh_sides(engine, port)
    fill_table(engine.memory, engine.parts, near, far)
    length, move = engine.length[port], NUDGE if uniform(walk.counter) < 0.7 else STRETCH
    value = walk.heat * curve_at(engine.memory, engine.parts, length)[0]
    if not walk.steps[move]:
        return value, 0.0
    # The root of a length is equally uncertain on all branches, so one step size suits them all.
    new = (sqrt(length) + shift(walk, move)) ** 2 if move == NUDGE else length * exp(shift(walk, move))
    jacobian = log(new / length) / (2 if move == NUDGE else 1)
    new_value = walk.heat * curve_at(engine.memory, engine.parts, new)[0]
    if not accepts(walk, move, new_value - value + jacobian + _prior_change(size, new - length)):
        return value, 0.0
    set_length(engine, port, new)
    return new_value, new - length


@step
def _interchange(engine: Engine, fitch: Fitch, walk: Walk, port: int, value: float) -> float:
    """Tried less on long branches. The move keeps the length, so the way back is as likely."""
    if uniform(walk.counter) > 0.02 + 1 / (1 + (walk.heat * engine.length[port] * engine.sites / 8) ** 2):
        return value
    (a, b), far = fresh_sides(engine, port)
    which = wide(uniform(walk.counter) < 0.5)
    fill_table(engine.memory, engine.parts, (far[which], b), (a, far[1 - which]))
    new_value = walk.heat * curve_at(engine.memory, engine.parts, engine.length[port])[0]
    if not accepts(walk, INTERCHANGE, new_value - value):
        return value
    swap(engine, port, which)
    swapped(fitch, engine.back, port)
    return new_value


@step
def _regraft(engine: Engine, fitch: Fitch, walk: Walk, port: int, value: float, size: Size) -> float:
    """Move the subtree `back[port]`, and return how much the tree grew.

    REGRAFT closes the old branch and cuts the new one at random. CARRY takes along the branch that faces the target.
    """
    move = REGRAFT if uniform(walk.counter) < 0.5 else CARRY
    target = draw_target(fitch, engine.back, port, walk)
    if target.port < 0 or not walk.steps[move]:
        return 0.0
    old = place_of(engine, port, target.port)
    pendant, to_left, to_right, whole = old[2]
    jacobian = 0.6 * (uniform(walk.counter) - 0.5) * (uniform(walk.counter) < 0.5)
    new_pendant = pendant * exp(jacobian)
    if move == REGRAFT:
        near, closed = whole * uniform(walk.counter), to_left + to_right
        far, jacobian = whole - near, jacobian + log(whole / closed)
    else:
        fresh_sides(engine, port)
        side = target.port
        for _ in range(target.distance):
            side = toward_focus(engine, side)[0]
        near, closed, far = (to_left, to_right, whole) if side == old[0] else (to_right, to_left, whole)
    beyond = wide(engine.back[target.port])
    if uniform(walk.counter) < 0.5:  # which port faces which end must not follow from the tree
        reattach(engine, port, (target.port, beyond, (new_pendant, far, near, closed)))
    else:
        reattach(engine, port, (beyond, target.port, (new_pendant, near, far, closed)))
    ratio = heated_value(engine, walk, port) - value + jacobian + _prior_change(size, new_pendant - pendant)
    accepted = counted(walk, move, settle_regraft(engine, fitch, port, old, target, ratio, walk))
    return new_pendant - pendant if accepted else 0.0


@kernel(allocates=False)
def walk_unrooted(engine: Engine, fitch: Fitch, walk: Walk, focus: int, visits: int, prior: tuple[float, float]) -> int:
    """Return the new focus. `prior` is the shape and the rate of the tree length's."""
    total = 0.0
    for port in range(len(engine.back)):
        total += engine.length[port] * (engine.back[port] > port)
    power = prior[0] - (len(engine.back) // 3 - 1)
    for _ in range(visits):
        value, growth = _change_length(engine, walk, focus, (total, power, prior[1]))
        total += growth
        if not is_tip(engine.back, focus):
            if walk.steps[INTERCHANGE] and not is_tip(engine.back, engine.back[focus]):
                value = _interchange(engine, fitch, walk, focus, value)
            total += _regraft(engine, fitch, walk, focus, value, (total, power, prior[1]))
        focus = next_focus(engine.back, focus)
    return focus
