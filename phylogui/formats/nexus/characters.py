"""DATA and CHARACTERS blocks."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import MISSING, Alphabet
from phylogui.formats import limits
from phylogui.formats.cells import cells_of, detected_alphabet
from phylogui.formats.newick import unquoted
from phylogui.formats.nexus.matrix import Layout, rows_in, wrong_length
from phylogui.formats.nexus.symbols import Symbols
from phylogui.formats.nexus.syntax import Block, Names
from phylogui.runtime.errors import Refusal

_KINDS = {
    **dict.fromkeys(("dna", "rna", "nucleotide", "nucleotides", "nuc", "codon"), "dna"),
    **dict.fromkeys(("protein", "prot", "aa", "aminoacid"), "protein"),
    **dict.fromkeys(("standard", "restriction", "binary", "integer", "morph", "integerdata"), "standard"),
}


def is_on(settings: dict[str, str], key: str, default: bool = False) -> bool:
    if f"no{key}" in settings:
        return False
    return settings[key].lower() not in ("no", "false", "off") if key in settings else default


def alignment_in(block: Block, taxa: Names, remarks: list[str]) -> Alignment:
    settings = block.settings("format")
    datatype = settings.get("datatype", "").lower()
    if datatype == "continuous" or (is_on(settings, "tokens") and re.search(r"\w\w\s*$", block.matrix()[-200:])):
        raise Refusal("Its characters are measurements or words, not single symbols. Code them as discrete states.")
    if datatype and datatype not in _KINDS and not datatype.startswith("mixed"):
        raise Refusal(f"DATATYPE={datatype[:30]} is not known. Use DNA, RNA, PROTEIN, STANDARD or MIXED.")
    taxa = Names(own) if (own := block.names("taxlabels")) else taxa
    symbols = Symbols(settings, _KINDS.get(datatype, "standard") == "standard")
    names, cells = _table(block, taxa, symbols, remarks)
    symbols.fill_matches(cells)
    if datatype.startswith("mixed"):
        parts = _mixed_parts(datatype, cells.shape[1])
    else:
        parts = {_KINDS.get(datatype) or _undeclared_kind(cells, settings): slice(None)}
    alphabets, of_column = [], np.zeros(cells.shape[1], np.intp)
    for number, (kind, columns) in enumerate(parts.items()):
        alphabet, table = symbols.resolve(cells[:, columns], kind)
        for row in cells:
            row[columns] = np.frombuffer(row[columns].tobytes().translate(table.tobytes()), np.uint8)
        alphabets.append(alphabet)
        of_column[columns] = number
    remarks += symbols.remarks
    return Alignment(tuple(names), cells, tuple(alphabets), of_column if len(parts) > 1 else None)


def _table(block: Block, taxa: Names, symbols: Symbols, remarks: list[str]) -> tuple[list[str], np.ndarray]:
    settings, text = block.settings("format"), block.matrix()
    taxon_count, width = block.count("ntax"), block.count("nchar")
    limits.require_shape(taxon_count, width)
    if not width:
        raise Refusal("Its DIMENSIONS do not give the number of characters. Add NCHAR.")
    is_transposed, has_labels = is_on(settings, "transpose"), is_on(settings, "labels", default=True)
    is_interleaved = is_on(settings, "interleave") or is_on(settings, "interleaved")
    if is_transposed or not has_labels:
        taxon_count = taxon_count or len(taxa.names)
    if is_transposed:
        _, rows = rows_in(text, Layout(width, taxon_count, is_interleaved, has_labels, symbols.cells))
        cells = cells_of([symbols.codes(row) for row in rows]).T.copy()
        if not cells.all():
            raise Refusal("The rows of its transposed matrix differ in length. Give each a cell for every taxon.")
    else:
        layout = Layout(taxon_count, width, is_interleaved, has_labels, symbols.cells)
        names, rows = _listed_rows(text, layout, len(taxa.names))
        cells = cells_of([symbols.codes(row) for row in rows])
        if any(len(row) != width for row in rows):
            remarks.append(wrong_length(names, rows, width))
    if is_transposed or not has_labels:
        names = [str(number) for number in range(1, len(cells) + 1)]
        names = taxa.names if len(taxa.names) == len(cells) else names
    return [taxa.spelling(name) or "unnamed" for name in names], cells


def _listed_rows(text: str, layout: Layout, listed_taxa: int) -> tuple[list[str], list[str]]:
    """Without an NTAX of its own a matrix mostly has all the listed taxa, but may leave some out."""
    if not layout.row_count and listed_taxa:
        try:
            return rows_in(text, layout._replace(row_count=listed_taxa))
        except Refusal:
            pass
    return rows_in(text, layout)


def _undeclared_kind(cells: np.ndarray, settings: dict[str, str]) -> str:
    """The default is STANDARD, but sequences often come without a DATATYPE too."""
    return "standard" if "symbols" in settings else detected_alphabet(cells).kind


def _mixed_parts(datatype: str, width: int) -> dict[str, slice | np.ndarray]:
    """The columns of each kind in MrBayes's mixed(standard:1-10,dna:11-50)."""
    kinds: list[str] = []
    kind_of = np.full(width, -1)
    for name, ranges in re.findall(r"([a-z]++)\s*+:([^a-z]*+)", datatype):
        if name not in _KINDS:
            raise Refusal(f"The type '{name[:30]}' in DATATYPE=MIXED is not known. Use DNA, RNA, PROTEIN or STANDARD.")
        kinds += [_KINDS[name]] * (_KINDS[name] not in kinds)
        for first, last in re.findall(r"(\d{1,12})(?:\s*-\s*(\d{1,12}|\.))?", ranges):
            kind_of[int(first) - 1 : width if last == "." else int(last or first)] = kinds.index(_KINDS[name])
    if (kind_of < 0).any():
        raise Refusal(f"DATATYPE=MIXED gives no type to column {np.argmin(kind_of) + 1}. Correct its ranges.")
    return {kind: columns for number, kind in enumerate(kinds) if len(columns := np.flatnonzero(kind_of == number))}


def character_labels(block: Block) -> dict[str, int]:
    """The column of each named character."""
    labels = [(name, column) for column, name in enumerate(block.names("charlabels"))]
    command = block.find("charstatelabels") or block.find("charlabels")
    words = [",", *command.words()] if command else []
    numbered = [
        (unquoted(name), int(number[:18]) - 1)
        for comma, number, name in zip(words, words[1:], words[2:], strict=False)
        if comma == "," and number.isdecimal()
    ]
    return dict(numbered or labels)


def side_by_side(parts: Sequence[Alignment]) -> Alignment:
    """One alignment from the matrices of several blocks, with '?' for a taxon that a block lacks."""
    taxa = Names()
    rows = [[taxa.add(n) if (row := taxa.place(n)) is None else row for n in part.names] for part in parts]
    width = sum(part.column_count for part in parts)
    limits.require_shape(len(taxa.names), width)
    cells, of_column = np.full((len(taxa.names), width), MISSING, np.uint8), np.zeros(width, np.intp)
    alphabets: dict[Alphabet, int] = {}
    start = 0
    for part, targets in zip(parts, rows, strict=True):
        if not part.cells.all() or len(set(targets)) < len(targets):
            raise Refusal("One of its matrices repeats a name, or has rows of unequal length. Correct that first.")
        columns = slice(start, start + part.column_count)
        cells[targets, columns] = part.cells
        for alphabet, typed in part.typed_columns():
            of_column[columns][typed] = alphabets.setdefault(alphabet, len(alphabets))
        start = columns.stop
    joined = Alignment(tuple(taxa.names), cells, tuple(alphabets))
    return replace(joined, column_alphabets=of_column) if len(alphabets) > 1 else joined
