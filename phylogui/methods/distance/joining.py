"""The one agglomeration behind neighbour joining, BIONJ and the four linkages.

Each joins the pair with the least d(i,j) − u(i) − u(j), where u is a node's net divergence in neighbour joining and 0
in the linkages. Every row of the triangle keeps a lower bound on its least d(i,j) − u(j). After a join the bounds fall
by the most that any u rose, so they hold for any matrix, and only rows whose bound beats the best pair so far are
read again. The result is that of the full cubic search, in close to quadratic time.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba.extending import intrinsic

from phylogui.methods.distance.triangle import pairs_before
from phylogui.runtime.jit import inlined, kernel, step
from phylogui.runtime.progress import Progress

RULES = ("nj", "bionj", "upgma", "wpgma", "single", "complete")
_NJ, _BIONJ, _UPGMA, _WPGMA, _SINGLE, _COMPLETE = range(6)
_ENTRIES_PER_CALL = 10_000_000


class _Work(NamedTuple):
    """The live nodes fill the first slots. All arrays but the triangles, `parent` and `length` go by slot."""

    distances: np.ndarray
    variances: np.ndarray
    sums: np.ndarray
    variance_sums: np.ndarray
    divergence: np.ndarray
    bound: np.ndarray
    size: np.ndarray
    height: np.ndarray
    node: np.ndarray
    joined: np.ndarray  # distances from the newest node
    moved: np.ndarray  # distances from the node that last changed its slot
    parent: np.ndarray
    length: np.ndarray


class Stage(NamedTuple):
    """The nodes that are still to be joined, with the triangle of their distances and the u of each."""

    nodes: np.ndarray
    distances: np.ndarray
    divergence: np.ndarray


def agglomerate(
    triangle: np.ndarray, taxa: int, rule: str, progress: Progress, watch: Callable[[Stage], object] | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Each node's parent and branch length: tips first, then inner nodes as they arose. It uses up `triangle`.

    `watch` is shown the start, and what each join leaves.
    """
    code = RULES.index(rule)
    neighbours = code <= _BIONJ and taxa > 2
    if code <= _BIONJ and not neighbours:
        code = _UPGMA
    nodes = 2 * taxa - (2 if neighbours else 1)
    work = _Work(
        distances=triangle,
        variances=triangle.copy() if code == _BIONJ else triangle[:0],
        sums=np.zeros(taxa),
        variance_sums=np.zeros(taxa),
        divergence=np.zeros(taxa),
        bound=np.full(taxa, -np.inf),
        size=np.ones(taxa),
        height=np.zeros(taxa),
        node=np.arange(taxa),
        joined=np.zeros(taxa),
        moved=np.zeros(taxa),
        parent=np.full(nodes, -1),
        length=np.full(nodes, np.nan),
    )
    if neighbours:
        _add_rows(triangle, work.sums)
        work.variance_sums[:] = work.sums
        work.divergence[:] = work.sums / (taxa - 2)
    work.bound[0] = np.inf
    tie = 1e-13 * work.divergence.max()  # rounding must not make every row of a tie look worth reading again
    live, last = taxa, 3 if neighbours else 1
    while True:
        if watch:
            watch(Stage(work.node[:live].copy(), triangle[: pairs_before(live)].copy(), work.divergence[:live].copy()))
        if live <= last:
            break
        progress.check()
        progress.report(1 - (live / taxa) ** 2)
        live = _join_some(work, code, live, live - 1 if watch else last, tie)
    if neighbours:
        sides = triangle[:3].astype(float)
        work.parent[work.node[:3]] = nodes - 1
        work.length[work.node[:3]] = sides.sum() / 2 - sides[::-1]
    return work.parent, work.length


@intrinsic
def _smaller(typing_context: Any, one: Any, other: Any) -> Any:
    """`min` for floats that are not NaN, which lets a loop over them vectorise."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = arguments[0].type
        signature = type(builder.function.ftype)(kind, [kind, kind])
        function = builder.module.declare_intrinsic("llvm.minnum", [kind], signature)
        return builder.call(function, arguments, fastmath=("nnan", "nsz"))

    return one(one, one), generate


@inlined
def _row(slot: int) -> slice:
    start = slot * (slot - 1) // 2
    return slice(start, start + slot)


@inlined
def _place(one: int, other: int) -> np.uint64:
    high, low = max(one, other), min(one, other)
    return np.uint64((high * (high - 1) >> 1) + low)


@kernel(vectorize=True, allocates=False)
def _add_rows(triangle: np.ndarray, sums: np.ndarray) -> None:
    for slot in range(len(sums)):
        row, total = triangle[_row(slot)], 0.0
        for other in range(slot):
            total += row[other]
            sums[other] += row[other]
        sums[slot] = total


@step
def _least(values: np.ndarray, less: np.ndarray) -> float:
    least = np.inf
    for place in range(len(values)):
        least = _smaller(least, values[place] - less[place])
    return least


@step
def _where(values: np.ndarray, less: np.ndarray, least: float) -> int:
    for place in range(len(values)):
        if values[place] - less[place] <= least:
            return place
    return 0


@kernel(allocates=False)
def _join_some(work: _Work, rule: int, live: int, last: int, tie: float) -> int:
    read = 0
    while live > last and read < _ENTRIES_PER_CALL:
        high, entries = _best_row(work, live, tie)
        low = _where(work.distances[_row(high)], work.divergence, work.bound[high])
        if live == 4 and rule == _BIONJ:
            low, high = _without_last_taxon(work, low, high)
        _join(work, rule, low, high, live)
        live -= 1
        _move_last(work, high, live)
        _renew_bounds(work, rule, low, high, live)
        read += entries + 10 * live
    return live


@step
def _best_row(work: _Work, live: int, tie: float) -> tuple[int, int]:
    """The row that holds the best pair, whose bound is then exact, and how many entries were read."""
    bound, divergence = work.bound[:live], work.divergence
    best_row = _where(bound, divergence, _least(bound, divergence))
    bound[best_row] = _least(work.distances[_row(best_row)], divergence)
    to_beat, read = bound[best_row] - divergence[best_row] - tie, best_row
    for slot in range(live):
        if bound[slot] - divergence[slot] < to_beat:
            bound[slot] = _least(work.distances[_row(slot)], divergence)
            read += slot
            if bound[slot] - divergence[slot] < to_beat:
                best_row, to_beat = slot, bound[slot] - divergence[slot] - tie
    return best_row, read


@step
def _without_last_taxon(work: _Work, low: int, high: int) -> tuple[int, int]:
    """Among four nodes the best pair always ties with the other two, and BIONJ's lengths depend on the choice. Making
    it as Gascuel's program does keeps rounding out of it."""
    holder = len(work.node) - 1
    while work.parent[holder] >= 0:
        holder = work.parent[holder]
    if holder != work.node[low] and holder != work.node[high]:
        return low, high
    other_low = 0 if low else 1 + (high == 1)
    return other_low, 6 - low - high - other_low


@step
def _join(work: _Work, rule: int, low: int, high: int, live: int) -> None:
    """Make a parent for two slots, and put it in the lower one."""
    between = np.float64(work.distances[_place(low, high)])
    share, shift = 0.5, 0.0
    if rule <= _BIONJ:
        low_length = (between + work.divergence[low] - work.divergence[high]) / 2
        high_length = between - low_length
        if rule == _BIONJ:
            share = _join_variances(work, rule, low, high, live)
        shift = share * low_length + (1 - share) * high_length
    else:
        height = max(between / 2, work.height[low], work.height[high])
        low_length, high_length = height - work.height[low], height - work.height[high]
        if rule == _UPGMA:
            share = work.size[low] / (work.size[low] + work.size[high])
        work.height[low] = height
        work.size[low] += work.size[high]
    node = 2 * len(work.node) - live
    work.parent[work.node[low]] = work.parent[work.node[high]] = node
    work.length[work.node[low]], work.length[work.node[high]] = low_length, high_length
    work.node[low] = node
    _blend(work.distances, work.sums, work.joined, rule, low, high, live, share, shift)


@step
def _join_variances(work: _Work, rule: int, low: int, high: int, live: int) -> float:
    """BIONJ's weight for the lower slot: the one that gives the new distances the least variance."""
    between, share = np.float64(work.variances[_place(low, high)]), 0.5
    if between != 0:
        share += (work.variance_sums[high] - work.variance_sums[low]) / (2 * (live - 2) * between)
        share = min(max(share, 0.0), 1.0)
    shift = share * (1 - share) * between
    _blend(work.variances, work.variance_sums, work.joined, rule, low, high, live, share, shift)
    return share


@step
def _blend(
    triangle: np.ndarray,
    sums: np.ndarray,
    joined: np.ndarray,
    rule: int,
    low: int,
    high: int,
    live: int,
    share: float,
    shift: float,
) -> None:
    total = 0.0
    for other in range(live):
        if other == low or other == high:  # noqa: SIM109
            continue
        place = _place(low, other)
        one, two = np.float64(triangle[place]), np.float64(triangle[_place(high, other)])
        if rule < _SINGLE:
            triangle[place] = two + share * (one - two) - shift
        else:
            triangle[place] = min(one, two) if rule == _SINGLE else max(one, two)
        new = joined[other] = triangle[place]
        sums[other] += new - one - two
        total += new
    sums[low] = total


@step
def _move_last(work: _Work, slot: int, last: int) -> None:
    """Fill an emptied slot with the last one."""
    if slot == last:
        return
    for triangle in (work.variances, work.distances):
        source = triangle[_row(last)]
        for other in range(len(source)):
            if other != slot:
                triangle[_place(slot, other)] = work.moved[other] = source[other]
    for values in (work.sums, work.variance_sums, work.divergence, work.bound, work.size, work.height, work.joined):
        values[slot] = values[last]
    work.node[slot] = work.node[last]


@step
def _renew_bounds(work: _Work, rule: int, low: int, high: int, live: int) -> None:
    bound, divergence = work.bound, work.divergence
    if rule <= _BIONJ:
        scale, fall = 1 / (live - 2), np.inf
        divergence[low] = np.inf  # the new node's entries are entered exactly below
        for slot in range(live):
            fall = _smaller(fall, divergence[slot] - work.sums[slot] * scale)
            divergence[slot] = work.sums[slot] * scale
        for slot in range(live):
            bound[slot] += fall
    _admit(bound[low + 1 : live], work.joined[low + 1 : live], divergence[low])
    _admit(bound[high + 1 : live], work.moved[high + 1 : live], divergence[high])
    bound[low] = _least(work.joined[:low], divergence)


@step
def _admit(bounds: np.ndarray, column: np.ndarray, divergence: float) -> None:
    for slot in range(len(bounds)):
        bounds[slot] = _smaller(bounds[slot], column[slot] - divergence)
