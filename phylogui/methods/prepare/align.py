"""Aligning sequences, and adding some to an alignment.

The aligner sees only stand-in letters and says where the gaps go. The user's own symbols are then put back, one or
(for codons) three for each letter, so none can be changed or lost.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import DNA, GAP, MISSING, PROTEIN, Alphabet
from phylogui.data.genetic_code import STANDARD, GeneticCode, genetic_code
from phylogui.data.soundness import empty_rows, is_ragged, length_fault, symbol_fault
from phylogui.methods.prepare.aligner import MOST_RESIDUES, Strategy, mafft
from phylogui.methods.prepare.cells import residues, with_other_strand
from phylogui.methods.prepare.coding import best_frames, coding_code, column_reading, is_in_frame
from phylogui.methods.prepare.genes import gene_by_gene, is_range
from phylogui.methods.prepare.strands import reversed_rows, spread
from phylogui.methods.prepare.taxa import with_rows, without_rows
from phylogui.runtime.errors import Refusal, listed
from phylogui.runtime.progress import Progress

Unit = Literal["auto", "codons", "residues"]

_FRAME_WINDOW = 31  # bases; a change of frame must last half of this, or it is taken for a slip of the aligner


@dataclass(frozen=True)
class AlignOptions:
    """`by` "auto" aligns DNA by codons if it looks coding. `code` None stands for the code that it seems to follow."""

    by: Unit = "auto"
    code: int | None = None
    strategy: Strategy = "auto"
    turn_strands: bool = True


def aligned(alignment: Alignment, options: AlignOptions, progress: Progress) -> Alignment:
    """Aligned afresh, gene by gene if it has several. Morphological characters stay as they are."""
    _require_alignable(alignment, options)
    progress.report(0, "Aligning")
    return gene_by_gene(alignment, lambda gene, part: _aligned_gene(gene, options, part), progress)


def _aligned_gene(gene: Alignment, options: AlignOptions, progress: Progress) -> Alignment:
    empty = set(empty_rows(gene))
    if gene.kind == "standard" or len(empty) == gene.taxon_count:
        return gene
    progress.report(0)
    rows = [row for row in range(gene.taxon_count) if row not in empty]
    if options.turn_strands:
        gene = _turned(gene, reversed_rows(gene, progress), progress)
    sequences = _sequences(gene, rows)
    code = _code_for(gene, options, progress)
    units = _as_codons(sequences, code, progress) if code else [each[:, None] for each in sequences]
    letters = [_letters(each, gene.alphabet, code) for each in units]
    placed = _placed(units, mafft(letters, bool(code) or gene.kind == "protein", options.strategy, progress))
    cells = np.full((gene.taxon_count, placed.shape[1]), MISSING, np.uint8)
    cells[rows] = placed
    return Alignment(gene.names, cells, gene.alphabets)


def with_added(alignment: Alignment, new: Alignment, options: AlignOptions, progress: Progress) -> Alignment:
    """The new sequences aligned to the old, whose columns stay together. Columns are inserted where needed."""
    if new.kind != alignment.kind or new.kind == "mixed":
        raise Refusal(f"The new sequences are {new.kind} data, and cannot be added to {alignment.kind} data.")
    if clashes := [name for name in new.names if name in alignment.row_of]:
        raise Refusal(f"The alignment already has {listed(clashes)}. Rename the new sequences, or leave those out.")
    if fault := length_fault(alignment):
        raise Refusal(f"{fault.problem} Align them before adding others.")
    _require_alignable(alignment, options)
    _require_alignable(new, options)
    if empty := [each.names[row] for each in (alignment, new) for row in empty_rows(each)]:
        raise Refusal(f"There is no data in {listed(empty)}. Leave out the empty sequences first.")
    progress.report(0, "Adding sequences")
    if options.turn_strands:
        new = _turned(new, _against(alignment, new, progress), progress)
    return _added(alignment, new, options, progress)


def _against(alignment: Alignment, new: Alignment, progress: Progress) -> list[int]:
    """The new rows that are not on the alignment's strand, however many they are."""
    both = _stacked(alignment, new)
    minority = set(reversed_rows(both, progress))
    old_count = alignment.taxon_count
    old_are_minority = 2 * sum(row < old_count for row in minority) > old_count
    return [row for row in range(new.taxon_count) if (row + old_count in minority) != old_are_minority]


def _stacked(top: Alignment, bottom: Alignment) -> Alignment:
    rows = [each.sequence(row) for each in (top, bottom) for row in range(each.taxon_count)]
    return Alignment.from_rows(top.names + bottom.names, rows, top.alphabet)


def _added(alignment: Alignment, new: Alignment, options: AlignOptions, progress: Progress) -> Alignment:
    sequences = _sequences(new, range(new.taxon_count))
    code = _code_for(alignment, options, progress, in_frame=True)
    width, lead = (3, -column_reading(alignment, code).offset % 3) if code else (1, 0)
    padding = (0, 0), (lead, -(lead + alignment.column_count) % width)
    old = np.pad(alignment.cells, padding, constant_values=GAP).reshape(alignment.taxon_count, -1, width)
    if code:
        guides = _sequences(alignment, spread(alignment.taxon_count, 10))
        units = _as_codons([*guides, *sequences], code, progress)[len(guides) :]
    else:
        units = [each[:, None] for each in sequences]
    is_gap = (old == GAP).all(axis=2)
    is_gap[0, is_gap.all(axis=0)] = False  # the aligner would drop columns of gaps alone
    letters = np.array([np.frombuffer(_letters(row, new.alphabet, code), np.uint8) for row in old])
    onto = [row.tobytes() for row in np.where(is_gap, np.uint8(GAP), letters)]
    new_letters = [_letters(each, new.alphabet, code) for each in units]
    rows = mafft(new_letters, bool(code) or new.kind == "protein", options.strategy, progress, onto)
    is_old = (np.array([np.frombuffer(row, np.uint8) for row in rows[: len(old)]]) != GAP).any(axis=0)
    places = np.flatnonzero(is_old.repeat(width))[lead : lead + alignment.column_count]
    cells = np.full((len(rows), width * len(is_old)), GAP, np.uint8)
    cells[: len(old), places] = alignment.cells
    cells[len(old) :] = _placed(units, rows[len(old) :])
    charsets = {
        name: np.arange(places[columns.min()], places[columns.max()] + 1) if is_range(columns) else places[columns]
        for name, columns in alignment.charsets.items()
    }
    whole = replace(alignment, names=alignment.names + new.names, cells=cells, charsets=charsets)
    used = np.append(places[[0, -1]], np.flatnonzero((cells[len(old) :] != GAP).any(axis=0)))
    return whole.take_columns(np.arange(used.min(), used.max() + 1))  # without the padding


def with_strands_turned(alignment: Alignment, progress: Progress) -> Alignment:
    """With the reversed sequences turned round and, if the others are aligned, fitted in among them."""

    def turn(gene: Alignment, progress: Progress) -> Alignment:
        if not (rows := reversed_rows(gene, progress)):
            return gene
        gene = _turned(gene, rows, progress)
        if is_ragged(gene):
            return gene
        rest = without_rows(gene, rows)
        rest = rest.take_columns(np.flatnonzero((rest.cells != GAP).any(axis=0)))
        both = _added(rest, with_rows(gene, rows), AlignOptions(), progress)
        order = sorted(set(range(gene.taxon_count)) - set(rows)) + rows
        return with_rows(both, np.argsort(order).tolist())

    return gene_by_gene(alignment, turn, progress)


def _require_alignable(alignment: Alignment, options: AlignOptions) -> None:
    kinds = {alphabet.kind for alphabet in alignment.alphabets}
    if kinds == {"standard"}:
        raise Refusal("Morphological characters cannot be aligned. If these are sequences, change the type of data.")
    if "dna" not in kinds and (options.by == "codons" or options.code):
        raise Refusal(f"Only DNA and RNA have codons, and this is {alignment.kind} data.")
    if fault := symbol_fault(alignment):
        raise Refusal(f"{fault.problem} {fault.remedy}")


def _turned(gene: Alignment, rows: list[int], progress: Progress) -> Alignment:
    if not rows:
        return gene
    progress.log(f"Reverse-complemented {listed([gene.names[row] for row in rows], 20)} to match the others.")
    return with_other_strand(gene, rows)


def _sequences(gene: Alignment, rows: Sequence[int]) -> list[np.ndarray]:
    sequences = [residues(gene.cells[row]) for row in rows]
    for row, sequence in zip(rows, sequences, strict=True):
        if len(sequence) > MOST_RESIDUES:
            raise Refusal(
                f"'{gene.names[row]}' has {len(sequence):,} residues, and the limit for aligning is {MOST_RESIDUES:,}. "
                "Align it gene by gene, or with a genome aligner."
            )
    return sequences


def _code_for(gene: Alignment, options: AlignOptions, progress: Progress, in_frame: bool = False) -> GeneticCode | None:
    """The code to align by, if by codons. To add sequences by codons, the columns must be `in_frame` already."""
    if options.by == "residues" or gene.kind != "dna":
        return None
    code = coding_code(gene) if options.code is None else genetic_code(options.code)
    if options.by == "codons":
        code = code or genetic_code(STANDARD)
    if code and in_frame and not is_in_frame(gene, column_reading(gene, code)):
        if options.by == "codons":
            raise Refusal("The gaps of the alignment break its reading frame. Align it by codons before adding to it.")
        return None
    if code:
        progress.log(f"Aligning by translation, with genetic code {code}.")
    return code


def _letters(units: np.ndarray, alphabet: Alphabet, code: GeneticCode | None) -> bytes:
    """For each unit its state, or the letter for an unknown one."""
    if code:
        units, alphabet = code.translate(units), PROTEIN
    letters = alphabet.states + ("N" if alphabet.kind == "dna" else "X")
    return np.frombuffer(letters.encode(), np.uint8)[alphabet.indices[units[:, 0]]].tobytes()


def _placed(units: Sequence[np.ndarray], rows: Sequence[bytes]) -> np.ndarray:
    cells = np.full((len(rows), len(rows[0]), units[0].shape[1]), GAP, np.uint8)
    for target, own, row in zip(cells, units, rows, strict=True):
        target[np.frombuffer(row, np.uint8) != GAP] = own
    return cells.reshape(len(rows), -1)


def _as_codons(sequences: list[np.ndarray], code: GeneticCode, progress: Progress) -> list[np.ndarray]:
    """Each sequence as codons × 3. A codon cut short, by an end or a frame shift, is filled out with gaps."""
    frames, stops = best_frames(sequences, code)
    positions = [(np.arange(len(bases)) - frame) % 3 for bases, frame in zip(sequences, frames, strict=True)]
    if any(stops) and not all(stops):
        positions = _positions_by_likeness(sequences, positions, stops, progress)
    units = []
    for bases, position in zip(sequences, positions, strict=True):
        codon = np.cumsum(np.diff(position, prepend=3) <= 0) - 1
        units.append(np.full((codon[-1] + 1, 3), GAP, np.uint8))
        units[-1][codon, position] = bases
    return units


def _positions_by_likeness(
    sequences: list[np.ndarray], positions: list[np.ndarray], stops: list[int], progress: Progress
) -> list[np.ndarray]:
    """A sequence with stops may change frame. Its bases take the codon positions of their matches in sound ones."""
    sound = sorted((row for row, count in enumerate(stops) if not count), key=lambda row: -len(sequences[row]))[:20]
    broken = [row for row, count in enumerate(stops) if count]
    letters = [_letters(sequences[row][:, None], DNA, None) for row in sound + broken]
    rows = mafft(letters, False, "fast", progress.silent())
    columns = {
        row: np.flatnonzero(np.frombuffer(text, np.uint8) != GAP)
        for row, text in zip(sound + broken, rows, strict=True)
    }
    votes = np.zeros((len(rows[0]), 3))
    for row in sound:
        votes[columns[row], positions[row]] += 1 / len(sound)
    positions = list(positions)
    for row in broken:
        places = np.arange(len(sequences[row]))
        support = [votes[columns[row], (places - frame) % 3] for frame in range(3)]
        smooth = np.array([np.convolve(each, np.ones(_FRAME_WINDOW))[places + _FRAME_WINDOW // 2] for each in support])
        if len(voted := np.flatnonzero(smooth.any(axis=0))):
            nearest = voted.take(voted.searchsorted(places), mode="clip")
            positions[row] = (places - smooth.argmax(axis=0)[nearest]) % 3
    return positions
