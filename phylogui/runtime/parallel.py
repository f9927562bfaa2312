"""Independent pieces of work, run on an executor and returned in order."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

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


def _mark_thread() -> None:
    _this_thread.in_piece = True


def each(work: Callable[[Piece], Outcome], pieces: Iterable[Piece], ahead: int = 0) -> Iterator[Outcome]:
    """Yield `work(piece)` for each piece, in order, so that no result depends on the number of threads.

    Pieces are drawn lazily. With `ahead`, piece k is drawn just after outcome k − `ahead` was taken, whatever the
    number of threads, so a generator of pieces may build on earlier outcomes and still be reproducible.
    """
    threads = thread_count()
    if threads == 1:
        yield from map(work, _drawn_ahead(pieces, ahead or 1))
        return
    executor = ThreadPoolExecutor(threads, "piece", _mark_thread)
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
