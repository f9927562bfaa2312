"""Exhaustive search and branch and bound, which are sure to find the shortest trees."""

import time
from collections.abc import Callable

import numpy as np

from phylogui.methods.parsimony.characters import Characters
from phylogui.methods.parsimony.climber import first_three
from phylogui.methods.parsimony.enumeration import Descent, descend
from phylogui.methods.parsimony.fitch import UNLIMITED
from phylogui.methods.parsimony.scorers import reset, working_copy
from phylogui.methods.parsimony.scoring import Scorer, add_tip, addition_costs, length_at
from phylogui.methods.parsimony.shortest import Shortest
from phylogui.runtime.progress import Progress

MOST_COUNTED = 100_000
_MOST_BINS = 1 << 20
_WORK_BETWEEN_CHECKS = 1 << 26  # bytes of rows
_SAMPLE, _TIMED_SECONDS = 150, 0.03


class Exact:
    """The walk over all trees, but for those that the length in `shortest` rules out, unless it is `exhaustive`."""

    def __init__(
        self, characters: Characters, tips: Scorer, shortest: Shortest, exhaustive: bool,
        column_weights: np.ndarray | None = None
    ) -> None:  # fmt: skip
        self._scorer, self._shortest, self._taxa = working_copy(tips), shortest, len(tips.sets)
        self._exhaustive = exhaustive
        self._tips = self._farthest_first()
        self._ahead = _steps_ahead(characters, self._tips // 3, column_weights)
        bound = sum(int(b.most * b.informative @ b.weights(column_weights)) for b in characters.blocks)
        self.bin_width = 1 + bound // _MOST_BINS
        self.histogram = np.zeros(bound // self.bin_width + 1 if exhaustive else 0, np.int64)
        self._budget = 1 + _WORK_BETWEEN_CHECKS // (self._taxa * max(tips.sets[0].nbytes, 128))
        self._found = np.empty((256, 3 * (2 * self._taxa - 2)), np.int32)
        self._begin()

    def search(self, should_stop: Callable[[], bool], progress: Progress) -> bool:
        """Return whether it got to the end. Past `MOST_COUNTED` equally short trees, it looks only for shorter ones."""
        self._begin()
        while self._size > 2 and not should_stop():
            length, count = self._go_on()
            self._shortest.offer(self._found[:count], length)
            progress.report(self._share_done())
        return self._size == 2

    def seconds(self) -> float:
        """An estimate, from the size of the walk and the time that its first steps take."""
        nodes, steps, started = self._partial_trees(), 0, time.thread_time()
        self._begin()
        while self._size > 2 and time.thread_time() < started + _TIMED_SECONDS:
            self._go_on()
            steps += self._budget
        spent = time.thread_time() - started
        return spent * max(nodes / steps, 1) if self._size > 2 else spent

    def _begin(self) -> None:
        taxa, self._back = self._taxa, first_three(self._tips)
        length, costs = np.zeros(taxa + 1, np.int64), np.empty((taxa, 3 * taxa), np.int64)
        length[3] = self._length(self._back)
        self._descent = Descent(self._tips, self._ahead, length, costs, np.full(taxa + 1, -1))
        self._size = 3 if taxa > 3 else 2
        self.histogram[:] = 0
        if taxa == 3 and self._exhaustive:
            self.histogram[length[3] // self.bin_width] = 1

    def _go_on(self) -> tuple[int, int]:
        longest = self._shortest.length - (self._shortest.count > MOST_COUNTED)
        where = self._scorer, self._back, self._descent, self._size
        self._size, length, count = descend(*where, longest, self._budget, self._found, self.histogram, self.bin_width)
        return length, count

    def _room(self, size: int, length: int) -> int:
        """What the next taxon may add to a partial tree."""
        return UNLIMITED - 1 if self._exhaustive else self._shortest.length - length - int(self._ahead[size + 1])

    def _share_done(self) -> float:
        """As if the open branches of a partial tree all took as long."""
        done, share = 0.0, 1.0
        for size in range(3, self._size):
            is_open = self._descent.costs[size, : 3 * (size - 2)] <= self._room(size, self._descent.length[size])
            share /= max(is_open.sum(), 1)
            done += share * is_open[: self._descent.place[size] - 1].sum()
        return done

    def _length(self, back: np.ndarray) -> int:
        reset(self._scorer)
        return length_at(self._scorer, back, 3 * self._taxa)

    def _costs(self, back: np.ndarray, size: int, tip: int) -> np.ndarray:
        costs = np.empty(3 * (size - 2), np.int64)
        addition_costs(self._scorer, back, tip, UNLIMITED, costs)
        return costs

    def _farthest_first(self) -> np.ndarray:
        """The tips in an order that makes partial trees long soon: next comes the one that fits worst."""
        tips = 3 * np.arange(self._taxa)
        for slot in 0, 1, 2, 0, 1, 2:
            swaps = [_swapped(tips, slot, other) for other in (slot, *range(3, self._taxa))]
            tips = max(swaps, key=lambda order: self._length(first_three(order)))
        back = first_three(tips)
        reset(self._scorer)
        for size in range(3, self._taxa):
            costs = np.array([self._costs(back, size, tip) for tip in tips[size:].tolist()])
            worst = int(costs.min(axis=1).argmax())
            tips = _swapped(tips, size, size + worst)
            add_tip(self._scorer, back, int(tips[size]), 3 * (size - 2), int(costs[worst].argmin()))
        return tips

    def _partial_trees(self) -> float:
        """How many the walk will visit, estimated by following a random sample of them (after Knuth 1975)."""
        rng, back = np.random.default_rng(0), first_three(self._tips)
        sample, at_this_size, total = [(back, self._length(back))], 1.0, 1.0
        for size in range(3, self._taxa - 1):
            tip, grown = int(self._tips[size]), []
            for back, length in sample:
                reset(self._scorer)
                costs = self._costs(back, size, tip)
                places = np.flatnonzero(costs <= self._room(size, length)).tolist()
                grown += [(back, place, length + int(costs[place])) for place in places]
            if not grown:
                break
            at_this_size *= len(grown) / len(sample)
            total += at_this_size
            picked = [grown[index] for index in rng.permutation(len(grown))[:_SAMPLE]]
            sample = [(back.copy(), length) for back, _, length in picked]
            for (back, _), (_, place, _) in zip(sample, picked, strict=True):
                add_tip(self._scorer, back, tip, 3 * (size - 2), place)
        return total


def _swapped(tips: np.ndarray, one: int, other: int) -> np.ndarray:
    tips = tips.copy()
    tips[[one, other]] = tips[[other, one]]
    return tips


def _steps_ahead(characters: Characters, order: np.ndarray, column_weights: np.ndarray | None) -> np.ndarray:
    """For each number of taxa, the steps that the rest must add: one for each state that none before them can have."""
    added = np.zeros(len(order) + 1, np.int64)
    for block in characters.blocks:
        if not block.has_equal_costs:
            continue
        cells = block.masks[block.cells[order][:, block.informative]]
        known = np.where(np.bitwise_count(cells) < len(block.states), cells, 0)
        seen = np.bitwise_or.accumulate(known)[:-1]
        is_new = (cells[1:] & seen == 0) & (seen > 0)
        added[1:-1] += is_new @ block.weights(column_weights)[block.informative] * block.costs.max()
    return added[::-1].cumsum()[::-1].copy()
