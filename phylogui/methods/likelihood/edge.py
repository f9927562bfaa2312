"""The likelihood as a function of one branch's length.

In the eigenbasis of the rate matrix, a pattern's likelihood is L(t) = L(0) + Σ c × expm1(speed × t). Its table holds
L(0) and then each c, so every further length costs a fraction of a message.
"""

from math import log, sqrt

import numpy as np

from phylogui.methods.likelihood.layout import LONGEST_BRANCH, Engine
from phylogui.methods.likelihood.messages import (
    MOST_STATES,
    Part,
    Side,
    View,
    fill_decays,
    fresh_sides,
    normalised_product,
    set_length,
    transform,
    view,
)
from phylogui.models.spec import MOST_CATEGORIES
from phylogui.runtime.integers import wide
from phylogui.runtime.jit import inlined, kernel, step
from phylogui.runtime.simd import (
    LANES,
    Pointer,
    Vector,
    at,
    by_precision,
    filled,
    load,
    maximum,
    power_of_two,
    scratch,
    store,
    total,
)
from phylogui.runtime.vector_math import LN2, split_logarithm

_MOST_STEPS = 30

Views = tuple[View, View, View, View]
Curve = tuple[float, float, float]  # a log-likelihood and its two derivatives


@inlined
def views_of(memory: np.ndarray, part: Part, near: Side, far: Side) -> Views:
    return (
        view(memory, part, near[0]),
        view(memory, part, near[1]),
        view(memory, part, far[0]),
        view(memory, part, far[1]),
    )


@inlined
def eigen_pair(
    model: tuple[Pointer, Pointer], views: Views, block: int, category: int, near: Pointer, far: Pointer, states: int
) -> tuple[Vector, Vector]:
    """Put both sides into the eigenbasis. Return the mantissa and the exponent of their likelihood at length 0."""
    frequencies, to_eigenbasis = model
    one, other, zero = scratch(near, MOST_STATES), scratch(near, MOST_STATES), filled(near, 0.0)
    exponent = normalised_product(views[0], views[1], block, category, one, states)
    exponent += normalised_product(views[2], views[3], block, category, other, states)
    joined = zero
    for state in range(states):
        joined += load(one, state * LANES) * frequencies[state] * load(other, state * LANES)
    transform(to_eigenbasis, one, near, zero, states)
    transform(to_eigenbasis, other, far, zero, states)
    return joined, exponent


@inlined
def scale_by(exponent: Vector) -> Vector:
    """2 to this power, kept so far from underflow that its products stay normal numbers."""
    return power_of_two(maximum(exponent, by_precision(exponent, -70.0, -500.0)))


@inlined
def _fill_table(memory: np.ndarray, part: Part, views: Views, states: int) -> None:
    categories, patterns, terms = part.categories, part.blocks * LANES, states - 1
    model, weights = (at(memory, part.frequencies), at(memory, part.to_eigenbasis)), at(memory, part.category_weights)
    near, far = scratch(memory, MOST_STATES), scratch(memory, MOST_STATES)
    mantissas, exponents = scratch(memory, MOST_CATEGORIES), scratch(memory, MOST_CATEGORIES)
    scaling = 0.0
    for block in range(part.blocks):
        table = at(memory, part.table + block * (categories * terms + 1) * LANES)
        common = invariant_exponent = load(memory, part.invariant + patterns + block * LANES)
        for category in range(categories):
            joined, exponent = eigen_pair(model, views, block, category, near, far, states)
            store(mantissas, category * LANES, joined)
            store(exponents, category * LANES, exponent)
            common = maximum(common, exponent)
            for term in range(terms):
                product = load(near, term * LANES) * load(far, term * LANES)
                store(table, (1 + category * terms + term) * LANES, product)
        start = load(memory, part.invariant + block * LANES) * scale_by(invariant_exponent - common)
        for category in range(categories):
            scale = scale_by(load(exponents, category * LANES) - common) * weights[category]
            start += scale * load(mantissas, category * LANES)
            for term in range(terms):
                place = (1 + category * terms + term) * LANES
                store(table, place, load(table, place) * scale)
        store(table, 0, start)
        store(memory, part.likelihoods + patterns + block * LANES, common)
        if block < part.data_blocks:
            scaling += total(common * load(memory, part.weights + block * LANES))
    part.scaling = scaling


@step
def fill_table(memory: np.ndarray, parts: np.ndarray, near: Side, far: Side) -> None:
    for number in range(len(parts)):
        part = parts[number]
        views = views_of(memory, part, near, far)
        if part.states == 4:
            _fill_table(memory, part, views, 4)
        else:
            _fill_table(memory, part, views, part.states)


@inlined
def _block_curve(memory: np.ndarray, part: Part, block: int, size: int, states: int) -> tuple[Vector, Vector, Vector]:
    table = at(memory, part.table + block * (part.categories * (states - 1) + 1) * LANES)
    value, slope, bend = load(table, 0), filled(memory, 0.0), filled(memory, 0.0)
    for category in range(part.categories):
        decays = at(memory, part.decays + category * states)
        for term in range(states - 1):
            table = at(table, LANES)
            factor = load(table, 0)
            value += factor * decays[term]
            slope += factor * decays[size + term]
            bend += factor * decays[2 * size + term]
    value = maximum(value, by_precision(memory, 1e-16, 1e-140))  # rounding may have left nothing
    store(memory, part.likelihoods + block * LANES, value)
    return value, slope, bend


@inlined
def _data_curve(memory: np.ndarray, part: Part, size: int, states: int) -> Curve:
    exponents = fractions = slopes = bends = filled(memory, 0.0)
    for block in range(part.data_blocks):
        value, slope, bend = _block_curve(memory, part, block, size, states)
        weight, inverse = load(memory, part.weights + block * LANES), 1.0 / value
        exponent, fraction = split_logarithm(value)
        slope *= inverse
        exponents += weight * exponent
        fractions += weight * fraction
        slopes += weight * slope
        bends += weight * (bend * inverse - slope * slope)
    return LN2 * (total(exponents) + part.scaling) + total(fractions), total(slopes), total(bends)


@inlined
def _ascertainment_curve(memory: np.ndarray, part: Part, size: int) -> Curve:
    """−sites × ln(the chance that a column varies), after Lewis (2001)."""
    varies, slopes, bends = 1.0, 0.0, 0.0
    for block in range(part.data_blocks, part.blocks):
        value, slope, bend = _block_curve(memory, part, block, size, part.states)
        scale = scale_by(load(memory, part.likelihoods + (part.blocks + block) * LANES))
        scale *= load(memory, part.weights + block * LANES)
        varies, slopes, bends = (
            varies - total(value * scale),
            slopes + total(slope * scale),
            bends + total(bend * scale),
        )
    varies = max(varies, 1e-15)
    slopes /= varies
    return -part.sites * log(varies), part.sites * slopes, part.sites * (bends / varies + slopes * slopes)


@step
def curve_at(memory: np.ndarray, parts: np.ndarray, length: float) -> Curve:
    """Of the branch whose table was filled last."""
    value = slope = bend = 0.0
    for number in range(len(parts)):
        part = parts[number]
        size = fill_decays(memory, part, length)
        data = _data_curve(memory, part, size, 4) if part.states == 4 else _data_curve(memory, part, size, part.states)
        bias = _ascertainment_curve(memory, part, size) if part.constant_blocks else (0.0, 0.0, 0.0)
        value, slope, bend = value + data[0] + bias[0], slope + data[1] + bias[1], bend + data[2] + bias[2]
    return value, slope, bend


@inlined
def _next_length(length: float, slope: float, bend: float, sites: float) -> float:
    """Newton's step, bent to fit k ln(t) − n t: the curve of a branch with k changes among n sites."""
    if bend >= 0:
        return 3 * length + 1 / sites if slope > 0 else length / 4
    changes = -bend * length * length
    exposure = changes / length - slope
    if slope > 0:
        return length - slope / bend * (1 + slope / (exposure if exposure > 0.03 * sites else 0.3 * sites))
    return 0.0 if changes < min(0.5, -0.5 * slope * length) else changes / exposure


@step
def best_length(engine: Engine, length: float, tolerance: float) -> tuple[float, float, float]:
    """From the table: the best length, its log-likelihood, and that of the given length.

    A last step that should gain less than `tolerance` is taken on trust.
    """
    low, high = 0.0, np.inf
    best, best_value, first_value = length, -np.inf, 0.0
    for attempt in range(_MOST_STEPS):
        value, slope, bend = curve_at(engine.memory, engine.parts, length)
        first_value = first_value if attempt else value
        if value > best_value:
            best, best_value = length, value
        low, high = (length, high) if slope > 0 else (low, length)
        target = min(max(_next_length(length, slope, bend, engine.sites), engine.shortest), LONGEST_BRANCH)
        if abs(target - length) < 1e-9 * length:  # rounding may have put it on the wrong side
            break
        if not low < target < high:
            target = sqrt(max(low, engine.shortest) * min(high, LONGEST_BRANCH))
        rise, fall = slope * (target - length), -bend * (target - length) ** 2
        if rise < 2 * tolerance and fall < 4 * tolerance:
            if value > best_value - tolerance:
                best, best_value = target, value + (rise - fall / 2) * (bend < 0)
            break
        length = target
    return best, best_value, first_value


@kernel(allocates=False)
def fit_branch(engine: Engine, port: int, tolerance: float) -> tuple[float, float]:
    """Give a branch its best length. Return the log-likelihood, and what it gained."""
    near, far = fresh_sides(engine, port)
    fill_table(engine.memory, engine.parts, near, far)
    length, value, before = best_length(engine, engine.length[port], tolerance)
    set_length(engine, port, length)
    return value, value - before


@kernel(allocates=False)
def fit_branches(engine: Engine, ports: np.ndarray, tolerance: float) -> float:
    """Fit each branch in turn, and return the gain."""
    gain = 0.0
    for port in ports:
        gain += fit_branch(engine, wide(port), tolerance)[1]
    return gain


@kernel(allocates=False)
def evaluate(engine: Engine, port: int) -> float:
    """The log-likelihood, found at this branch. It leaves each pattern's in `likelihoods`."""
    near, far = fresh_sides(engine, port)
    fill_table(engine.memory, engine.parts, near, far)
    return curve_at(engine.memory, engine.parts, engine.length[port])[0]
