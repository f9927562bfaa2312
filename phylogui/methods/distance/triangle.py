"""Finding one's way in a lower triangle that is stored row by row, as in `DistanceMatrix`."""

from collections.abc import Callable, Iterator
from math import isqrt

import numpy as np

from phylogui.runtime.parallel import each
from phylogui.runtime.progress import Progress

MOST_IN_DOUBLE = 2000  # taxa; larger triangles are float32


def pairs_before(row: int) -> int:
    """Where a row starts, which is also the number of pairs among that many taxa."""
    return row * (row - 1) // 2


def pair_count(rows: range) -> int:
    return pairs_before(rows.stop) - pairs_before(rows.start)


def span(rows: range) -> slice:
    return slice(pairs_before(rows.start), pairs_before(rows.stop))


def pair_at(place: int) -> tuple[int, int]:
    """The two taxa of an entry, the earlier first."""
    row = (1 + isqrt(1 + 8 * place)) // 2
    return place - pairs_before(row), row


def between(triangle: np.ndarray, one: np.ndarray | int, other: np.ndarray | int) -> np.ndarray:
    """The entries for arrays of taxa, which broadcast; 0 between a taxon and itself."""
    high, low = np.maximum(one, other, dtype=np.int64), np.minimum(one, other)
    return np.where(high == low, 0, triangle.take((high * (high - 1) >> 1) + low, mode="clip"))


def precision(taxa: int) -> type[np.floating]:
    return np.float64 if taxa <= MOST_IN_DOUBLE else np.float32


def empty_triangle(taxa: int) -> np.ndarray:
    return np.empty(pairs_before(taxa), precision(taxa))


def for_blocks(work: Callable[[range], object], taxa: int, pairs: int, progress: Progress) -> None:
    """Call `work`, in parallel, on runs of rows that hold about this many pairs each."""
    blocks = list(_blocks(taxa, pairs))
    for rows, _ in zip(blocks, each(work, blocks) if len(blocks) > 1 else map(work, blocks), strict=True):
        progress.check()
        progress.report(pairs_before(rows.stop) / pairs_before(taxa))


def _blocks(taxa: int, pairs: int) -> Iterator[range]:
    first = 1
    while first < taxa:
        stop = min(max(pair_at(pairs_before(first) + pairs)[1], first + 1), taxa)
        yield range(first, stop)
        first = stop
