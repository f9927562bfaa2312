"""PHYLIP alignments. The file does not say how it is laid out, so every reading is tried against the header."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from phylogui.data.contents import Contents
from phylogui.formats import limits, phylip_distances
from phylogui.formats.cells import joined_blocks, sequences
from phylogui.formats.names import NameRule, without
from phylogui.formats.phylip_lines import Splitter, first_word, padded, ten_characters, up_to_wide_gap
from phylogui.formats.source import excerpt, lines_of
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress

NAMES = NameRule(lambda name: re.sub("^>", "_", without(r"\s")(name)))

_NO_COINCIDENCE = 100_000  # cells; so many do not fit a wrong reading by chance
_WITHOUT_DIGITS = str.maketrans("", "", "0123456789")
_WITHOUT_BASES = str.maketrans("", "", "ACGTUNacgtun-?.")
_LOOKS_LIKE_DATA = re.compile(r"[A-Z?.-]{10,}|[acgtun?-]{10,}|[01?-]{10,}").fullmatch


class _Body(NamedTuple):
    """The lines after the header, and one way to read them. `numbered`: digits are positions, not states."""

    lines: list[str]
    taxa: int
    columns: int
    split: Splitter = first_word
    numbered: bool = False

    def residues(self, text: str) -> str:
        return "".join((text.translate(_WITHOUT_DIGITS) if self.numbered else text).split())


class _Reading(NamedTuple):
    names: list[str]
    rows: list[str]
    left_over: list[str]


def read(text: str, progress: Progress) -> Contents:
    header, *lines = lines_of(text)
    taxa, columns, *letters = header.upper().split()
    limits.require_shape(int(taxa[:18]), int(columns[:18]))
    body = _Body(lines, int(taxa[:18]), int(columns[:18]))
    if not body.taxa or not body.columns or not lines:
        raise Refusal(f"It has the header {excerpt(header)}, but no sequences. Check that the file is complete.")
    if "P" in "".join(letters):
        raise Refusal("It holds site patterns with their counts (PAML's option P). Open the full alignment.")
    if body.taxa == body.columns and re.search(r"\s\d\.\d+\s", lines[0] + " "):
        return phylip_distances.read(text, progress)
    option_lines = _option_lines(lines, "".join(letters))
    lines = lines[len(option_lines) :]
    if lines[0].startswith(">"):  # PAML allows FASTA's mark before a name, even on a line of its own
        lines = [line.removeprefix(">") for line in lines if line != ">"]
    contents = _contents(body._replace(lines=lines), progress)
    assert contents.alignment
    return replace(contents, alignment=replace(contents.alignment, charsets=_genes(option_lines, body.columns)))


def _option_lines(lines: list[str], letters: str) -> list[str]:
    """Weights, categories or PAML's genes, which come before the sequences."""
    options = set(letters) - set("IS")
    for count, line in enumerate(lines):
        found = re.fullmatch(r"\s*+(?:([A-Z])[A-Za-z]*+)?[\d\s]++", line)
        if not found or (found[1] not in options if found[1] else not count):
            return lines[:count]
    return []


def _genes(option_lines: list[str], columns: int) -> dict[str, np.ndarray]:
    """PAML gives the length of each gene, or a gene for each site, and may count in codons."""
    words = " ".join(option_lines).replace("G", "G ").split()
    if len(words) < 3 or words[0] != "G" or not all(word.isdecimal() and word.isascii() for word in words[1:]):
        return {}
    count, numbers = int(words[1][:9]), [int(word[:18]) for word in words[2:]]
    if len(numbers) == count and columns in (sum(numbers), 3 * sum(numbers)):
        gene = np.repeat(np.arange(1, count + 1), numbers)
    else:
        gene = np.array(numbers if count > 9 else [int(digit) for digit in "".join(words[2:])])
    if columns not in (len(gene), 3 * len(gene)):
        return {}
    gene = np.repeat(gene, columns // len(gene))
    return {f"gene{number}": np.flatnonzero(gene == number) for number in np.unique(gene)}


def _contents(body: _Body, progress: Progress) -> Contents:
    best = _interleaved(body) if len(body.lines) == body.taxa else None
    if not best or not _fits(best, body):
        readings = []
        for variant, reading in _readings(body):
            progress.check()
            readings.append((_doubts(reading, variant), variant, reading))
        _, body, best = min(readings, key=lambda entry: entry[0], default=(0, body, None))
    remarks = []
    if (not best or not _fits(best, body)) and (cut := _cut_as_paml_does(body)):
        best = cut
        remarks.append(f"Symbols past the header's {body.columns:,} columns were left out, as PAML does.")
    if not best or not _is_usable(best, body):
        raise Refusal(_mismatch(best, body))
    contents = sequences(best.names, best.rows)
    remarks += contents.remarks
    if not _fits(best, body):
        remarks.append(_wrong_length(best, body))
    if best.left_over:
        remarks.append(_about_left_over(best.left_over, body))
    return replace(contents, remarks=tuple(remarks))


def _readings(body: _Body) -> Iterator[tuple[_Body, _Reading]]:
    """Each way of reading that finds as many rows as the header promises."""
    layouts: tuple[Callable[[_Body], _Reading | None], ...] = (_sequential, _interleaved, _names_first, _named_blocks)
    splitters = (first_word, up_to_wide_gap, ten_characters, _all_but_last_word)
    sample = "".join(line[10:1000] for line in body.lines[:1000])
    is_molecular = 2 * sum(map(str.isalpha, sample)) > sum(map(str.isdigit, sample))
    for numbered, split, layout in product((False, True)[: 1 + is_molecular], splitters, layouts):
        variant = body._replace(split=split, numbered=numbered)
        if (reading := layout(variant)) and all(reading.names) and not _swallows_bases(reading):
            yield variant, reading
            if body.taxa * body.columns > _NO_COINCIDENCE and not any(_doubts(reading, variant)[:4]):
                return


def _swallows_bases(reading: _Reading) -> bool:
    """A header that is a little too small can seem right if the first bases count as part of ten-character names."""
    return all(len(name) == 10 and re.search(r"\s[ACGTU-]+$", name) for name in reading.names)


def _all_but_last_word(line: str) -> tuple[str, str]:
    name, *rest = line.rsplit(None, 1)
    return name.strip(), rest[0] if rest else ""


def _sequential(body: _Body) -> _Reading | None:
    names, rows, lines = [], [], iter(body.lines)
    for line in lines:
        name, data = body.split(line)
        parts = [body.residues(data)]
        length = len(parts[0])
        while length < body.columns and (more := next(lines, None)) is not None:
            parts.append(body.residues(more))
            length += len(parts[-1])
        names.append(name)
        rows.append("".join(parts))
        if len(names) == body.taxa:
            return _Reading(names, rows, list(lines))
    return None


def _interleaved(body: _Body) -> _Reading | None:
    if len(body.lines) < body.taxa:
        return None
    first = [body.split(line) for line in body.lines[: body.taxa]]
    return _with_blocks([name for name, _ in first], [[body.residues(data)] for _, data in first], body)


def _names_first(body: _Body) -> _Reading | None:
    if body.split is not first_word or len(body.lines) < 2 * body.taxa:  # one try is enough
        return None
    return _with_blocks([line.strip() for line in body.lines[: body.taxa]], [[] for _ in range(body.taxa)], body)


def _with_blocks(names: list[str], parts: list[list[str]], body: _Body) -> _Reading:
    """Deal out the lines after the first block, until the last row is full."""
    lines, row, length = iter(body.lines[body.taxa :]), 0, len("".join(parts[-1]))
    while (row or length < body.columns) and (line := next(lines, None)) is not None:
        if residues := body.residues(line):
            parts[row].append(residues)
            row = (row + 1) % body.taxa
            length += 0 if row else len(residues)
    return _Reading(names, ["".join(pieces) for pieces in parts], list(lines))


def _named_blocks(body: _Body) -> _Reading | None:
    if len(body.lines) <= body.taxa or body.split(body.lines[body.taxa])[0] != body.split(body.lines[0])[0]:
        return None
    pieces = [(name, body.residues(data)) for name, data in map(body.split, body.lines)]
    names, rows = joined_blocks(pieces, body.taxa)
    return _Reading(names, rows, []) if len(names) == body.taxa else None


def _cut_as_paml_does(body: _Body) -> _Reading | None:
    """Only PAML puts names on lines of their own, and its users rely on it to skip a final stop codon."""
    body = body._replace(split=up_to_wide_gap, numbered=True)
    if not body.lines or body.split(body.lines[0])[1] or not (reading := _sequential(body)):
        return None
    lines = set(map(str.strip, body.lines))
    excess = {len(row) - body.columns for row in reading.rows} - {0}
    if len(excess) != 1 or not 0 < min(excess) < 10 or _doubts(reading, body)[1] or not lines.issuperset(reading.names):
        return None
    if reading.left_over and _LOOKS_LIKE_DATA(body.residues(reading.left_over[0]).strip("-")):
        return None
    return reading._replace(rows=[row[: body.columns] for row in reading.rows])


def _fits(reading: _Reading, body: _Body) -> bool:
    return all(len(row) == body.columns for row in reading.rows)


def _doubts(reading: _Reading, body: _Body) -> tuple[int, ...]:
    """What speaks against a reading, the gravest first."""
    misfits = sum(len(row) != body.columns for row in reading.rows)
    odd_names = sum(bool(_LOOKS_LIKE_DATA(word)) for name in reading.names for word in name.split())
    odd_symbols = sum(len(row[:1000].translate(_WITHOUT_BASES)) for row in reading.rows)
    repeats = len(reading.names) - len(set(reading.names))
    return misfits, odd_names, len(reading.left_over), repeats, odd_symbols, body.numbered


def _is_usable(reading: _Reading, body: _Body) -> bool:
    """A few rows of the wrong length are for the data check to repair, if it is certain which row is which."""
    misfits, odd_names, left_over, *_ = _doubts(reading, body)
    if not misfits:
        return True
    is_certain = len(body.lines) % body.taxa == 0 and not odd_names and not left_over
    return is_certain and (2 * misfits <= body.taxa or (len(body.lines) == body.taxa and misfits < body.taxa))


def _wrong_length(reading: _Reading, body: _Body) -> str:
    row = next(row for row, sequence in enumerate(reading.rows) if len(sequence) != body.columns)
    found = f"{excerpt(reading.names[row])} has {len(reading.rows[row]):,}"
    return f"The header promises {body.columns:,} columns, but {found}."


def _mismatch(best: _Reading | None, body: _Body) -> str:
    advice = "Correct the header, or get the whole file."
    plain = _interleaved(body)
    if plain and len(set(map(len, plain.rows))) == 1 and not _fits(plain, body):
        return f"{_wrong_length(plain, body)} {advice}"
    counts = {len(body.lines), sum(not line[0].isspace() for line in body.lines)}
    counts |= {count for count in range(max(body.taxa - 3, 1), body.taxa + 4) if len(body.lines) < 100_000}
    for count in sorted(counts - {body.taxa, 0}):
        other = body._replace(taxa=count)
        for reading in (_sequential(other), _interleaved(other)):
            if reading and _fits(reading, other) and not reading.left_over:
                return f"The header promises {body.taxa:,} sequences, but there are {count:,}. {advice}"
    if not best:
        return f"The header promises {body.taxa:,} sequences, but only {len(body.lines):,} lines follow. {advice}"
    return f"{_wrong_length(best, body)} {advice} Put two blanks between each name and its sequence."


def _about_left_over(lines: list[str], body: _Body) -> str:
    if re.fullmatch(r"\s*\d+\s+\d+[\sA-Z]*", lines[0]):
        return "The file holds several alignments. The first was read."
    extra = _sequential(body._replace(lines=lines, taxa=1))
    if extra and _fits(extra, body) and re.fullmatch(r"[A-Z?*.-]+|[a-z?*.-]+|[\d?-]+", extra.rows[0]):
        problem = f"The header promises {body.taxa:,} sequences, but more follow, from {excerpt(extra.names[0])} on."
        if body.split(lines[0])[1]:
            raise Refusal(f"{problem} Correct the header.")
        return f"{problem} They were left out, as PAML does."
    return f"The text after the sequences was left out: {excerpt(' '.join(lines[:5]))}."


def write(contents: Contents, remarks: list[str]) -> Iterator[str]:
    if not (alignment := contents.alignment):
        assert contents.matrix
        yield from phylip_distances.lines(contents.matrix)
        return
    yield f"{alignment.taxon_count} {alignment.column_count}\n"
    for row, name in enumerate(padded(alignment.names)):
        yield f"{name}{alignment.sequence(row).decode('latin-1')}\n"
