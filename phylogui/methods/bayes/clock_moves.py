"""Moves on a time tree. A branch's length is its rate times the difference in height of its ends."""

from math import exp, inf, log

from phylogui.methods.bayes.clock_prior import Clock, find_ancestors, heights_prior, log_rate_prior, parent_of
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
from phylogui.methods.likelihood.layout import Engine
from phylogui.methods.likelihood.messages import set_length
from phylogui.methods.likelihood.regraft import place_of, reattach
from phylogui.methods.parsimony.planes import Fitch
from phylogui.methods.topology import children, is_tip
from phylogui.runtime.chance import uniform
from phylogui.runtime.integers import wide
from phylogui.runtime.jit import inlined, kernel, step

HEIGHT, RATE, TRADE, REGRAFT, LEVEL = range(5)
_ROOT_REACH = 0.2  # a new root lies about this share above the node below it


@inlined
def _span(engine: Engine, clock: Clock, node: int) -> float:
    """The time on the branch above a node. The root's leads to the tip that says nothing, and any will do."""
    parent = parent_of(engine.back, node)
    return clock.heights[parent] - clock.heights[node] if parent else 1.0


@inlined
def _family(engine: Engine, node: int) -> tuple[int, int, int]:
    left, right = children(engine.back, 3 * node)
    return node, left // 3, right // 3


@step
def _update_lengths(engine: Engine, clock: Clock, nodes: tuple[int, int, int]) -> None:
    for node in nodes:
        set_length(engine, 3 * node, clock.rates[node] * _span(engine, clock, node))


@step
def _change_height(engine: Engine, walk: Walk, clock: Clock, node: int, move: int) -> None:
    """HEIGHT changes three lengths. TRADE changes their rates instead, and so needs no likelihood."""
    family, parent, old = _family(engine, node), parent_of(engine.back, node), clock.heights[node]
    floor = max(clock.heights[family[1]], clock.heights[family[2]])
    stretch = shift(walk, move) * exp(-3 * uniform(walk.counter))  # some nodes are known far better than others
    new = floor + (old - floor) * exp(stretch)
    if not floor < new < (clock.heights[parent] if parent else inf):
        counted(walk, move, False)
        return
    only = node if parent else -1
    spans = _span(engine, clock, family[0]), _span(engine, clock, family[1]), _span(engine, clock, family[2])
    ratio = stretch - heights_prior(clock, engine.back, only)
    ratio -= heated_value(engine, walk, 3 * node) if move == HEIGHT else 0.0
    clock.heights[node] = new
    ratio += heights_prior(clock, engine.back, only)
    if move == HEIGHT:
        _update_lengths(engine, clock, family)
        ratio += heated_value(engine, walk, 3 * node)
    for place in range(3 * (move == TRADE)):
        rate = clock.rates[family[place]]
        traded = rate * spans[place] / _span(engine, clock, family[place])
        ratio += log_rate_prior(traded, clock.spread) - log_rate_prior(rate, clock.spread)
    if accepts(walk, move, ratio):
        for place in range(3 * (move == TRADE)):
            clock.rates[family[place]] *= spans[place] / _span(engine, clock, family[place])
    else:
        clock.heights[node] = old
    _update_lengths(engine, clock, family)


@step
def _change_rate(engine: Engine, walk: Walk, clock: Clock, node: int) -> None:
    old = clock.rates[node]
    ratio = -heated_value(engine, walk, 3 * node) - log_rate_prior(old, clock.spread)
    clock.rates[node] *= exp(shift(walk, RATE) * clock.spread)
    _update_lengths(engine, clock, (node, node, node))
    ratio += heated_value(engine, walk, 3 * node) + log_rate_prior(clock.rates[node], clock.spread)
    if not accepts(walk, RATE, ratio):
        clock.rates[node] = old
        _update_lengths(engine, clock, (node, node, node))


@inlined
def _room(clock: Clock, upper: int, lower: int, subtree: int) -> tuple[float, float]:
    """The heights at which a subtree can join the branch between two ports."""
    return max(clock.heights[lower // 3], clock.heights[subtree // 3]), clock.heights[upper // 3] if upper else inf


@inlined
def _log_density(room: tuple[float, float], height: float) -> float:
    floor, ceiling = room
    return -log(ceiling - floor) if ceiling < inf else (1 - height / floor) / _ROOT_REACH - log(_ROOT_REACH * floor)


@step
def _regraft(engine: Engine, fitch: Fitch, walk: Walk, clock: Clock, port: int) -> None:
    """Move the subtree `back[port]` with its parent, which REGRAFT gives a new height and LEVEL does not."""
    move, back, node = REGRAFT if uniform(walk.counter) < 0.6 else LEVEL, engine.back, port // 3
    target = draw_target(fitch, back, port, walk)
    if target.port < 0 or not walk.steps[move]:
        return
    ends, old, old_height = (
        (target.port, wide(back[target.port])),
        place_of(engine, port, target.port),
        clock.heights[node],
    )
    upper, lower = ends if ends[0] % 3 or not ends[0] else ends[::-1]
    room, height, draw = _room(clock, upper, lower, back[port]), old_height, uniform(walk.counter)
    if move == REGRAFT:
        height = room[0] + (room[1] - room[0]) * draw if upper else room[0] * (1 - _ROOT_REACH * log(draw))
    if not room[0] < height < room[1]:
        return
    only = node if upper and old[0] else -1
    ratio = -heated_value(engine, walk, port) - heights_prior(clock, back, only)
    if move == REGRAFT:
        ratio += _log_density(_room(clock, old[0], old[1], back[port]), old_height) - _log_density(room, height)
    clock.heights[node] = height
    reattach(engine, port, (upper, lower, old[2]))
    _update_lengths(engine, clock, _family(engine, node))
    _update_lengths(engine, clock, (old[1] // 3, node, node))
    find_ancestors(clock, back)
    ratio += heated_value(engine, walk, port) + heights_prior(clock, back, only)
    if not counted(walk, move, settle_regraft(engine, fitch, port, old, target, ratio, walk)):
        clock.heights[node] = old_height
        find_ancestors(clock, back)


@kernel(allocates=False)
def walk_clock(engine: Engine, fitch: Fitch, walk: Walk, focus: int, visits: int, clock: Clock) -> int:
    """Return the new focus."""
    find_ancestors(clock, engine.back)
    for _ in range(visits):
        if focus % 3:
            _regraft(engine, fitch, walk, clock, focus)
        elif focus:
            for move in range(HEIGHT, TRADE + 1):
                if walk.steps[move] and move == RATE:
                    _change_rate(engine, walk, clock, focus // 3)
                elif walk.steps[move] and not is_tip(engine.back, focus):
                    _change_height(engine, walk, clock, focus // 3, move)
        focus = next_focus(engine.back, focus)
    return focus
