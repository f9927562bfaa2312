"""FASTA, read in one pass straight into the table of cells."""

import codecs
import re
from collections.abc import Iterable, Iterator

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import GAP, PAD
from phylogui.data.contents import Contents
from phylogui.formats import limits
from phylogui.formats.cells import DOT, codes_of, detected_alphabet, resolve_dots
from phylogui.formats.names import NameRule, without
from phylogui.formats.source import decoded, refuse_binary, tidied
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress

NAMES = NameRule(without())

_NEWLINE = ord("\n")
_BATCH = 1 << 18  # cells that are checked together, while they are in the cache
_LONG_ROW = 2000  # from here on NumPy drops the line ends faster than `bytes.replace`
_COMMENT_LINE = re.compile(rb"^[ \t]*[;#].*", re.MULTILINE)


def read(text: str, progress: Progress) -> Contents:
    data = text.encode(errors="replace")
    return read_blocks([data], len(data))


def read_blocks(blocks: Iterable[bytes], expected_size: int) -> Contents:
    """From bytes that start with '>', in any encoding that keeps ASCII as it is."""
    headers: list[bytes] = []
    rows = _Rows(expected_size)
    for record in _records(blocks):
        header, _, body = record.partition(b"\n")
        headers.append(header)
        rows.add(body)
    cells = rows.table()
    remarks = resolve_dots(cells) if rows.has_dots else ()
    lines = tidied(decoded(b"\n".join(headers))).split("\n")
    names = tuple(line.strip() or f"unnamed_{row}" for row, line in enumerate(lines, 1))
    return Contents(Alignment(names, cells, (detected_alphabet(cells),)), remarks=remarks)


def _records(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """What lies between one header's '>' and the next. A '>' within a header belongs to the name."""
    parts: list[bytes] = []
    in_header = started = False
    for block in blocks:
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        start = 0
        while True:
            sequence_start = block.find(b"\n", start) if in_header else start
            in_header = sequence_start < 0
            if in_header or (mark := block.find(b">", sequence_start)) < 0:
                break
            if started:
                yield b"".join([*parts, block[start:mark]])
            parts, start, in_header, started = [], mark + 1, True, True
        parts.append(block[start:])
    yield b"".join(parts)


class _Rows:
    """Rows laid end to end in one buffer, which becomes the table when they are equally long."""

    def __init__(self, capacity: int) -> None:
        self.has_dots = False
        self._buffer = np.empty(capacity, np.uint8)
        self._lengths: list[int] = []
        self._used = self._longest = self._checked = 0
        self._unchecked: list[bytes] = []

    def add(self, body: bytes) -> None:
        """Most files need only their line ends dropped, so do that first and check a batch of rows at a time."""
        self._unchecked.append(body)
        self._reserve(len(body))
        if len(body) >= _LONG_ROW:
            self._add_long(body)
        else:
            self._append(body.replace(b"\n", b""))
        if self._used - self._checked > _BATCH or len(self._unchecked) > 10_000:
            self._check()

    def _reserve(self, size: int) -> None:
        if self._used + size > len(self._buffer):
            self._buffer.resize((self._used + size) * 5 // 4, refcheck=False)

    def _add_long(self, body: bytes) -> None:
        width = max(body.find(b"\n"), 0)
        count = len(body) // (width + 1)
        lines = np.frombuffer(body, np.uint8, count * (width + 1)).reshape(count, width + 1)
        if not (lines[:, width] == _NEWLINE).all():
            count, lines = 0, lines[:0]
        self._buffer[self._used : self._used + count * width].reshape(count, width)[:] = lines[:, :width]
        self._used += count * width
        self._append(body[lines.size :].replace(b"\n", b""))
        self._lengths[-1] += count * width

    def _append(self, codes: bytes) -> None:
        self._buffer.data[self._used : self._used + len(codes)] = codes
        self._used += len(codes)
        self._lengths.append(len(codes))

    def _check(self) -> None:
        batch, first = self._buffer[self._checked : self._used], len(self._lengths) - len(self._unchecked)
        lowest, highest = batch.min(initial=GAP), batch.max(initial=GAP)
        if lowest < ord("*") or highest > ord("z") or (batch == ord(";")).any():
            self._used = self._checked
            del self._lengths[first:]
            for body in self._unchecked:
                self._append(_cleaned(body))
        elif highest >= ord("a"):
            shift = (batch >= ord("a")).view(np.uint8)
            shift *= ord("a") - ord("A")
            batch -= shift
        self.has_dots = self.has_dots or bool((self._buffer[self._checked : self._used] == DOT).any())
        self._longest = max([self._longest, *self._lengths[first:]])
        self._checked, self._unchecked = self._used, []
        limits.require_shape(len(self._lengths), self._longest)

    def table(self) -> np.ndarray:
        self._check()
        if not self._longest:
            raise Refusal("It has names but no sequences. Each sequence goes on the lines below its '>' line.")
        shape = len(self._lengths), self._longest
        if self._used == shape[0] * shape[1]:
            return self._buffer[: self._used].reshape(shape)
        cells, start = np.full(shape, PAD, np.uint8), 0
        for row, length in zip(cells, self._lengths, strict=True):
            row[:length] = self._buffer[start : start + length]
            start += length
        return cells


def _cleaned(body: bytes) -> bytes:
    refuse_binary(b"\0" in body)
    if b";" in body or b"#" in body:
        body = _COMMENT_LINE.sub(b"", body)
    body = body.replace(codecs.BOM_UTF8, b"").removesuffix(b"\x1a")
    codes = codes_of(body if body.isascii() else decoded(body))
    is_numbered = re.match(rb"1[A-Z?-]{10}", codes)  # pasted from a GenBank record, with its positions
    return codes.translate(None, b"0123456789").removesuffix(b"//") if is_numbered else codes


def write(contents: Contents, remarks: list[str]) -> Iterator[str | bytes]:
    assert contents.alignment
    for row, name in enumerate(contents.alignment.names):
        yield from (f">{name}\n", contents.alignment.sequence(row), "\n")
