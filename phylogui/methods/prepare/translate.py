"""Translating, and mending the codons that cannot be translated."""

from dataclasses import replace

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import GAP, PROTEIN
from phylogui.data.genetic_code import STANDARD, STOP, GeneticCode, genetic_code
from phylogui.data.soundness import is_ragged
from phylogui.methods.prepare.cells import residues
from phylogui.methods.prepare.coding import (
    Reading,
    best_frames,
    coding_code,
    codons,
    column_reading,
    frame_shifts,
    is_in_frame,
    split_codons,
    stop_codons,
)
from phylogui.methods.prepare.genes import gene_by_gene, genes_of
from phylogui.runtime.errors import Refusal, listed
from phylogui.runtime.progress import Progress

_UNKNOWN_BASE = ord("N")


def translated(
    alignment: Alignment, progress: Progress, code: int | None = None, frame: int | None = None
) -> Alignment:
    """`frame` is 1, 2 or 3: where the first whole codon starts. What is not given is worked out for each gene. If only
    some genes look coding, the others stay DNA."""
    genes = [gene for _, gene in genes_of(alignment) if gene.kind == "dna"]
    if not genes:
        raise Refusal(f"Only DNA and RNA can be translated, and this is {alignment.kind} data.")
    choosy = frame is None and any(map(coding_code, genes))

    def translate(gene: Alignment, progress: Progress) -> Alignment:
        if gene.kind != "dna":
            return gene
        if not (seeming := coding_code(gene)) and choosy:
            progress.log(f"A stretch of {gene.column_count:,} columns does not look coding, and stays DNA.")
            return gene
        chosen = genetic_code(code) if code is not None else seeming or genetic_code(STANDARD)
        protein = _by_sequence(gene, chosen, frame) if is_ragged(gene) else _by_column(gene, chosen, frame, progress)
        if not protein.column_count:
            raise Refusal("The sequences are shorter than one codon, so there is nothing to translate.")
        progress.log(f"Translated with genetic code {chosen}.")
        stopped = [name for name, row in zip(gene.names, protein.cells, strict=True) if STOP in _inner(row)]
        if stopped:
            progress.log(f"There are stop codons (*) inside {listed(stopped)}. Check the genetic code and the frame.")
        return protein

    return gene_by_gene(alignment, translate, progress)


def _inner(protein: np.ndarray) -> bytes:
    return protein.tobytes().rstrip(b"X?-\0")[:-1]


def _by_sequence(gene: Alignment, code: GeneticCode, frame: int | None) -> Alignment:
    sequences = [residues(row) for row in gene.cells]
    offsets = [frame - 1] * len(sequences) if frame else best_frames(sequences, code)[0]
    rows = [code.translate(bases[offset:]).tobytes() for bases, offset in zip(sequences, offsets, strict=True)]
    return Alignment.from_rows(gene.names, rows, PROTEIN)


def _by_column(gene: Alignment, code: GeneticCode, frame: int | None, progress: Progress) -> Alignment:
    offset = frame - 1 if frame else reading_in_frame(gene, code).offset
    if offset:
        progress.log(f"The first whole codon starts in column {offset + 1}.")
    return Alignment(gene.names, code.translate(gene.cells[:, offset:]), (PROTEIN,))


def reading_in_frame(gene: Alignment, code: GeneticCode) -> Reading:
    reading = column_reading(gene, code)
    if not is_in_frame(gene, reading):
        raise Refusal(
            "The columns cannot be read as codons: gaps break the reading frame, or the sequences are not coding "
            "throughout. Align them by codons or keep the coding columns first, or say where the first codon starts."
        )
    return reading


def with_codons_masked(gene: Alignment, code: GeneticCode, stops: bool) -> Alignment:
    """With N for the gaps that shift a sequence's frame or, for `stops`, NNN for the stops inside the gene."""
    reading, cells = column_reading(gene, code), gene.cells.copy()
    triples = codons(cells, reading.offset)
    if stops:
        triples[stop_codons(cells, reading)] = _UNKNOWN_BASE
    else:
        broken = split_codons(cells, reading.offset) & frame_shifts(cells).any(axis=1, keepdims=True)
        triples[broken[..., None] & (triples == GAP)] = _UNKNOWN_BASE
    return replace(gene, cells=cells)
