"""Felsenstein's pruning: each message from the two before it, computed only when a change has made it stale.

A *row* names what a kernel reads: a node's or a spare message, the states of a tip, or `ONES`. Two rows make a *side*,
whose product is the partial likelihood at one end of a branch.
"""

from typing import Any

import numpy as np

from phylogui.methods.likelihood.layout import Engine
from phylogui.methods.topology import children, connect, invalidate_beyond, is_tip, siblings, stale_subtrees
from phylogui.runtime.integers import wide
from phylogui.runtime.jit import inlined, kernel, step
from phylogui.runtime.simd import (
    LANES,
    Pointer,
    Vector,
    at,
    binary_scale,
    by_precision,
    filled,
    load,
    maximum,
    scratch,
    store,
)
from phylogui.runtime.vector_math import exponentials

ONES = -1
MOST_STATES = 64

Part = Any
Side = tuple[int, int]
View = tuple[Pointer, int, int]  # the start, and the strides of blocks and of categories


@inlined
def view(memory: np.ndarray, part: Part, row: int) -> View:
    size = (part.states + 1) * LANES
    if row >= 0:
        return at(memory, part.messages + row * part.blocks * part.categories * size), part.categories * size, size
    return at(memory, part.tips + (ONES - row) * part.blocks * size), size * (row != ONES), size * 0


@inlined
def normalised_product(one: View, other: View, block: int, category: int, out: Pointer, states: int) -> Vector:
    """Multiply two rows state by state, scale the largest product to between 1 and 2, and return the exponent."""
    left, right = at(one[0], block * one[1] + category * one[2]), at(other[0], block * other[1] + category * other[2])
    largest = filled(out, 0.0)
    for state in range(states):
        product = load(left, state * LANES) * load(right, state * LANES)
        store(out, state * LANES, product)
        largest = maximum(largest, product) if state else product
    exponent, inverse = binary_scale(largest)
    for state in range(states):
        store(out, state * LANES, load(out, state * LANES) * inverse)
    return exponent + load(left, states * LANES) + load(right, states * LANES)


@inlined
def four_sums(matrix: Pointer, vectors: Pointer, stride: int, start: Vector, count: int) -> tuple[Vector, ...]:
    """`start` plus the product of each of four rows of a matrix with a column of vectors."""
    a, b, c, d = start, start, start, start
    for column in range(count):
        vector = load(vectors, column * stride)
        a += vector * matrix[column]
        b += vector * matrix[count + column]
        c += vector * matrix[2 * count + column]
        d += vector * matrix[3 * count + column]
    return a, b, c, d


@inlined
def transform(matrix: Pointer, vectors: Pointer, out: Pointer, start: Vector, states: int) -> None:
    for state in range(0, states, 4):
        a, b, c, d = four_sums(at(matrix, state * states), vectors, LANES, start, states)
        store(out, state * LANES, a)
        store(out, (state + 1) * LANES, b)
        store(out, (state + 2) * LANES, c)
        store(out, (state + 3) * LANES, d)


@inlined
def fill_decays(memory: np.ndarray, part: Part, length: float) -> int:
    """Fill the partition's `decays` for a branch, and return the distance between its three tables."""
    size = (part.categories + 3) // 4 * 4 * part.states
    for place in range(0, size, LANES):
        speed = load(memory, part.speeds + place)
        change, remainder = exponentials(speed * length)
        store(memory, part.decays + place, change)
        store(memory, part.decays + size + place, speed * remainder)
        store(memory, part.decays + 2 * size + place, speed * speed * remainder)
    return size


@inlined
def _fill_matrices(memory: np.ndarray, part: Part, states: int) -> None:
    """P = I + Σ expm1(speed × length) × projector, which keeps the digits of very short branches."""
    cells = states * states
    for category in range(0, part.categories, 4):
        decays, out = at(memory, part.decays + category * states), at(memory, part.matrices + category * cells)
        for cell in range(0, cells, LANES):
            identity = load(memory, part.projectors + states * cells + cell)
            a, b, c, d = four_sums(decays, at(memory, part.projectors + cell), cells, filled(out, 0.0), states)
            store(out, cell, maximum(a + identity, 0.0))
            store(out, cells + cell, maximum(b + identity, 0.0))
            store(out, 2 * cells + cell, maximum(c + identity, 0.0))
            store(out, 3 * cells + cell, maximum(d + identity, 0.0))


@inlined
def _propagate(memory: np.ndarray, part: Part, out: Pointer, left: View, right: View, states: int) -> None:
    _fill_matrices(memory, part, states)
    matrices, categories, partial = at(memory, part.matrices), part.categories, scratch(memory, MOST_STATES)
    floor = filled(memory, by_precision(memory, 1e-18, 1e-150))  # the product of two messages cannot underflow
    for block in range(part.blocks):
        for category in range(categories):
            exponent = normalised_product(left, right, block, category, partial, states)
            transform(at(matrices, category * states * states), partial, out, floor, states)
            store(out, states * LANES, exponent)
            out = at(out, (states + 1) * LANES)


@step
def propagate(memory: np.ndarray, parts: np.ndarray, row: int, side: Side, length: float) -> None:
    """Fill a row with the message that a side sends along a branch."""
    for number in range(len(parts)):
        part = parts[number]
        fill_decays(memory, part, length)
        out, left, right = view(memory, part, row)[0], view(memory, part, side[0]), view(memory, part, side[1])
        if part.states == 4:
            _propagate(memory, part, out, left, right, 4)
        else:
            _propagate(memory, part, out, left, right, part.states)


@inlined
def side_of(back: np.ndarray, port: int) -> Side:
    if is_tip(back, port):
        return ONES - 1 - port // 3, ONES + 0 * port
    left, right = children(back, port)
    return left // 3, right // 3


@kernel(allocates=False)
def refresh(engine: Engine, port: int) -> None:
    """Make the message of a port valid."""
    for place in range(stale_subtrees(engine.back, engine.valid, port, engine.stack) - 1, -1, -1):
        stale = wide(engine.stack[place])
        propagate(engine.memory, engine.parts, stale // 3, side_of(engine.back, stale), engine.length[stale])
        left, right = siblings(stale)
        engine.valid[stale], engine.valid[left], engine.valid[right] = True, False, False


@step
def fresh_sides(engine: Engine, port: int) -> tuple[Side, Side]:
    """The sides at the near and the far end of a port's branch, with their messages valid."""
    far = wide(engine.back[port])
    for end in port, far:
        if not is_tip(engine.back, end):
            for child in children(engine.back, end):
                if not engine.valid[child]:
                    refresh(engine, child)
    return side_of(engine.back, port), side_of(engine.back, far)


@inlined
def link(engine: Engine, one: int, other: int, length: float) -> None:
    """Make a branch. Call `changed` for each, once the tree is whole again."""
    connect(engine.back, one, other)
    engine.length[one] = engine.length[other] = length


@kernel(allocates=False)
def changed(engine: Engine, port: int) -> None:
    """Mark as stale every message that has passed along a port's branch."""
    for end in port, wide(engine.back[port]):
        engine.valid[end] = False
        invalidate_beyond(engine.back, engine.valid, end, engine.stack)


@inlined
def set_length(engine: Engine, port: int, length: float) -> None:
    if length != engine.length[port]:
        link(engine, port, engine.back[port], length)
        changed(engine, port)
