"""From the rows of any format to an alignment: what the symbols mean, and which type of data they are."""

import string
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import gcd

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import DNA, GAP, PAD, PROTEIN, Alphabet, Kind, standard
from phylogui.data.contents import Contents
from phylogui.formats import limits
from phylogui.runtime.errors import Refusal

DOT = ord(".")
_BLANKS = string.whitespace.encode()
_CANONICAL = bytes.maketrans(string.ascii_lowercase.encode() + b"~", string.ascii_uppercase.encode() + b"-")
_SAMPLE = 200_000  # cells


def codes_of(row: str | bytes) -> bytes:
    """Upper case, with no blanks. A character that no byte can hold becomes '¿', which every alphabet rejects."""
    if isinstance(row, str):
        if not row.isascii():
            row = "".join(c if c < "\x80" or "\xa0" < c <= "\xff" else "¿" for c in "".join(row.split()))
        row = row.encode("latin-1")
    return row.translate(_CANONICAL, _BLANKS)


def cells_of(rows: Sequence[bytes]) -> np.ndarray:
    """A writeable table, in which short rows end in `PAD`."""
    width = max(map(len, rows), default=0)
    limits.require_shape(len(rows), width)
    if not width:
        raise Refusal("It holds no sequence data. Check that the file is complete.")
    cells = np.full((len(rows), width), PAD, np.uint8)
    for target, row in zip(cells, rows, strict=True):
        target[: len(row)] = np.frombuffer(row, np.uint8)
    return cells


def sequences(names: Sequence[str], rows: Sequence[str], dots_are_gaps: bool = False) -> Contents:
    """The contents of a file that does not declare its type of data."""
    codes = [codes_of(row.replace(".", "-") if dots_are_gaps else row) for row in rows]
    cells = cells_of(codes)
    remarks = resolve_dots(cells) if any(b"." in row for row in codes) else ()
    return Contents(Alignment(tuple(names), cells, (detected_alphabet(cells),)), remarks=remarks)


def resolve_dots(cells: np.ndarray) -> tuple[str, ...]:
    """Some programs write a dot for a gap, and others for a match. Those never also spell a match out."""
    first = cells[0]
    is_residue = first >= ord("0")
    dots = sum(np.count_nonzero(row == DOT) for row in cells)
    spelled_out = sum(np.count_nonzero((row == first) & is_residue) for row in cells[1:])
    if DOT not in first and 4 * spelled_out < dots:
        fill_matches(cells, DOT)
        return ("A dot was read as the same symbol as in the first sequence.",)
    for row in cells:
        row[row == DOT] = GAP
    return ("A dot was read as a gap.",)


def fill_matches(cells: np.ndarray, match: int) -> None:
    has_symbol = cells[0] != PAD
    for row in cells[1:]:
        np.copyto(row, cells[0], where=(row == match) & has_symbol)


def detected_alphabet(cells: np.ndarray) -> Alphabet:
    return alphabet_for(_detected_kind(cells), cells)


def _detected_kind(cells: np.ndarray) -> Kind:
    step = cells.size // _SAMPLE + 1
    while gcd(step, cells.shape[1]) > 1:  # or the sample would miss whole columns
        step += 1
    counts = np.bincount(cells.ravel()[::step], minlength=256)

    def total(symbols: str) -> int:
        return int(counts[list(symbols.encode())].sum())

    letters = total(string.ascii_uppercase)
    if total(string.digits) > letters:
        return "standard"
    telling, bases = letters - total("NX"), total("ACGTU")
    only_in_proteins = total("EFIJLOPQZ")
    is_dna = bases >= 0.85 * telling or (only_in_proteins <= 0.01 * telling and bases >= 0.5 * telling)
    return "dna" if is_dna else "protein"


def alphabet_for(kind: str, cells: np.ndarray) -> Alphabet:
    if kind == "standard":
        return standard(states_among(symbols_in(cells)))
    return DNA if kind == "dna" else PROTEIN


def symbols_in(cells: np.ndarray) -> str:
    seen = np.zeros(256, bool)
    for row in cells:
        seen[row] = True
    return "".join(map(chr, np.flatnonzero(seen)))


def states_among(symbols: str) -> str:
    """The digits up to the highest one used, and the letters used; always two states or more."""
    letters = "".join(letter for letter in string.ascii_uppercase if letter in symbols)
    highest = max((int(digit) for digit in string.digits if digit in symbols), default=-1)
    return string.digits[: max(highest + 1, 2 - len(letters))] + letters


def retyped(alignment: Alignment, kind: str) -> Alignment:
    """The same symbols, read as "dna", "protein" or "standard"."""
    if kind == alignment.kind:
        return alignment
    if len(alignment.alphabets) > 1 or alignment.alphabet.sets:
        raise Refusal("The type of mixed data, or of data with polymorphic cells, is fixed by its file.")
    return replace(alignment, alphabets=(alphabet_for(kind, alignment.cells),))


def joined_blocks(pieces: Sequence[tuple[str, str]], block_size: int = 0) -> tuple[list[str], list[str]]:
    """Names and rows from the named pieces of interleaved blocks, in which two rows may share a name."""
    names = [name for name, _ in pieces]
    period = min(block_size, len(names)) or _period(names)
    by_name: dict[str, list[str]] = {}
    for name, piece in pieces:
        by_name.setdefault(name, []).append(piece)
    if len(by_name) < len(names) and names[period:] == names[: len(names) - period]:
        rows = ["".join(piece for _, piece in pieces[row::period]) for row in range(period)]
        mostly_single = 2 * Counter(map(len, by_name.values()))[1] >= len(by_name)
        if period < len(names) or block_size or mostly_single:
            return names[:period], rows
    return list(by_name), ["".join(parts) for parts in by_name.values()]


def _period(names: Sequence[str]) -> int:
    """The length of the first block: up to where the first two names come again."""
    return next((row for row in range(1, len(names) - 1) if names[row : row + 2] == names[:2]), len(names))
