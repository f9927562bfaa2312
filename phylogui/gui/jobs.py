"""Work that the status bar shows, and that Stop ends."""

from time import monotonic

from PySide6.QtCore import QObject, Signal

from phylogui.gui.workers import Task


class Job:
    """A task with a title, and how far it has come."""

    def __init__(self, task: Task, title: str, can_stop: bool = True) -> None:
        self.task, self.title, self.can_stop = task, title, can_stop
        self.fraction, self.status = 0.0, ""
        self._first_movement: tuple[float, float] | None = None

    def note(self, fraction: float, status: str) -> None:
        self.fraction, self.status = fraction, status
        if fraction and not self._first_movement:  # time spent loading or waiting says nothing of the pace
            self._first_movement = monotonic(), fraction

    @property
    def seconds_left(self) -> float | None:
        """None until there is enough to go by."""
        if not self._first_movement:
            return None
        since, start = self._first_movement
        spent, done = monotonic() - since, self.fraction - start
        return spent * (1 - self.fraction) / done if spent > 2 and done > 0.01 else None


class Jobs(QObject):
    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.active: list[Job] = []

    def watch(self, task: Task, title: str, can_stop: bool = True) -> None:
        """Follow a task that has just begun."""
        job = Job(task, title, can_stop)
        task.progressed.connect(job.note)
        task.progressed.connect(self.changed)
        task.ended.connect(lambda: self._forget(job))
        self.active.append(job)
        self.changed.emit()

    def watch_writing(self, task: Task, title: str) -> None:
        self.watch(task, title, can_stop=False)

    def stop_latest(self) -> None:
        if self.active and self.active[-1].can_stop:
            self.active[-1].task.stop()
            self.changed.emit()

    def _forget(self, job: Job) -> None:
        self.active.remove(job)
        self.changed.emit()
