"""Climbers for the threads to share, since an engine is too large to make anew for each piece of work."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from phylogui.methods.likelihood.climber import Climber
from phylogui.methods.likelihood.guide import Guide
from phylogui.methods.likelihood.problem import Problem
from phylogui.runtime.memory import copies_that_fit
from phylogui.runtime.parallel import thread_count
from phylogui.runtime.progress import Progress


class Crew:
    """Each climber that it lends has the models of `problem`, which may be replaced by a better fit between pieces."""

    def __init__(self, problem: Problem, progress: Progress, constraint: np.ndarray | None = None) -> None:
        self.problem, self.progress, self.guide = problem, progress, Guide(problem, constraint)
        self._muster()

    def __getstate__(self) -> tuple[Any, ...]:
        """On a cluster's worker, the crew makes climbers of its own."""
        return self.problem, self.progress, self.guide

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.problem, self.progress, self.guide = state
        self._muster()

    def _muster(self) -> None:
        self.size = copies_that_fit(self.problem.engine_bytes(), thread_count())
        self._idle: list[Climber] = []
        self._turns = threading.Semaphore(self.size)

    @contextmanager
    def climber(self) -> Iterator[Climber]:
        with self._turns:
            try:
                climber = self._idle.pop()
            except IndexError:
                climber = Climber(self.guide, self.progress)
            climber.progress = climber.likelihood.progress = self.progress
            if climber.likelihood.problem.models is not self.problem.models:
                climber.likelihood.set_models(self.problem.models, self.problem.speeds)
            try:
                yield climber
            finally:
                self._idle.append(climber)
