"""Exhaustive search and branch and bound, which are sure to find the shortest trees."""

import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from phylogui.methods.parsimony.characters import Characters
from phylogui.methods.parsimony.enumeration import Descent, descend, expand
from phylogui.methods.parsimony.fitch import UNLIMITED
from phylogui.methods.parsimony.lookahead import masks_for
from phylogui.methods.parsimony.scorers import reset, working_copy
from phylogui.methods.parsimony.scoring import Scorer, add_tip, first_three, length_at
from phylogui.methods.parsimony.shortest import Shortest
from phylogui.runtime.progress import Progress
from phylogui.runtime.simd import WORDS

_MOST_COUNTED = 100_000
_MOST_BINS = 1 << 20
_WORK_BETWEEN_CHECKS = 1 << 28  # bytes of rows
_SAMPLE, _TIMED_SECONDS = 400, 0.03


class Visit(NamedTuple):
    """A tree of the first `size` of `tips`. The next tip may go on the branches of the ports `kept`: on any other,
    every finished tree would be longer than `bound`."""

    back: np.ndarray
    tips: np.ndarray
    size: int
    kept: np.ndarray
    bound: int


class Exact:
    """The walk over all trees, but for those that the length in `shortest` rules out, unless it is `exhaustive`."""

    def __init__(
        self, characters: Characters, tips: Scorer, shortest: Shortest, exhaustive: bool,
        column_weights: np.ndarray | None = None
    ) -> None:  # fmt: skip
        self._scorer, self._shortest, self._taxa = working_copy(tips), shortest, len(tips.sets)
        self._exhaustive = exhaustive
        self._tips = self._farthest_three_first()
        self._novelties = _novelties(characters, self._tips[:3] // 3, column_weights)
        bound = sum(int(b.most * b.informative @ b.weights(column_weights)) for b in characters.blocks)
        self.bin_width = 1 + bound // _MOST_BINS
        self.histogram = np.zeros(bound // self.bin_width + 1 if exhaustive else 0, np.int64)
        self._budget = 1 + _WORK_BETWEEN_CHECKS // (self._taxa**2 * max(tips.sets[0].nbytes, 128))
        self._found = np.empty((256, 3 * (2 * self._taxa - 2)), np.int32)
        self._begin()

    @property
    def skips_ties(self) -> bool:
        """There can be no end of equally short trees, so past some number only shorter ones are looked for."""
        return self._shortest.count > _MOST_COUNTED

    def search(self, progress: Progress) -> bool:
        """Return whether it got to the end."""
        self._begin()
        while self._size > 2 and not progress.stopping:
            length, count = self._go_on()
            self._shortest.offer(self._found[:count], length)
            progress.report(self._share_done())
        return self._size == 2

    def visits(self) -> Iterator[Visit]:
        """The same search, with a halt at each partial tree."""
        self._begin()
        self._budget, descent = 1, self._descent
        while self._size > 2:
            length, count = self._go_on()
            self._shortest.offer(self._found[:count], length)
            if (size := self._size) > 2:
                kept = descent.choices[size, : descent.breadth[size], 0].copy()
                yield Visit(self._back.copy(), descent.tips.copy(), size, kept, self._longest())

    def seconds(self, progress: Progress) -> float:
        """An estimate, from the size of the walk and the time that some of its steps take. Stop spoils it."""
        nodes, steps = self._partial_trees(progress), 1
        self._begin()
        self._go_on()  # untimed, since it may have to compile
        started = time.thread_time()
        while self._size > 2 and time.thread_time() < started + _TIMED_SECONDS:
            self._go_on()
            steps += self._budget
        spent = time.thread_time() - started
        return spent * max(nodes / steps, 1) if self._size > 2 else spent

    def _begin(self) -> None:
        taxa, self._back = self._taxa, first_three(self._tips)
        length, place, breadth = np.zeros(taxa + 1, np.int64), np.full(taxa + 1, -1), np.zeros(taxa + 1, np.int64)
        length[3] = self._length(self._back)
        choices = np.empty((taxa + 1, 2 * taxa, 2), np.int64)
        room = np.empty_like(self._novelties[0][0]), masks_for(self._scorer, taxa)
        self._descent = Descent(self._tips.copy(), length, choices, breadth, place, *self._novelties, *room)
        self._size = 3 if taxa > 3 else 2
        self.histogram[:] = 0
        if taxa == 3 and self._exhaustive:
            self.histogram[length[3] // self.bin_width] = 1

    def _longest(self) -> int:
        return self._shortest.length - self.skips_ties

    def _go_on(self) -> tuple[int, int]:
        where = self._scorer, self._back, self._descent, self._size, self._longest()
        self._size, length, count = descend(*where, self._budget, self._found, self.histogram, self.bin_width)
        return length, count

    def _share_done(self) -> float:
        """As if the choices at a partial tree all took as long."""
        shares = 1 / np.cumprod(self._descent.breadth[3 : self._size], dtype=float)
        return float(shares @ (self._descent.place[3 : self._size] - 1)) if self._size > 2 else 1

    def _length(self, back: np.ndarray) -> int:
        reset(self._scorer)
        return length_at(self._scorer, back, 3 * self._taxa)

    def _farthest_three_first(self) -> np.ndarray:
        tips = 3 * np.arange(self._taxa)
        for slot in 0, 1, 2, 0, 1, 2:
            swaps = [_swapped(tips, slot, other) for other in (slot, *range(3, self._taxa))]
            tips = max(swaps, key=lambda order: self._length(first_three(order)))
        return tips

    def _partial_trees(self, progress: Progress) -> float:
        """How many the walk will visit, estimated by following a random sample of them (after Knuth 1975)."""
        self._begin()
        rng, descent = np.random.default_rng(0), self._descent
        sample, at_this_size, total = [(self._back, self._tips, descent.length[3])], 1.0, 1.0
        for size in range(3, self._taxa - 1):
            grown = []
            for back, descent.tips[:], descent.length[size] in sample:
                expand(self._scorer, back, descent, size, UNLIMITED if self._exhaustive else self._longest())
                tips = descent.tips.copy()
                grown += [(back, tips, *choice) for choice in descent.choices[size, : descent.breadth[size]].tolist()]
            if not grown or progress.stopping:
                break
            at_this_size *= len(grown) / len(sample)
            total += at_this_size
            sample = []
            for index in rng.permutation(len(grown))[:_SAMPLE]:
                back, tips, target, length = grown[index]
                sample.append((back.copy(), tips, length))
                add_tip(sample[-1][0], size, int(tips[size]), target)
        return total


def _swapped(tips: np.ndarray, one: int, other: int) -> np.ndarray:
    tips = tips.copy()
    tips[[one, other]] = tips[[other, one]]
    return tips


def _novelties(characters: Characters, first: np.ndarray, weights: np.ndarray | None) -> tuple[np.ndarray, int]:
    """For each taxon, a bit for each state that it lacks, of those that some taxon surely has and the `first` lack.
    Each takes a step that is still to come. The second value is the least that such a step costs."""
    blocks = [block for block in characters.blocks if block.has_equal_costs]
    lacks = [np.zeros((len(characters.names), 1), bool)]
    for block in blocks:
        cells = block.masks[block.cells]
        known = np.where(np.bitwise_count(cells) < len(block.states), cells, 0)
        sure = np.bitwise_or.reduce(np.where(np.bitwise_count(cells) == 1, cells, 0))
        seen = np.bitwise_or.reduce(known[first])
        repeats = block.weights(weights) * (block.informative & (seen > 0))
        for state in range(len(block.states)):
            lacks.append(np.repeat(known >> state & 1 == 0, repeats * ((sure & ~seen) >> state & 1 == 1), axis=1))
    bits = np.hstack(lacks)
    packed = np.packbits(np.pad(bits, ((0, 0), (0, -bits.shape[1] % (64 * WORDS)))), axis=1)
    return np.ascontiguousarray(packed).view(np.uint64), min((int(block.costs.max()) for block in blocks), default=0)
