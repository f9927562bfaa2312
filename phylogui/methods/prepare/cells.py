"""Edits that change cells, or what they mean."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import GAP, MISSING, PAD
from phylogui.data.soundness import symbol_fault, unknown_cells
from phylogui.runtime.errors import Refusal

_BASES = b"ACGTURYKMBVDH"
_COMPLEMENTS = bytes.maketrans(_BASES, b"TGCAAYRMKVBHD"), bytes.maketrans(_BASES, b"UGCAAYRMKVBHD")


def residues(cells: np.ndarray) -> np.ndarray:
    """One row without its gaps."""
    return np.frombuffer(cells.tobytes().translate(None, bytes([GAP, PAD])), np.uint8)


def with_cell(alignment: Alignment, row: int, column: int, symbol: str) -> Alignment:
    name, length = alignment.names[row], len(alignment.sequence(row))
    if not 0 <= column < length:
        raise Refusal(f"'{name}' has no column {column + 1:,}. Choose one from 1 to {length:,}.")
    alphabet = alignment.alphabet_at(column)
    codes = {alphabet.symbol(code): code for code in np.flatnonzero(alphabet.masks).tolist() if code != PAD}
    if (code := codes.get(symbol.upper())) is None:
        raise Refusal(f"'{symbol}' cannot stand in column {column + 1:,}. Use one of {' '.join(codes)}")
    cells = alignment.cells.copy()
    cells[row, column] = code
    return replace(alignment, cells=cells)


def with_unknowns_missing(alignment: Alignment) -> Alignment:
    if not (fault := symbol_fault(alignment)):
        return alignment
    cells = alignment.cells.copy()
    for row in fault.rows:
        cells[row, unknown_cells(alignment, row)] = MISSING
    return replace(alignment, cells=cells)


def reverse_complement(sequence: bytes) -> bytes:
    """RNA stays RNA."""
    return sequence.translate(_COMPLEMENTS[b"U" in sequence and b"T" not in sequence])[::-1]


def with_other_strand(alignment: Alignment, rows: Iterable[int]) -> Alignment:
    if alignment.kind != "dna":
        raise Refusal(f"Only DNA and RNA have another strand, and this is {alignment.kind} data.")
    cells = alignment.cells.copy()
    for row in rows:
        other = reverse_complement(alignment.sequence(row))
        cells[row, : len(other)] = np.frombuffer(other, np.uint8)
    return replace(alignment, cells=cells)
