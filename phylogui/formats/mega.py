"""MEGA's files of sequences or distances."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.contents import Contents
from phylogui.data.matrix import DistanceMatrix
from phylogui.formats.cells import alphabet_for, cells_of, codes_of, detected_alphabet, fill_matches, joined_blocks
from phylogui.formats.distances import Shape, matrix_of, numbers_in, require_taxa, texts_of
from phylogui.formats.names import NameRule, without
from phylogui.formats.newick import COMMENT
from phylogui.formats.source import excerpt
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress

NAMES = NameRule(without(r"""\s\[\]{}"#!;"""), allows_repeats=False)

_TOKEN = re.compile(
    rf'{COMMENT}|"[^"]*+"|(?P<command>!(?:[^;\[]++|{COMMENT})*+;)'
    r'|#[ \t]*+(?P<name>\S++)|(?P<data>[^\["!#]++)|(?P<bad>.)'
)
# Titles are free text, and the oldest files have one without '!'.
_OPENING = re.compile(r"(?i)\s*+#\s?mega\S*+(?:\s*+(?:title[^\n]*+|!title[^;\n]*+(?=\n\s*+[!#])))?")
_KINDS = {"dna": "dna", "rna": "dna", "nucleotide": "dna", "protein": "protein"}


@dataclass
class _Statements:
    """`domains` holds each gene or domain, with the number of pieces before it."""

    settings: dict[str, str] = field(default_factory=dict)
    names: list[str] = field(default_factory=list)
    pieces: list[list[str]] = field(default_factory=list)
    domains: list[tuple[str, int]] = field(default_factory=list)

    def setting(self, *keys: str, default: str = "") -> str:
        return next((self.settings[key] for key in keys if key in self.settings), default)

    def obey(self, command: str) -> None:
        pairs = {key.lower(): value for key, value in re.findall(r"\b(\w++)\s*+=\s*+([^\s;]++)", command)}
        if command[1:7].lower() == "format":
            self.settings |= pairs
        elif re.match(r"(?i)!\s*(?:gene|domain)\b", command):
            has_ended = pairs.get("property", "").lower() == "domainend"
            self.domains.append(("" if has_ended else pairs.get("gene") or pairs.get("domain", ""), len(self.pieces)))


def read(text: str, progress: Progress) -> Contents:
    opening = _OPENING.match(text)
    assert opening
    file, grouped = _Statements(), False
    for token in _TOKEN.finditer(text, opening.end()):
        if token["command"]:
            file.obey(token["command"])
        elif token["name"]:
            file.names.append(re.sub(r"_?\{[^{}]*\}$", "", token["name"]) or token["name"])
            grouped = grouped or file.names[-1] != token["name"]
            file.pieces.append([])
        elif token["data"] and file.pieces:
            file.pieces[-1].append(token["data"])
        elif token["bad"]:
            raise Refusal(
                f"{excerpt(text[token.start() :])} is never closed. Add its ';' or ']', or get the whole file."
            )
    if not file.names:
        raise Refusal("It holds no taxa. In MEGA's format each name starts with '#'.")
    is_matrix = file.setting("datatype").lower().startswith("dist") or (
        not any(piece.strip() for pieces in file.pieces[:-1] for piece in pieces)
        and re.match(r"\s*-?\d*\.\d", "".join(file.pieces[-1]))
    )
    contents = _distances(file) if is_matrix else _sequences(file)
    table = contents.alignment or contents.matrix
    promised = file.setting("nseqs", "ntaxa")
    if table and promised.isdecimal() and promised.lstrip("0") != str(table.taxon_count):
        raise Refusal(f"It promises {promised} taxa, but holds {table.taxon_count}. Correct its Format statement.")
    if grouped:
        return replace(contents, remarks=(*contents.remarks, "The groups in braces after the names were left out."))
    return contents


def _sequences(file: _Statements) -> Contents:
    pieces = ["".join("".join(parts).split()) for parts in file.pieces]
    names, rows = joined_blocks(list(zip(file.names, pieces, strict=True)))
    gap, missing = file.setting("indel", "gap", default="-"), file.setting("missing", default="?")
    symbols = bytes.maketrans(codes_of(gap[0] + missing[0]), b"-?")
    cells = cells_of([codes_of(row).translate(symbols) for row in rows])
    fill_matches(cells, codes_of(file.setting("identical", "matchchar", default="."))[0])
    promised = file.setting("nsites")
    if promised.isdecimal() and cells.shape[1] < int(promised[:18]):
        raise Refusal(f"It promises {promised} sites, but holds {cells.shape[1]}. Get the whole file.")
    kind = _KINDS.get(file.setting("datatype").lower())
    alphabet = alphabet_for(kind, cells) if kind else detected_alphabet(cells)
    return Contents(Alignment(tuple(names), cells, (alphabet,), charsets=_genes(file, pieces, len(names))))


def _genes(file: _Statements, pieces: list[str], taxa: int) -> dict[str, np.ndarray]:
    if len(file.domains) < 2 or any(before % taxa for _, before in file.domains):
        return {}
    block_starts = np.cumsum([0, *map(len, pieces[::taxa])])
    starts = [block_starts[before // taxa] for _, before in file.domains]
    stretches: dict[str, list[np.ndarray]] = {}
    for (name, _), start, stop in zip(file.domains, starts, [*starts[1:], block_starts[-1]], strict=True):
        if name and stop > start:
            stretches.setdefault(name, []).append(np.arange(start, stop))
    total = sum(map(len, pieces))
    return (
        {name: np.concatenate(parts) for name, parts in stretches.items()} if total == taxa * block_starts[-1] else {}
    )


def _distances(file: _Statements) -> Contents:
    taxa = len(file.names)
    require_taxa(taxa)
    words = " ".join(piece for pieces in file.pieces for piece in pieces).split()
    is_upper = file.setting("dataformat").lower().startswith("upper")
    shapes = (Shape(not is_upper, False, is_upper), Shape(not is_upper, True, is_upper), Shape(True, True, True))
    shape = next((shape for shape in shapes if shape.size(taxa) == len(words)), None)
    if not shape:
        raise Refusal(
            f"{taxa:,} taxa need {shapes[0].size(taxa):,} distances, but it holds {len(words):,}. Correct it."
        )
    try:
        values = numbers_in(words)
    except ValueError as error:
        raise Refusal(f"One of its distances is not a number ({error}). Correct it.") from None
    return matrix_of(file.names, list(shape.rows_of(values, taxa)), shape)


def write(contents: Contents, remarks: list[str]) -> Iterator[str]:
    yield "#mega\n!Title Written by PhyloGUI;\n"
    if contents.matrix:
        yield from _distance_lines(contents.matrix)
        return
    alignment = contents.alignment
    assert alignment
    if alignment.kind not in ("dna", "protein"):
        raise Refusal("MEGA's format holds nucleotides or proteins only. Write NEXUS.")
    yield f"!Format DataType={'Nucleotide' if alignment.kind == 'dna' else 'Protein'} Missing=? Indel=-;\n\n"
    for row, name in enumerate(alignment.names):
        yield f"#{name}\n{alignment.sequence(row).decode('latin-1')}\n"


def _distance_lines(matrix: DistanceMatrix) -> Iterator[str]:
    yield f"!Format DataType=Distance DataFormat=LowerLeft NTaxa={matrix.taxon_count};\n\n"
    yield "".join(f"#{name}\n" for name in matrix.names)
    for row in Shape(True, False, False).rows_of(matrix.values, matrix.taxon_count):
        yield " ".join(texts_of(row)) + "\n"
