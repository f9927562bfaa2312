"""Where the likelihood kernels keep their numbers.

Patterns lie in blocks of `LANES`, so that one vector holds one state of 16 patterns. Each node has one *message*: the
likelihood of its subtree given each state at the far end of its branch. A message has, for each block and rate
category, a vector for each state and one of binary exponents. States are padded to a multiple of four.
"""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from phylogui.runtime.simd import LANES

LONGEST_BRANCH = 10.0
LONGEST_PATH = 24
SPARE_MESSAGES = LONGEST_PATH + 3


class Shape(NamedTuple):
    """Of one partition. `constant_blocks` follow the `data_blocks`, and hold the patterns that +ASC rules out."""

    states: int
    categories: int
    data_blocks: int
    constant_blocks: int


class Engine(NamedTuple):
    """`parts` has a record for each partition, with its `Shape` and the offset in `memory` of each of its regions.

    A node's message belongs to its one `valid` port, so all messages face the branch that was last looked at.
    """

    memory: np.ndarray
    parts: np.ndarray
    back: np.ndarray
    length: np.ndarray
    valid: np.ndarray
    stack: np.ndarray
    shortest: float
    sites: float


def padded(count: int, multiple: int) -> int:
    return -(-count // multiple) * multiple


def _regions(shape: Shape, taxa: int) -> dict[str, tuple[int, ...]]:
    states, categories = shape.states, shape.categories
    blocks, rows = shape.data_blocks + shape.constant_blocks, padded(categories, 4)
    return {
        "messages": (2 * taxa - 2 + SPARE_MESSAGES, blocks, categories, states + 1, LANES),
        "tips": (taxa + 1, blocks, states + 1, LANES),  # the first allows every state
        "weights": (blocks, LANES),
        "invariant": (2, blocks, LANES),  # the mantissa and exponent of each pattern's invariant term
        "table": (blocks, categories * (states - 1) + 1, LANES),  # see `edge`
        "likelihoods": (2, blocks, LANES),  # the mantissa and exponent of each pattern's, as last evaluated
        "influence": (blocks, LANES),  # the derivative of the log-likelihood by each of those mantissas
        "frequencies": (states,),
        "category_rates": (categories,),
        "category_weights": (categories,),
        "to_eigenbasis": (states, states),
        "projectors": (states + 1, states, states),  # one for each eigenvalue, then the identity
        "speeds": (rows, states),  # each category's rate times each eigenvalue; the last eigenvalue is 0
        "decays": (3, rows, states),  # expm1(speed × length), and its two derivatives by the length
        "matrices": (rows, states, states),
        "products": (states, states, LANES),
    }


_FIELDS = (*Shape._fields, "blocks", "fits_matrix", *_regions(Shape(4, 1, 1, 0), 3))
PART = np.dtype([*((name, np.int64) for name in _FIELDS), ("sites", float), ("scaling", float)], align=True)


def size_of(shapes: Sequence[Shape], taxa: int) -> int:
    """How many floats an engine holds."""
    return sum(padded(prod(region), LANES) for shape in shapes for region in _regions(shape, taxa).values())


def allocate(
    shapes: Sequence[Shape], taxa: int, precision: type
) -> tuple[np.ndarray, np.ndarray, list[dict[str, np.ndarray]]]:
    """An engine's `memory` and `parts`, and each partition's regions as arrays."""
    memory: np.ndarray = np.zeros(size_of(shapes, taxa) + LANES, precision)
    offset = -memory.ctypes.data % 64 // memory.itemsize  # vectors must not straddle cache lines
    parts = np.zeros(len(shapes), PART)
    views: list[dict[str, np.ndarray]] = [{} for _ in shapes]
    for part, shape, view in zip(parts, shapes, views, strict=True):
        for name, value in (*shape._asdict().items(), ("blocks", shape.data_blocks + shape.constant_blocks)):
            part[name] = value
        for name, region in _regions(shape, taxa).items():
            part[name], view[name] = offset, memory[offset : offset + prod(region)].reshape(region)
            offset += padded(prod(region), LANES)
    return memory, parts, views
