"""MAFFT in a child process, which Stop can end and whose crash cannot take the program with it.

The child is this module. It works in a temporary folder, and ends when its standard input closes, as that of an
orphan does.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Literal

from phylogui.runtime.errors import Refusal
from phylogui.runtime.parallel import thread_count
from phylogui.runtime.progress import Progress

Strategy = Literal["auto", "fast", "accurate"]

MOST_RESIDUES = 200_000  # in one sequence
_FLAGS = {"auto": ["--auto"], "fast": [], "accurate": ["--localpair", "--maxiterate", "1000"]}
_SPARE_BYTES = 300 * 10**6
_REMEDY = "Try the fast strategy, or fewer or shorter sequences."
_GIVEN, _ADDED, _ALIGNED, _LOG = "given.txt", "added.fasta", "aligned.txt", "log.txt"


def mafft(
    sequences: Sequence[bytes], protein: bool, strategy: Strategy, progress: Progress, onto: Sequence[bytes] = ()
) -> list[bytes]:
    """The sequences with gaps, in the same order. Given the rows of an alignment to add them `onto`, those go first."""
    if len(sequences) + len(onto) == 1:
        return list(sequences)
    flags = [*_FLAGS[strategy], "--amino" if protein else "--nuc", "--thread", str(thread_count())]
    with tempfile.TemporaryDirectory(prefix="phylogui-") as name:
        folder = Path(name)
        (folder / _GIVEN).write_bytes(b"\n".join(onto or sequences))
        if onto:
            (folder / _ADDED).write_bytes(b"".join(b">added%d\n%b\n" % record for record in enumerate(sequences)))
            flags += ["--add", str(folder / _ADDED)]
        _run_child(folder, flags, progress)
        rows = (folder / _ALIGNED).read_bytes().upper().replace(b"=", b"-").split()  # = is a new gap in an old one
    if [row.replace(b"-", b"") for row in rows] != [row.replace(b"-", b"") for row in (*onto, *sequences)]:
        raise Refusal(f"The aligner changed a sequence, so its result was not used. {_REMEDY}")
    return rows


def _run_child(folder: Path, flags: list[str], progress: Progress) -> None:
    progress.check()
    with (
        (folder / _LOG).open("wb") as log,
        (folder / _LOG).open(errors="replace") as news,
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(folder), *flags],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            start_new_session=True,  # Ctrl+C is for us
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as child,
    ):
        try:
            last_words = _follow(child, news, progress)
        finally:
            child.kill()
    if child.returncode < 0:
        raise Refusal(f"The aligner ended without a result, perhaps for lack of memory. {_REMEDY}")
    if child.returncode:
        raise Refusal(f"The aligner failed ({last_words}). {_REMEDY}")


def _follow(child: "subprocess.Popen[bytes]", news: IO[str], progress: Progress) -> str:
    """Wait for the child, and give the last line that it wrote."""
    line = ""
    while child.returncode is None:
        progress.check()
        _require_memory(child.pid)
        with suppress(subprocess.TimeoutExpired):
            child.wait(0.05)
        for line in filter(None, map(str.strip, news.readlines())):
            if "strategy: " in line:
                progress.log(f"Aligning with MAFFT, {line.partition('strategy: ')[2]}.")
    return line


def _require_memory(process_id: int) -> None:
    """Give up before the aligner drives the whole computer to a halt."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        if psutil.virtual_memory().available < _SPARE_BYTES < psutil.Process(process_id).memory_info().rss:
            raise Refusal(f"There is not enough memory to align these sequences. {_REMEDY}")


def _align(folder: Path, flags: list[str]) -> None:
    import pymafft

    def end_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    sequences = (folder / _GIVEN).read_text().split()
    result = pymafft.run(flags, sequences, progress=lambda line: print(line, flush=True))
    (folder / _ALIGNED).write_text("\n".join(row.sequence for row in result))


if __name__ == "__main__":
    _align(Path(sys.argv[1]), sys.argv[2:])
