"""The NCBI genetic codes, and translation of codons that may hold ambiguity codes or gaps."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

import numpy as np

from phylogui.data.alphabet import DNA, GAP, MISSING, PAD, PROTEIN
from phylogui.runtime.errors import Refusal

STANDARD = 1
STOP = ord("*")
CODONS = tuple(map("".join, product(DNA.states, repeat=3)))  # AAA, AAC, …: a codon's index is 16 a + 4 b + c

_UNKNOWN = ord("X")
_MASKS = DNA.gap_bit * 2  # how many values a cell's mask can take


@dataclass(frozen=True)
class GeneticCode:
    """`amino_acids` has a letter for each of `CODONS`, and * for a stop."""

    number: int
    name: str
    amino_acids: str

    def __str__(self) -> str:
        return f"{self.number}. {self.name}"

    def amino_acid(self, codon: str) -> str:
        return chr(self.translate(np.frombuffer(codon.upper().encode(), np.uint8))[0])

    def translate(self, cells: np.ndarray) -> np.ndarray:
        """Protein cells for the codons along the last axis. One or two bases left over at the end are ignored.

        An ambiguous codon gives the residue that all its readings share (or B, Z or J), and else X. Three gaps give a
        gap, and one or two give X.
        """
        whole = cells[..., : cells.shape[-1] // 3 * 3]
        first, second, third = (DNA.masks[whole[..., position::3]] for position in range(3))
        residues = self._residues[(first.astype(np.uint16) * _MASKS + second) * _MASKS + third]
        residues[whole[..., 2::3] == PAD] = PAD
        return residues

    @cached_property
    def _residues(self) -> np.ndarray:
        """The translation of every three masks."""
        letters = sorted(set(self.amino_acids))
        meanings = np.array([1 << letters.index(letter) for letter in self.amino_acids]).reshape(4, 4, 4)
        allows = (np.arange(DNA.gap_bit)[:, None] >> np.arange(4)) & 1
        for _ in range(3):  # widen each position in turn from four bases to the sixteen sets of bases
            meanings = np.bitwise_or.reduce(np.moveaxis(meanings, 0, -1)[..., None, :] * allows, axis=-1)
        residues = np.full((_MASKS,) * 3, _UNKNOWN, np.uint8)
        of_bases = residues[: DNA.gap_bit, : DNA.gap_bit, : DNA.gap_bit]
        pairs = [(symbol, pair) for symbol, pair in PROTEIN.ambiguities if len(pair) == 2]
        for symbol, members in (*zip(letters, letters, strict=True), *pairs):
            of_bases[meanings == sum(1 << letters.index(member) for member in members)] = ord(symbol)
        for code in (GAP, MISSING):
            residues[(DNA.masks[code],) * 3] = code
        return residues.ravel()


@cache
def genetic_codes() -> dict[int, GeneticCode]:
    """Every code, by its NCBI number. A codon that is a stop only at the end of a gene counts as its amino acid."""
    from Bio.Data import CodonTable

    return {
        number: GeneticCode(number, table.names[0], "".join(table.forward_table.get(codon, "*") for codon in CODONS))
        for number, table in sorted(CodonTable.unambiguous_dna_by_id.items())
    }


def genetic_code(number: int = STANDARD) -> GeneticCode:
    if number not in genetic_codes():
        known = ", ".join(map(str, genetic_codes()))
        raise Refusal(f"There is no genetic code {number}. Use one of the NCBI numbers {known}.")
    return genetic_codes()[number]
