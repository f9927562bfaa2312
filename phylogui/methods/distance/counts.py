"""What every pair of sequences has in common, counted for a block of rows of the lower triangle at a time."""

from typing import Any

import numpy as np
from numba import int64
from numba.extending import intrinsic

from phylogui.methods.distance.triangle import pair_count
from phylogui.runtime.jit import inlined, kernel
from phylogui.runtime.progress import Progress
from phylogui.runtime.simd import Pointer, at

_GROUP = 4  # planes handled in one sweep
_TILE = 256  # taxa whose planes stay in the first-level cache while a block of rows passes over them
_CELLS_PER_CALL = 1 << 23


class Meetings:
    """Counts the columns in which two cells share a bit. `masks` gives the bits of each cell code.

    The choice of bits decides what is counted: one for any definite state gives the columns that can be compared, one
    for each state gives the matches, and one each for purines and pyrimidines gives all but the transversions.
    """

    def __init__(self, cells: np.ndarray, masks: np.ndarray, progress: Progress) -> None:
        masks = masks.astype(np.uint64)
        step = max(1, _CELLS_PER_CALL // max(cells.shape[1], 1))
        common = np.full(cells.shape[1], np.bitwise_or.reduce(masks))
        for first in range(0, len(cells), step):
            progress.check()
            _intersect(cells[first : first + step], masks, common)
        columns = np.flatnonzero(common == 0)
        self._certain = cells.shape[1] - len(columns)  # where all taxa meet, no pair need be looked at
        bits = int(masks.max()).bit_length()
        plane_count = 1 if bits <= 1 else -(-bits // _GROUP) * _GROUP
        self._planes = np.zeros((-(-len(columns) // 64), plane_count, len(cells)), np.uint64)
        for first in range(0, len(cells), step):
            progress.check()
            _pack(cells[first : first + step], first, columns, masks, self._planes)

    def __call__(self, rows: range) -> np.ndarray | int:
        """One count for each pair, or a single number if it holds for all of them."""
        if not len(self._planes):
            return self._certain
        counts = np.full(pair_count(rows), self._certain)
        _count_meetings(self._planes, rows.start, rows.stop, counts, np.zeros(_TILE, np.uint64))
        return counts


@kernel()
def _intersect(cells: np.ndarray, masks: np.ndarray, common: np.ndarray) -> None:
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            common[column] &= masks[cells[row, column]]


@kernel()
def _pack(cells: np.ndarray, first: int, columns: np.ndarray, masks: np.ndarray, planes: np.ndarray) -> None:
    bits = np.zeros(64, np.uint64)
    for row in range(len(cells)):
        for word in range(len(planes)):
            chosen = columns[64 * word : 64 * word + 64]
            for place in range(len(chosen)):
                bits[place] = masks[cells[row, chosen[place]]]
            for plane in range(planes.shape[1]):
                packed = np.uint64(0)
                for place in range(len(chosen)):
                    packed |= (bits[place] >> np.uint64(plane) & np.uint64(1)) << np.uint64(place)
                planes[word, plane, first + row] = packed


@intrinsic
def _popcount(typing_context: Any, word: Any) -> Any:
    return int64(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@kernel(allocates=False)
def _count_meetings(planes: np.ndarray, first: int, stop: int, counts: np.ndarray, met: np.ndarray) -> None:
    """Taxa are innermost, so that the loops vectorise however short the sequences are."""
    for left in range(0, stop - 1, _TILE):
        for word in range(len(planes)):
            bits = planes[word]
            for row in range(max(first, left + 1), stop):
                tile = at(counts, (row * (row - 1) - first * (first - 1)) // 2 + left)
                width = min(_TILE, row - left)
                if len(bits) == 1:
                    _add_single(bits[0, row], at(bits, left), tile, width)
                    continue
                for plane in range(_GROUP, len(bits), _GROUP):
                    own, others = _group(bits, plane, row, left)
                    for other in range(width):
                        met[other] = _meeting(own, others, other) | (met[other] if plane > _GROUP else np.uint64(0))
                own, others = _group(bits, 0, row, left)
                for other in range(width):
                    tile[other] += _popcount(met[other] | _meeting(own, others, other))


@inlined
def _add_single(own: np.uint64, others: Pointer, tile: Pointer, width: int) -> None:
    for other in range(width):
        tile[other] += _popcount(own & others[other])


@inlined
def _group(bits: np.ndarray, plane: int, row: int, left: int) -> tuple[Any, Any]:
    """One taxon's bits in four planes, and where the tile's bits start in each."""
    start, stride = plane * bits.shape[1] + left, bits.shape[1]
    own = bits[plane, row], bits[plane + 1, row], bits[plane + 2, row], bits[plane + 3, row]
    return own, (at(bits, start), at(bits, start + stride), at(bits, start + 2 * stride), at(bits, start + 3 * stride))


@inlined
def _meeting(own: Any, others: Any, other: int) -> np.uint64:
    return own[0] & others[0][other] | own[1] & others[1][other] | own[2] & others[2][other] | own[3] & others[3][other]


@kernel()
def pair_tables(states: np.ndarray, weights: np.ndarray, size: int, first: int, stop: int) -> np.ndarray:
    """For each pair, how often each two states face each other. The state `size` stands for all indefinite cells."""
    tables = np.zeros(((stop * (stop - 1) - first * (first - 1)) // 2, size + 1, size + 1))
    pair = 0
    for row in range(first, stop):
        for other in range(row):
            for column in range(len(weights)):
                tables[pair, states[row, column], states[other, column]] += weights[column]
            pair += 1
    return tables


@kernel()
def pair_sums(states: np.ndarray, values: np.ndarray, first: int, stop: int) -> np.ndarray:
    """For each pair, the sum over columns of `values[one's state, the other's state]`, which are vectors."""
    sums = np.zeros(((stop * (stop - 1) - first * (first - 1)) // 2, values.shape[2]))
    pair = 0
    for row in range(first, stop):
        for other in range(row):
            for kind in range(values.shape[2]):
                total = 0.0
                for column in range(states.shape[1]):
                    total += values[states[row, column], states[other, column], kind]
                sums[pair, kind] = total
            pair += 1
    return sums
