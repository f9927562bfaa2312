"""Independent pieces of work, run on threads or on a cluster, and returned in order."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import TypeVar

from phylogui.runtime.errors import Refusal, Stopped
from phylogui.runtime.progress import Progress

Piece = TypeVar("Piece")
Outcome = TypeVar("Outcome")

_threads = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_this_thread = threading.local()


def use_threads(count: int) -> None:
    global _threads
    _threads = count


def thread_count() -> int:
    """How many threads the caller may use: one inside a piece, whose siblings have the others."""
    return 1 if getattr(_this_thread, "in_piece", False) else _threads


def enter_piece() -> None:
    _this_thread.in_piece = True


@contextmanager
def on_cluster(address: str | None, progress: Progress) -> Iterator[Progress]:
    """The progress for a job whose pieces go to this Dask scheduler or, without an address, to threads.

    A cluster that fails acts like Stop, so the job ends with what it has. Keep that inside the block, since leaving
    the block then raises the refusal.
    """
    if not (address := (address or "").strip()):
        yield progress
        return
    try:
        from phylogui.runtime.cluster import Cluster
    except ModuleNotFoundError as error:
        raise Refusal(
            f"A cluster needs Dask, but {error.name} is not installed. Install PhyloGUI with the extra 'cluster'."
        ) from None
    with closing(Cluster(address, progress)) as cluster:
        try:
            yield replace(progress, cluster=cluster)
        except Stopped:
            if not cluster.failure:
                raise
            raise Refusal(f"{cluster.failure} Nothing had finished.") from None
    if cluster.failure:
        raise Refusal(f"{cluster.failure} What had finished is kept.")


def each(
    work: Callable[[Piece], Outcome], pieces: Iterable[Piece], ahead: int = 0, spread: Progress | None = None
) -> Iterator[Outcome]:
    """Yield `work(piece)` for each piece, in order, so that no result depends on the number of threads.

    Pieces are drawn lazily. With `ahead`, piece k is drawn just after outcome k − `ahead` was taken, whatever the
    number of threads, so a generator of pieces may build on earlier outcomes and still be reproducible.

    Pieces that are worth sending away give their progress as `spread`, and go to its cluster if it has one. There,
    `work` is a copy, sent once for successive calls with the same object, and pieces and outcomes are copies too. So
    put large inputs in `work`, return all that matters, and end at once when the progress is stopping.
    """
    if spread and spread.cluster:
        yield from spread.cluster.each(work, pieces, ahead, spread)
        return
    threads = thread_count()
    if threads == 1:
        yield from map(work, _drawn_ahead(pieces, ahead or 1))
        return
    executor = ThreadPoolExecutor(threads, "piece", enter_piece)
    try:
        futures: Iterator[Future[Outcome]] = (executor.submit(work, piece) for piece in pieces)
        for future in _drawn_ahead(futures, ahead or 2 * threads):
            yield future.result()
    finally:
        executor.shutdown(cancel_futures=True)


def _drawn_ahead(items: Iterable[Piece], count: int) -> Iterator[Piece]:
    waiting: deque[Piece] = deque()
    for item in items:
        waiting.append(item)
        if len(waiting) >= count:
            yield waiting.popleft()
    yield from waiting
