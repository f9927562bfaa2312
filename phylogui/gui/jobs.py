"""Work that the status bar shows, and that Stop ends."""

import time
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

from phylogui.gui.workers import Failure, Task, notices
from phylogui.runtime.progress import Progress


class Job(Task):
    """A task with a title, which knows how far it has come."""

    def __init__(self, title: str, work: Callable[[Progress], Any]) -> None:
        super().__init__(work)
        self.title = title
        self.fraction, self.status = 0.0, ""
        self._first_movement: tuple[float, float] | None = None
        self.progressed.connect(self._note)

    def _note(self, fraction: float, status: str) -> None:
        self.fraction, self.status = fraction, status
        if fraction and not self._first_movement:  # time spent loading or waiting says nothing of the pace
            self._first_movement = time.monotonic(), fraction

    @property
    def seconds_left(self) -> float | None:
        """None until there is enough to go by."""
        if not self._first_movement:
            return None
        since, start = self._first_movement
        spent, done = time.monotonic() - since, self.fraction - start
        return spent * (1 - self.fraction) / done if spent > 2 and done > 0.01 else None


class Jobs(QObject):
    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.active: list[Job] = []

    def start(
        self,
        title: str,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[Failure], object] = notices.failed.emit,
    ) -> Job:
        """Run `work(progress)` at once, in a worker; then `done(outcome)` or `failed` on the window's thread.

        Work that raises `Stopped` calls neither.
        """
        job = Job(title, work)
        job.succeeded.connect(done)
        job.failed.connect(failed)
        job.logged.connect(notices.said)
        job.progressed.connect(self.changed)
        job.ended.connect(lambda: self._forget(job))
        self.active.append(job)
        job.begin()
        self.changed.emit()
        return job

    def stop_latest(self) -> None:
        if self.active:
            self.active[-1].stop()
            self.changed.emit()

    def _forget(self, job: Job) -> None:
        self.active.remove(job)
        job.deleteLater()
        self.changed.emit()
