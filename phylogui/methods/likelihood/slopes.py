"""One pass over the branches gives the derivatives by every length and, through the eigenbasis, by the whole model."""

from typing import NamedTuple

import numpy as np

from phylogui.methods.likelihood.edge import Views, eigen_pair, scale_by, views_of
from phylogui.methods.likelihood.layout import Engine
from phylogui.methods.likelihood.messages import MOST_STATES, Part, fill_decays, fresh_sides
from phylogui.runtime.integers import wide
from phylogui.runtime.jit import inlined, kernel
from phylogui.runtime.simd import LANES, at, load, minimum, scratch, store, total


class Slopes(NamedTuple):
    """Derivatives of the log-likelihood: by each port's length; and for each partition by the log of each category's
    rate, and by each entry of its rate matrix in the eigenbasis.

    `meeting` is, for the last branch and each category, the derivative by a matrix put at the end nearer the root.
    """

    length: np.ndarray
    rate: np.ndarray
    matrix: np.ndarray
    meeting: np.ndarray


@inlined
def _sum_products(memory: np.ndarray, part: Part, views: Views, category: int, states: int) -> None:
    """Sum over the patterns the products of the two sides' terms; the diagonal alone, if the matrix is fixed."""
    model = at(memory, part.frequencies), at(memory, part.to_eigenbasis)
    near, far, products = scratch(memory, MOST_STATES), scratch(memory, MOST_STATES), at(memory, part.products)
    whole, weight = part.fits_matrix, memory[part.category_weights + category]
    for cell in range(0, states * states, 1 if whole else states + 1):
        store(products, cell * LANES, 0.0)
    for block in range(part.blocks):
        exponent = eigen_pair(model, views, block, category, near, far, states)[1]
        exponent -= load(memory, part.likelihoods + (part.blocks + block) * LANES)
        factor = scale_by(minimum(exponent, 60.0)) * load(memory, part.influence + block * LANES) * weight
        for row in range(states):
            scaled = load(near, row * LANES) * factor
            for column in range(states):
                if whole or column == row:
                    place = (row * states + column) * LANES
                    store(products, place, load(products, place) + scaled * load(far, column * LANES))


@inlined
def _add_category(memory: np.ndarray, part: Part, slopes: Slopes, number: int, category: int, length: float) -> float:
    """Add one category's share to the model's slopes, and return its share of the branch's."""
    states, rate, slope = part.states, memory[part.category_rates + category], 0.0
    speeds, decays = at(memory, part.speeds + category * states), at(memory, part.decays + category * states)
    for row in range(states):
        for column in range(states) if part.fits_matrix else range(row, row + 1):
            product = total(load(memory, part.products + (row * states + column) * LANES))
            one, other, gap = np.float64(decays[row]), np.float64(decays[column]), speeds[row] - speeds[column]
            apart = abs(gap * length) > 3e-3
            quotient = (one - other) / gap if apart else length * (1 + (one + other) / 2)
            slopes.matrix[number, row, column] += product * quotient * rate
            slopes.meeting[number, category, row, column] = product * (1 + other)
            if row == column:
                slope += product * speeds[row] * (1 + one)
    slopes.rate[number, category] += slope * length
    return slope


@kernel(allocates=False)
def add_slopes(engine: Engine, ports: np.ndarray, slopes: Slopes) -> None:
    """Each port must face the root. `likelihoods` and `influence` must hold for the present tree."""
    memory = engine.memory
    for port in ports:
        below, above = fresh_sides(engine, wide(port))
        slopes.length[port] = 0.0
        for number in range(len(engine.parts)):
            part = engine.parts[number]
            views = views_of(memory, part, above, below)
            fill_decays(memory, part, engine.length[port])
            for category in range(part.categories):
                if part.states == 4:
                    _sum_products(memory, part, views, category, 4)
                else:
                    _sum_products(memory, part, views, category, part.states)
                slopes.length[port] += _add_category(memory, part, slopes, number, category, engine.length[port])
