"""Recognising protein-coding DNA, and finding its reading frames."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import DNA, GAP, PAD
from phylogui.data.genetic_code import STANDARD, STOP, GeneticCode, genetic_code
from phylogui.methods.prepare.cells import residues
from phylogui.methods.prepare.strands import spread

# Standard, vertebrate and invertebrate mitochondrial, and ciliate: one for each common set of stop codons.
_USUAL_CODES = (1, 2, 5, 6)
_SAMPLE_ROWS = 16
_LONGEST_GENE = 120_000
_LONGEST_SLIP = 30  # a longer gap is more likely a stretch that was not sequenced
_STOPS_OF_A_SHIFT = 3
_SURPRISE = 6  # −ln of the chance that one frame of random DNA looks this much like a gene


class Reading(NamedTuple):
    """How the columns of an aligned gene are read. The first whole codon starts in column `offset`."""

    code: GeneticCode
    offset: int


def coding_code(gene: Alignment) -> GeneticCode | None:
    """The first usual code under which half the sequences have an open frame that chance hardly explains."""
    if gene.kind != "dna" or gene.column_count > _LONGEST_GENE:
        return None
    sample = _sample(gene)
    lengths = {len(bases) for bases in sample}
    whole_codons = np.log(3) * min(len(lengths), 4) * all(length % 3 == 0 for length in lengths)
    for code in map(genetic_code, _USUAL_CODES):
        surprises = [
            _surprise(bases, code, frames, whole_codons) for bases in sample if (frames := open_frames(bases, code))
        ]
        if surprises and 2 * len(surprises) >= len(sample) and np.median(surprises) >= _SURPRISE:
            return code
        # Stops only near the ends mean untranslated flanks, and are no sign of another code.
        trimmed = [bases[len(bases) // 12 : -len(bases) // 12] for bases in sample]
        if code.number == STANDARD and 2 * sum(bool(open_frames(bases, code)) for bases in trimmed) > len(sample):
            break
    return None


def _sample(gene: Alignment) -> list[np.ndarray]:
    """The more complete of some sequences, since a short fragment has open frames by chance."""
    rows = [residues(gene.cells[row]) for row in spread(gene.taxon_count, 2 * _SAMPLE_ROWS)]
    known = [np.count_nonzero(DNA.indices[bases] >= 0) for bases in rows]
    return [bases for bases, count in zip(rows, known, strict=True) if 2 * count > max(known)]


def _surprise(bases: np.ndarray, code: GeneticCode, frames: list[int], whole_codons: float) -> float:
    """The stops to expect from the composition, and the signs of a complete gene."""
    counts = np.bincount(DNA.indices[bases] + 1, minlength=5)[1:]
    share = counts / counts.sum()
    is_stop = np.frombuffer(code.amino_acids.encode(), np.uint8) == STOP
    surprise = counts.sum() / 3 * np.einsum("i,j,k->ijk", share, share, share).ravel()[is_stop].sum()
    if 0 in frames and len(protein := code.translate(bases)):
        surprise += whole_codons + np.log(64) * (protein[0] == ord("M")) + np.log(64 / 3) * (protein[-1] == STOP)
    return float(surprise)


def inner_stops(bases: np.ndarray, code: GeneticCode) -> list[int]:
    """For each frame, the stops before the last codon that says anything."""
    return [code.translate(bases[frame:]).tobytes().rstrip(b"X?-")[:-1].count(STOP) for frame in range(3)]


def open_frames(bases: np.ndarray, code: GeneticCode) -> list[int]:
    return [frame for frame, stops in enumerate(inner_stops(bases, code)) if not stops]


def best_frames(sequences: Sequence[np.ndarray], code: GeneticCode) -> tuple[list[int], list[int]]:
    """Each sequence's frame with the fewest stops, and how many those are. Where frames tie, the one wins whose
    translation is most like that of the clearest sequence."""
    stops = [inner_stops(bases, code) for bases in sequences]
    tied = [[frame for frame in range(3) if counts[frame] == min(counts)] for counts in stops]

    def peptides(row: int, frame: int) -> set[bytes]:
        protein = code.translate(sequences[row][frame:]).tobytes()
        return {protein[start : start + 4] for start in range(len(protein) - 3)}

    clearest = min(range(len(stops)), key=lambda row: (min(stops[row]), len(tied[row]), -len(sequences[row])))
    known = peptides(clearest, tied[clearest][0])
    frames = [
        max(each, key=lambda frame: len(peptides(row, frame) & known)) if each[1:] else each[0]
        for row, each in enumerate(tied)
    ]
    return frames, [min(counts) for counts in stops]


def column_reading(gene: Alignment, code: GeneticCode) -> Reading:
    """The frame in which the columns hold the fewest stops and, after that, the fewest codons split by gaps."""
    cells = gene.cells[spread(gene.taxon_count, 2 * _SAMPLE_ROWS)]

    def flaws(reading: Reading) -> tuple[int, int]:
        return int(stop_codons(cells, reading).sum()), int(_is_split(codons(cells, reading.offset)).sum())

    return min((Reading(code, offset) for offset in range(3)), key=flaws)


def codons(cells: np.ndarray, offset: int) -> np.ndarray:
    """A view of the whole codons: rows × codons × 3."""
    count = max(cells.shape[1] - offset, 0) // 3
    return cells[:, offset : offset + 3 * count].reshape(len(cells), count, 3)


def stop_codons(cells: np.ndarray, reading: Reading) -> np.ndarray:
    """Rows × codons: the stops that do not end the gene. It ends with a row's last residue, or at a stop after which
    hardly any row goes on."""
    protein = reading.code.translate(cells[:, reading.offset :])
    says = ~np.isin(protein, [GAP, PAD, *b"X?"])
    stops = (protein == STOP) & _before_last(says)
    ends = np.flatnonzero(2 * (protein == STOP).sum(axis=0) > np.maximum(says.sum(axis=0), len(cells) // 2))
    if len(ends) and ends[0] > 0.9 * protein.shape[1]:
        stops[:, ends[0] :] = False
    return stops


def frame_shifts(cells: np.ndarray, longest: int = _LONGEST_SLIP) -> np.ndarray:
    """Rows × columns: the last column of each inner gap whose length is no multiple of three."""
    shifts = np.zeros(cells.shape, bool)
    for row, each in enumerate(cells):
        filled = np.flatnonzero((each != GAP) & (each != PAD))
        gaps = np.diff(filled) - 1
        shifts[row, filled[1:][(gaps % 3 > 0) & (gaps <= longest)] - 1] = True
    return shifts


def split_codons(cells: np.ndarray, offset: int) -> np.ndarray:
    """Rows × codons: those inside a sequence that are partly gap."""
    triples = codons(cells, offset)
    filled = (triples != GAP).any(axis=2)
    return _is_split(triples) & _before_last(filled) & _before_last(filled[:, ::-1])[:, ::-1]


def _is_split(triples: np.ndarray) -> np.ndarray:
    return (triples == GAP).sum(axis=2, dtype=np.uint8) % 3 > 0


def _before_last(marked: np.ndarray) -> np.ndarray:
    """Whether each row has a mark further on."""
    before = np.zeros_like(marked)
    before[:, :-1] = np.logical_or.accumulate(marked[:, :0:-1], axis=1)[:, ::-1]
    return before


def is_in_frame(gene: Alignment, reading: Reading) -> bool:
    """Whether the columns can be read three by three: few sequences have both a frame shift and a stop."""
    cells = gene.cells[spread(gene.taxon_count, 2 * _SAMPLE_ROWS)]
    flawed = frame_shifts(cells, gene.column_count).any(axis=1) & stop_codons(cells, reading).any(axis=1)
    return bool(2 * flawed.sum() < len(cells))


def rows_off_frame(gene: Alignment, reading: Reading) -> list[int]:
    """The rows with several stops that, from the first of them on, read far better in another frame."""
    stops = stop_codons(gene.cells, reading)
    counts = stops.sum(axis=1)

    def fewest_stops(row: int) -> int:
        return min(inner_stops(residues(gene.cells[row, 3 * stops[row].argmax() :]), reading.code))

    return [row for row in np.flatnonzero(counts >= _STOPS_OF_A_SHIFT).tolist() if 2 * fewest_stops(row) < counts[row]]
