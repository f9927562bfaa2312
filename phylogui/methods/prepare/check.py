"""The data check: what is wrong with an alignment, each finding with its repair."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from phylogui.data.alignment import EXCLUDED, Alignment
from phylogui.data.alphabet import MISSING, PAD
from phylogui.data.soundness import Fault, empty_fault, empty_rows, is_ragged, length_fault, name_fault, symbol_fault
from phylogui.formats.names import distinct
from phylogui.methods.prepare import coding
from phylogui.methods.prepare.align import AlignOptions, aligned, with_strands_turned
from phylogui.methods.prepare.cells import residues, with_unknowns_missing
from phylogui.methods.prepare.compare import disjoint_pairs, identical_groups, skewed_rows
from phylogui.methods.prepare.genes import gene_by_gene, genes_of
from phylogui.methods.prepare.strands import reversed_rows, shifted_rows
from phylogui.methods.prepare.taxa import with_names, without_rows
from phylogui.methods.prepare.translate import with_codons_masked
from phylogui.runtime.errors import listed
from phylogui.runtime.progress import Progress

Edit = Callable[[Alignment, Progress], Alignment]
Level = Literal["problem", "warning", "note"]


@dataclass(frozen=True)
class Finding:
    """A problem spoils every analysis, a warning some, and a note needs no repair. `rows` are the culprits, and
    `column` is where to look in the first. `action` says what `repair` does."""

    kind: str
    level: Level
    message: str
    rows: Sequence[int]
    column: int | None = None
    action: str = ""
    repair: Edit | None = None


def check(alignment: Alignment, progress: Progress) -> list[Finding]:
    return list(findings(alignment, progress))


def findings(alignment: Alignment, progress: Progress) -> Iterator[Finding]:
    """In the order in which they are best repaired, which has the quick ones first."""
    found: set[str] = set()
    for kind, look in _CHECKS.items():
        progress.check()
        if kind in WARNINGS and (found & {"unaligned", "reversed"} or is_ragged(alignment)):
            continue
        if finding := look(alignment, progress):
            found.add(kind)
            yield finding


def repaired(alignment: Alignment, kinds: Collection[str], progress: Progress) -> Alignment:
    """With the findings of these kinds repaired, each looked for in what the repair before it left."""
    for kind, look in _CHECKS.items():
        if kind in kinds and (finding := look(alignment, progress)) and finding.repair:
            progress.log(f"{finding.message} → {finding.action}")
            alignment = finding.repair(alignment, progress)
    return alignment


def _problem(fault: Fault | None, action: str, repair: Edit) -> Finding | None:
    return fault and Finding(fault.kind, "problem", fault.problem, fault.rows, fault.column, action, repair)


def _named(alignment: Alignment, rows: Sequence[int]) -> str:
    return listed([alignment.names[row] for row in rows], 3)


def _names(alignment: Alignment, progress: Progress) -> Finding | None:
    return _problem(name_fault(alignment), "Number the names", _number_names)


def _number_names(alignment: Alignment, progress: Progress) -> Alignment:
    names = distinct([name if name.strip() else f"sequence_{row}" for row, name in enumerate(alignment.names, 1)])
    progress.log(f"The new names are {listed([name for name in names if name not in alignment.row_of], 20)}.")
    return with_names(alignment, names)


def _symbols(alignment: Alignment, progress: Progress) -> Finding | None:
    return _problem(symbol_fault(alignment), "Replace with ?", lambda data, _: with_unknowns_missing(data))


def _empty(alignment: Alignment, progress: Progress) -> Finding | None:
    return _problem(empty_fault(alignment), "Leave out", lambda data, _: without_rows(data, empty_rows(data)))


def _reversed(alignment: Alignment, progress: Progress) -> Finding | None:
    rows = sorted({row for _, gene in genes_of(alignment) for row in reversed_rows(gene, progress)})
    if not rows:
        return None
    verbs = ("are", "they match") if rows[1:] else ("is", "it matches")
    message = f"{_named(alignment, rows)} {verbs[0]} probably reverse-complemented: {verbs[1]} the others that way."
    return Finding("reversed", "problem", message, rows, None, "Turn round", with_strands_turned)


def _unaligned(alignment: Alignment, progress: Progress) -> Finding | None:
    fault = length_fault(alignment)
    if not fault and (rows := shifted_rows(alignment)):
        problem = (
            f"The sequences are probably not aligned: stretches of '{alignment.names[0]}' lie in other columns in "
            f"{_named(alignment, rows)}."
        )
        fault = Fault("unaligned", problem, "", rows)
    if fault and alignment.kind == "standard":
        return Finding(fault.kind, "problem", fault.problem, fault.rows, None, "Fill with ?", _fill_out)
    return _problem(
        fault, "Align", lambda data, progress: aligned(with_unknowns_missing(data), AlignOptions(), progress)
    )


def _fill_out(alignment: Alignment, progress: Progress) -> Alignment:
    return replace(alignment, cells=np.where(alignment.cells == PAD, np.uint8(MISSING), alignment.cells))


def _coding_genes(alignment: Alignment) -> Iterator[tuple[int, Alignment, coding.Reading]]:
    for start, gene in genes_of(alignment):
        if not is_ragged(gene) and (code := coding.coding_code(gene)):
            yield start, gene, coding.column_reading(gene, code)


def _needs_aligning(gene: Alignment, reading: coding.Reading) -> bool:
    return not coding.is_in_frame(gene, reading) or bool(coding.rows_off_frame(gene, reading))


def _frame(alignment: Alignment, progress: Progress) -> Finding | None:
    broken: dict[int, int] = {}  # for each row, the first column to look at
    realign = False
    for start, gene, reading in _coding_genes(alignment):
        progress.check()
        marks = coding.frame_shifts(gene.cells)
        if _needs_aligning(gene, reading):
            realign = True
            marks = _lost_frames(gene, reading)
        for row in np.flatnonzero(marks.any(axis=1)).tolist():
            broken.setdefault(row, start + int(marks[row].argmax()))
    if not broken:
        return None
    rows = sorted(broken)
    message = (
        f"The sequences look coding, but the reading frame breaks in {_named(alignment, rows)}, by column "
        f"{broken[rows[0]] + 1:,}. This matters for translation and codon models."
    )
    action = "Align by codons" if realign else "Fill with N"
    return Finding("frame", "warning", message, rows, broken[rows[0]], action, _mend_frames)


def _lost_frames(gene: Alignment, reading: coding.Reading) -> np.ndarray:
    """One sequence's extra base puts a gap in all the others, so blame those that have no open frame, if any."""
    closed = np.array([not coding.open_frames(residues(row), reading.code) for row in gene.cells])
    stops = coding.stop_codons(gene.cells, reading)
    marks = coding.frame_shifts(gene.cells, gene.column_count)
    shifted = marks.any(axis=0)
    coding.codons(marks, reading.offset)[stops] = True
    if closed.any():
        marks[closed] |= shifted
        marks[~closed] = False
    return marks


def _mend_frames(alignment: Alignment, progress: Progress) -> Alignment:
    def mend(gene: Alignment, progress: Progress) -> Alignment:
        if not (code := coding.coding_code(gene)):
            return gene
        if _needs_aligning(gene, coding.column_reading(gene, code)):
            gene = aligned(with_unknowns_missing(gene), AlignOptions("codons", code.number), progress)
        return with_codons_masked(gene, code, stops=False)

    return gene_by_gene(alignment, mend, progress)


def _stops(alignment: Alignment, progress: Progress) -> Finding | None:
    first: dict[int, tuple[int, coding.Reading]] = {}
    for start, gene, reading in _coding_genes(alignment):
        progress.check()
        if coding.is_in_frame(gene, reading):
            stops = coding.stop_codons(gene.cells, reading)
            for row in np.flatnonzero(stops.any(axis=1)).tolist():
                first.setdefault(row, (start + reading.offset + 3 * int(stops[row].argmax()), reading))
    if not first:
        return None
    rows = sorted(first)
    column, reading = first[rows[0]]
    others = f" So {'have' if rows[2:] else 'has'} {_named(alignment, rows[1:])}." if rows[1:] else ""
    message = (
        f"The sequences look coding (genetic code {reading.code.number}), but '{alignment.names[rows[0]]}' "
        f"has a stop codon in column {column + 1:,}.{others} It may be an error or a pseudogene."
    )
    return Finding("stops", "warning", message, rows, column, "Replace with NNN", _mask_stops)


def _mask_stops(alignment: Alignment, progress: Progress) -> Alignment:
    def mask(gene: Alignment, progress: Progress) -> Alignment:
        code = coding.coding_code(gene)
        in_frame = code and coding.is_in_frame(gene, coding.column_reading(gene, code))
        return with_codons_masked(gene, code, stops=True) if code and in_frame else gene

    return gene_by_gene(alignment, mask, progress)


def _disjoint(alignment: Alignment, progress: Progress) -> Finding | None:
    if is_ragged(alignment) or not (pairs := disjoint_pairs(alignment, progress)):
        return None
    rows = [row for row, _ in pairs]
    others = f" {_named(alignment, rows[1:])} also miss{'' if rows[2:] else 'es'} some sequence." if rows[1:] else ""
    message = (
        f"'{alignment.names[rows[0]]}' and '{alignment.names[pairs[0][1]]}' share no column, so they have no distance."
        f"{others} Likelihood and parsimony need no distances."
    )
    action = f"Leave out these {len(rows):,}" if rows[1:] else "Leave out the first"
    return Finding("disjoint", "warning", message, rows, None, action, lambda data, _: without_rows(data, rows))


def _excluded(alignment: Alignment, progress: Progress) -> Finding | None:
    if not len(columns := alignment.charsets.get(EXCLUDED, np.zeros(0, int))):
        return None
    message = f"The file excludes {len(columns):,} of the columns, so analyses leave them out."
    finding = Finding("excluded", "warning", message, range(alignment.taxon_count), int(columns.min()))
    return replace(finding, action="Use them", repair=lambda data, _: data.with_excluded_used())


def _identical(alignment: Alignment, progress: Progress) -> Finding | None:
    if not (groups := identical_groups(alignment)):
        return None
    others = f", as are {len(groups) - 1:,} more set{'s' if groups[2:] else ''}" if groups[1:] else ""
    message = f"{_named(alignment, groups[0])} are identical{others}. They all stay in the tree."
    return Finding("identical", "note", message, [row for rows in groups for row in rows])


def _composition(alignment: Alignment, progress: Progress) -> Finding | None:
    if not (rows := skewed_rows(alignment, progress)):
        return None
    message = (
        f"The composition of {_named(alignment, rows)} differs from that of the whole. "
        "Sequences with the same skew may be drawn together in a tree."
    )
    return Finding("composition", "note", message, rows)


_CHECKS: dict[str, Callable[[Alignment, Progress], Finding | None]] = {
    "names": _names,
    "symbols": _symbols,
    "empty": _empty,
    "reversed": _reversed,
    "unaligned": _unaligned,
    "frame": _frame,
    "stops": _stops,
    "excluded": _excluded,
    "disjoint": _disjoint,
    "identical": _identical,
    "composition": _composition,
}
PROBLEMS = ("names", "symbols", "empty", "reversed", "unaligned")
WARNINGS = ("frame", "stops", "disjoint")  # they need aligned columns
