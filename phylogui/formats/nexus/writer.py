"""Writing NEXUS."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from phylogui.data.alignment import EXCLUDED, ORDERED, Alignment
from phylogui.data.alphabet import FIRST_SET_CODE, Alphabet
from phylogui.data.contents import Contents
from phylogui.data.matrix import DistanceMatrix
from phylogui.data.tree import Tree
from phylogui.formats.cells import symbols_in
from phylogui.formats.distances import texts_of
from phylogui.formats.names import NameRule, distinct, nexus_key, without
from phylogui.formats.newick import quoter, to_newick
from phylogui.formats.nexus.charsets import columns_text

NAMES = NameRule(without(), nexus_key, allows_repeats=False)

_BARE = re.compile(r"(?!\d+$|(?i:end|endblock|begin|matrix|tree)$)[A-Za-z0-9_.|]+")
_ASSUMPTIONS = {ORDERED: "  typeset * types = ord: {};\n", EXCLUDED: "  exset * left_out = {};\n"}

Quote = Callable[[str], str]


def write(contents: Contents, remarks: list[str]) -> Iterator[str]:
    alignment, matrix = contents.alignment, contents.matrix
    lists = [table.names for table in (alignment, matrix) if table] + [tree.tip_names for tree in contents.trees]
    taxa = list(dict.fromkeys(name for names in lists for name in names))
    quote = quoter(taxa, _BARE)
    yield "#NEXUS\n"
    lists_taxa = not alignment or len(taxa) > alignment.taxon_count
    if lists_taxa:
        yield f"\nbegin taxa;\n  dimensions ntax={len(taxa)};\n  taxlabels\n"
        yield "".join(f"    {quote(name)}\n" for name in taxa) + "  ;\nend;\n"
    if alignment:
        yield from _characters(alignment, "characters" if lists_taxa else "data", quote)
        yield from _sets(alignment)
    if matrix:
        yield from _distances(matrix, quote)
    if contents.trees:
        yield from _trees(contents.trees, taxa, quote)


def _characters(alignment: Alignment, block: str, quote: Quote) -> Iterator[str]:
    yield f"\nbegin {block};\n  dimensions ntax={alignment.taxon_count} nchar={alignment.column_count};\n"
    yield f"  format {_format(alignment)} missing=? gap=-;\n  matrix\n"
    labels = list(map(quote, alignment.names))
    margin = max(map(len, labels)) + 2
    runs = list(_runs(alignment))
    for label, row in zip(labels, alignment.cells, strict=True):
        pieces = (_spelled(row[start:stop], alphabet) for alphabet, start, stop in runs)
        yield f"    {label:<{margin}}{''.join(pieces)}\n"
    yield "  ;\nend;\n"


def _runs(alignment: Alignment) -> Iterator[tuple[Alphabet, int, int]]:
    """Each stretch of columns with one alphabet."""
    if alignment.column_alphabets is None:
        yield alignment.alphabet, 0, alignment.column_count
        return
    start = 0
    for number, run in groupby(alignment.column_alphabets.tolist()):
        stop = start + len(list(run))
        yield alignment.alphabets[number], start, stop
        start = stop


def _spelled(codes: np.ndarray, alphabet: Alphabet) -> str:
    text = codes.tobytes().decode("latin-1")
    sets = range(FIRST_SET_CODE, FIRST_SET_CODE + len(alphabet.sets))
    return text.translate({code: alphabet.symbol(code) for code in sets}) if sets else text


def _format(alignment: Alignment) -> str:
    states = "".join(dict.fromkeys("".join(a.states for a in alignment.alphabets if a.kind == "standard")))
    case = " respectcase" if states != states.upper() else ""
    if alignment.kind == "mixed":
        parts = ",".join(f"{alphabet.kind}:{start + 1}-{stop}" for alphabet, start, stop in _runs(alignment))
        # Programs that lack mixed data read it all as morphology, if they are told the symbols.
        used = symbols_in(alignment.cells) + "".join("".join(alphabet.sets) for alphabet in alignment.alphabets)
        letters = "".join(sorted({symbol for symbol in used if "A" <= symbol <= "Z"} - set(states)))
        return f'datatype=mixed({parts}){case} symbols="{states}{letters}"'
    if alignment.kind == "standard":
        return f'datatype=standard{case} symbols="{states}"'
    if alignment.kind == "protein":
        return "datatype=protein"
    has_u, has_t = (any(ord(base) in row for row in alignment.cells) for base in "UT")
    return "datatype=" + ("dna" if not has_u else "nucleotide" if has_t else "rna")


def _sets(alignment: Alignment) -> Iterator[str]:
    sets = {name: columns for name, columns in alignment.charsets.items() if len(columns)}
    if sets:
        names = distinct(list(sets), NAMES)
        yield "\nbegin sets;\n"
        for name, columns in zip(map(quoter(names, _BARE), names), sets.values(), strict=True):
            yield f"  charset {name} = {columns_text(columns)};\n"
        yield "end;\n"
    if marks := [line.format(columns_text(sets[name])) for name, line in _ASSUMPTIONS.items() if name in sets]:
        yield from ("\nbegin assumptions;\n", *marks, "end;\n")


def _distances(matrix: DistanceMatrix, quote: Quote) -> Iterator[str]:
    yield f"\nbegin distances;\n  dimensions ntax={matrix.taxon_count};\n  format triangle=both;\n  matrix\n"
    for name, row in zip(matrix.names, matrix.square(), strict=True):
        yield f"    {quote(name)} {' '.join(texts_of(row))}\n"
    yield "  ;\nend;\n"


def _trees(trees: tuple[Tree, ...], taxa: list[str], quote: Quote) -> Iterator[str]:
    number_of = {name: str(number) for number, name in enumerate(taxa, 1)}
    yield "\nbegin trees;\n  translate\n"
    yield ",\n".join(f"    {number} {quote(name)}" for name, number in number_of.items()) + "\n  ;\n"
    for number, tree in enumerate(trees, 1):
        nodes = zip(tree.labels, tree.is_tip.tolist(), strict=True)
        numbered = replace(tree, labels=tuple(number_of[label] if is_tip else label for label, is_tip in nodes))
        title = quote(NAMES.fit(tree.name or f"tree{number}"))
        yield f"  tree {title} = [&{'R' if tree.rooted else 'U'}] {to_newick(numbered, annotated=True)}\n"
    yield "end;\n"
