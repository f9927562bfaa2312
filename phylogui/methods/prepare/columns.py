"""Choosing columns to leave out. Each way gives a mask: True for the chosen columns."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.regions import CLASS_NAMES, GAPS_ONLY, UNSTABLE, find_regions
from phylogui.data.soundness import blank_codes, is_ragged
from phylogui.data.symbol_counts import count_symbols
from phylogui.methods.prepare.coding import coding_code, codons, column_reading, is_in_frame
from phylogui.methods.prepare.genes import genes_of
from phylogui.methods.prepare.translate import reading_in_frame
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress

_RANGE = re.compile(r"([0-9]{1,12})(?:-([0-9]{1,12}|\.))?(?:[\\/]([1-9][0-9]{0,5}))?")


@dataclass(frozen=True, kw_only=True)
class ColumnChoice:
    """A column goes if any of these rules it out. All are judged before any goes, so that numbers and codon positions
    mean what they do in the data as it stands."""

    keep: str | None = None
    drop: str = ""
    most_gaps: float | None = None
    positions: Collection[int] = ()
    frame: int | None = None
    classes: Collection[str] = ()

    def unwanted(self, alignment: Alignment, progress: Progress) -> np.ndarray:
        require_columns(alignment)
        chosen = listed_columns(alignment, self.drop)
        if self.keep is not None:
            chosen |= ~listed_columns(alignment, self.keep)
        if self.most_gaps is not None:
            chosen |= gappy_columns(alignment, self.most_gaps)
        if self.positions:
            chosen |= codon_columns(alignment, self.positions, progress, self.frame)
        if self.classes:
            chosen |= region_columns(alignment, self.classes)
        return chosen

    def applied(self, alignment: Alignment, progress: Progress) -> Alignment:
        unwanted = self.unwanted(alignment, progress)
        kept = without_columns(alignment, unwanted)
        progress.log(f"Left out {unwanted.sum():,} of {len(unwanted):,} columns.")
        return kept


def without_columns(alignment: Alignment, chosen: np.ndarray) -> Alignment:
    require_columns(alignment)
    if chosen.all():
        raise Refusal("That would leave no columns. Keep at least one.")
    return alignment.take_columns(np.flatnonzero(~chosen)) if chosen.any() else alignment


def require_columns(alignment: Alignment) -> None:
    if is_ragged(alignment):
        raise Refusal("The sequences differ in length, so they have no columns yet. Align them first.")


def listed_columns(alignment: Alignment, text: str) -> np.ndarray:
    """From numbers, ranges and charsets, such as `1-40, 97, 3-.\\3, intron`. They count from 1, and . is the last."""
    chosen, last = np.zeros(alignment.column_count, bool), alignment.column_count
    for part in map(str.strip, re.split(r"[,;]", text)):
        words = [part] if part in alignment.charsets else re.sub(r"\s*(?:[-–—]|\.\.)\s*", "-", part).split()
        for word in words:
            if word in alignment.charsets:
                chosen[alignment.charsets[word]] = True
                continue
            if not (match := _RANGE.fullmatch(word)):
                raise Refusal(f"'{word}' is no column, range or charset. Write e.g. 1-40, 97, 3-300\\3.")
            start, stop = int(match[1]), last if match[2] == "." else int(match[2] or match[1])
            if not 1 <= start <= stop <= last:
                raise Refusal(f"'{word}' does not fit: the columns run from 1 to {last:,}, and a range runs upwards.")
            chosen[start - 1 : stop : int(match[3] or 1)] = True
    return chosen


def gap_shares(alignment: Alignment) -> np.ndarray:
    """For each column, the share of its cells that are gaps or wholly unknown."""
    blanks = np.zeros(alignment.column_count)
    counts = count_symbols(alignment.cells)
    for alphabet, columns in alignment.typed_columns():
        for code in counts.keys() & np.flatnonzero(blank_codes(alphabet)).tolist():
            blanks[columns] += counts[code][columns]
    return blanks / alignment.taxon_count


def gappy_columns(alignment: Alignment, percent: float) -> np.ndarray:
    """The columns with more than this share of gaps, and always those with nothing else. Codons stay whole."""
    if not 0 <= percent <= 100:
        raise Refusal(f"The share of gaps is {percent:g}%, but must be from 0 to 100.")
    shares = gap_shares(alignment)
    for start, gene in genes_of(alignment):
        if (code := coding_code(gene)) and is_in_frame(gene, reading := column_reading(gene, code)):
            triples = codons(shares[None, start : start + gene.column_count], reading.offset)
            triples[:] = triples.min(axis=2, keepdims=True)
    return (100 * shares > percent + 1e-9) | (shares == 1)


def codon_columns(
    alignment: Alignment, positions: Collection[int], progress: Progress, frame: int | None = None
) -> np.ndarray:
    """The columns at these codon positions (1, 2, 3). `frame` says in which column of each gene the first codon
    starts. Without it, the genes that look coding are read in their own frames."""
    chosen, found = np.zeros(alignment.column_count, bool), False
    for start, gene in genes_of(alignment):
        if frame and gene.kind == "dna":
            offset = frame - 1
        elif code := coding_code(gene):
            offset = reading_in_frame(gene, code).offset
        else:
            continue
        stop, found = start + gene.column_count, True
        chosen[start:stop] = np.isin((np.arange(gene.column_count) - offset) % 3 + 1, list(positions))
        progress.log(
            f"Columns {start + 1:,}–{stop:,} are read as codons, the first starting in {start + offset + 1:,}."
        )
    if not found:
        raise Refusal(
            "No reading frame is free of stop codons, so the codon positions are not known. "
            "If this is coding DNA, say in which column the first codon starts (the frame)."
        )
    return chosen


def region_columns(alignment: Alignment, classes: Collection[str]) -> np.ndarray:
    """The columns of these classes. The unstable ones include those that are so only through gaps."""
    numbers = [CLASS_NAMES.index(name) for name in classes]
    return np.isin(find_regions(alignment).classes, numbers + [GAPS_ONLY] * (UNSTABLE in numbers))
