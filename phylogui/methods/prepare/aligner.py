"""MAFFT in a child process, which Stop can end and whose crash cannot take the program with it."""

import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Sequence
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Literal

from phylogui.runtime.errors import Refusal
from phylogui.runtime.parallel import thread_count
from phylogui.runtime.progress import Progress

Strategy = Literal["auto", "fast", "accurate"]

MOST_RESIDUES = 200_000  # in one sequence
_FLAGS = {"auto": ["--auto"], "fast": [], "accurate": ["--localpair", "--maxiterate", "1000"]}
_SPARE_BYTES = 300 * 10**6
_REMEDY = "Try the fast strategy, or fewer or shorter sequences."


def mafft(
    sequences: Sequence[bytes], protein: bool, strategy: Strategy, progress: Progress, onto: Sequence[bytes] = ()
) -> list[bytes]:
    """The sequences with gaps, in the same order. Given the rows of an alignment to add them `onto`, those go first."""
    if len(sequences) + len(onto) == 1:
        return list(sequences)
    flags = [*_FLAGS[strategy], "--amino" if protein else "--nuc", "--thread", str(thread_count())]
    with tempfile.TemporaryDirectory(prefix="phylogui-") as folder:
        if onto:
            added = Path(folder, "added.fasta")
            added.write_bytes(b"".join(b">added%d\n%b\n" % record for record in enumerate(sequences)))
            flags += ["--add", str(added)]
        rows = _in_child(flags, [row.decode() for row in onto or sequences], progress)
    given = [*onto, *sequences]
    if [row.replace(b"-", b"") for row in rows] != [row.replace(b"-", b"") for row in given]:
        raise Refusal(f"The aligner changed a sequence, so its result was not used. {_REMEDY}")
    return rows


def _in_child(flags: list[str], sequences: list[str], progress: Progress) -> list[bytes]:
    progress.check()
    context = multiprocessing.get_context("spawn")  # a fork would copy the window and its threads' locks
    ours, theirs = context.Pipe(duplex=False)
    child = context.Process(target=_align, args=(flags, sequences, theirs), daemon=True)
    with ours:
        with theirs:
            child.start()
        try:
            return _listen(ours, child.pid, progress)
        finally:
            child.kill()
            child.join()


def _listen(pipe: Connection, process_id: int | None, progress: Progress) -> list[bytes]:
    while True:
        progress.check()
        if not pipe.poll(0.05):
            _require_memory(process_id)
            continue
        try:
            kind, value = pipe.recv()
        except (EOFError, OSError):
            progress.check()
            raise Refusal(f"The aligner ended without a result, perhaps for lack of memory. {_REMEDY}") from None
        if kind == "rows":
            return value
        if kind == "error":
            raise Refusal(f"The aligner failed: {value}. {_REMEDY}")
        if "strategy: " in value:
            progress.log(f"Aligning with MAFFT, {value.partition('strategy: ')[2]}.")


def _require_memory(process_id: int | None) -> None:
    """Give up before the aligner drives the whole computer to a halt."""
    import psutil

    if psutil.virtual_memory().available < _SPARE_BYTES and psutil.Process(process_id).memory_info().rss > _SPARE_BYTES:
        raise Refusal(f"There is not enough memory to align these sequences. {_REMEDY}")


def _align(flags: list[str], sequences: list[str], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which then ends us
    threading.Thread(target=_end_with_parent, daemon=True).start()
    import pymafft

    try:
        result = pymafft.run(flags, sequences, progress=lambda line: pipe.send(("line", line)))
        pipe.send(("rows", [row.sequence.upper().encode() for row in result]))
    except ValueError as error:
        pipe.send(("error", str(error)))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
