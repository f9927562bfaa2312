"""What travels to a cluster's workers, and what happens to it there."""

import io
import pickle
import threading
import time
from collections.abc import Callable
from typing import Any

import cloudpickle
from distributed import Reschedule, get_worker

from phylogui import __version__
from phylogui.runtime.parallel import enter_piece
from phylogui.runtime.progress import Progress

_stopped_jobs: set[str] = set()


class Parcel:
    """The work of many pieces, with all that it refers to. It reaches each worker once, and is then called for each
    piece. Pieces and outcomes travel as bytes, so that the scheduler needs no PhyloGUI.

    Each `Progress` in it arrives as a silent one, which hears of Stop through `stop_job`.
    Deadlines travel by the scheduler's clock, which is `clock_offset` ahead of this process's `time.monotonic()`.
    """

    def __init__(self, work: Callable[[Any], Any], job: str, clock_offset: float) -> None:
        class Packer(cloudpickle.Pickler):
            def persistent_id(self, value: object) -> float | None:
                return value.deadline + clock_offset if isinstance(value, Progress) else None

        Packer(buffer := io.BytesIO()).dump(work)
        self._version, self._job, self._packed = __version__, job, buffer.getvalue()
        self._opened: dict[int, tuple[Callable[[Any], Any], _Stop]] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_opened": {}}

    def __call__(self, piece: bytes) -> bytes:
        enter_piece()
        thread = threading.get_ident()  # each has a copy of the work, and with it the engines that the work keeps
        work, stop = self._opened.pop(thread) if thread in self._opened else self._open()
        stop.begin_piece()
        try:
            return cloudpickle.dumps(work(pickle.loads(piece)))
        finally:
            if stop.is_abandoned:
                raise Reschedule  # should anyone want it after all, half an outcome must not pass for a whole one
            self._opened[thread] = work, stop

    def _open(self) -> tuple[Callable[[Any], Any], "_Stop"]:
        if self._version != __version__:
            raise ImportError(f"it has version {__version__}")
        stop, clock_offset = _Stop(self._job), time.time() + get_worker().scheduler_delay - time.monotonic()

        class Unpacker(pickle.Unpickler):
            def persistent_load(self, deadline: float) -> Progress:
                return Progress(stop=stop, deadline=deadline - clock_offset)

        return Unpacker(io.BytesIO(self._packed)).load(), stop


def stop_job(job: str) -> None:
    _stopped_jobs.add(job)


class _Stop(threading.Event):
    """Set once the user has asked to stop, or nobody waits for the piece any more."""

    def __init__(self, job: str) -> None:
        super().__init__()
        self._job, self.is_abandoned = job, False

    def begin_piece(self) -> None:
        worker = get_worker()
        self._task = worker.state.tasks[worker.get_current_task()]

    def is_set(self) -> bool:
        self.is_abandoned |= self._task.state == "cancelled"
        return self.is_abandoned or self._job in _stopped_jobs
