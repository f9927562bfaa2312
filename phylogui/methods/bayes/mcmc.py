"""Independent runs side by side, checked for convergence at rounds that depend on nothing but the round before."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from phylogui.methods.bayes.run import TUNING_ROUNDS, Run, Sample
from phylogui.methods.bayes.sampler import Sampler
from phylogui.methods.bayes.target import Target
from phylogui.runtime.memory import require_memory
from phylogui.runtime.parallel import each
from phylogui.runtime.progress import Progress

FIRST_CHECK = 4 * TUNING_ROUNDS  # so that all tuning lies in the burn-in
_CHECK_GROWTH = 1.12
_TURN_SECONDS = 0.5


def most_samples(taxa: int) -> int:
    return 4096 if taxa <= 250 else 2048


@dataclass(eq=False)
class Mcmc:
    """Each run keeps every `interval`-th round. The interval doubles as they grow, which bounds the memory."""

    target: Target
    runs: Sequence[Run]
    seed: int
    interval: int = 1
    next_check: int = FIRST_CHECK

    @property
    def rounds(self) -> int:
        return min(run.round for run in self.runs)

    def samples(self) -> Sample:
        """Those that all runs have reached, stacked by run and sample."""
        count = self.rounds // self.interval
        return Sample(*map(np.array, zip(*(zip(*run.samples[:count], strict=True) for run in self.runs), strict=True)))

    def turns(self, last_round: int | None, progress: Progress) -> Iterator[bool]:
        """Sample until the last round or Stop. Yield about twice a second, and True when a check is due."""
        problem = self.target.engine_problem()
        require_memory(len(self.runs) * (problem.engine_bytes() + 250 * problem.taxa * most_samples(problem.taxa)))
        turn = _Turn(self.target, self.seed, progress)
        while not progress.stopping and self.rounds != last_round:
            goal = min(self.next_check, last_round or self.next_check)
            pieces = [(replace(run, samples=[]), goal, self.interval) for run in self.runs]
            self.runs = [
                replace(advanced, samples=run.samples + advanced.samples)
                for run, advanced in zip(self.runs, each(turn, pieces, len(pieces), spread=progress), strict=True)
            ]
            if is_due := self.rounds == self.next_check:
                self._thin()
                self.next_check = int(self.next_check * _CHECK_GROWTH)
            yield is_due

    def _thin(self) -> None:
        if self.rounds // self.interval > most_samples(self.target.problem.taxa):
            self.interval *= 2
            for run in self.runs:
                run.samples = run.samples[1::2]


class _Turn:
    """Takes a run towards a round, for a moment. The run comes without its samples, since it may travel far."""

    def __init__(self, target: Target, seed: int, progress: Progress) -> None:
        self._target, self._seed, self._progress = target, seed, progress
        self._idle: list[Sampler] = []

    def __call__(self, piece: tuple[Run, int, int]) -> Run:
        try:
            sampler = self._idle.pop()
        except IndexError:
            sampler = Sampler(self._target, self._progress)
        (run, goal, interval), end = piece, time.monotonic() + _TURN_SECONDS
        while run.round < goal and not self._progress.stopping and time.monotonic() < end:
            run.advance(sampler, self._seed, interval)
        self._idle.append(sampler)
        return run
