import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from phylogui.cli.output import Report
from phylogui.data.alphabet import PAD
from phylogui.data.contents import Contents
from phylogui.data.support import support_kind
from phylogui.formats.files import kinds_in, read_file
from phylogui.runtime.errors import listed
from phylogui.runtime.progress import Progress

_TYPES = {"dna": "nucleotide", "protein": "protein", "standard": "morphological", "mixed": "mixed"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="an alignment, trees or a distance matrix, in any format")


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    contents = read_file(arguments.file, progress)
    taxa = taxa_of(contents)
    values: dict[str, Any] = {"kind": kinds_in(contents)[0], "taxa": taxa}
    if alignment := contents.alignment:
        values |= {"type": alignment.kind, "columns": alignment.column_count, "charsets": list(alignment.charsets)}
    if contents.trees:
        values |= {"trees": len(contents.trees), "support": list(contents.trees[0].support)}
    lines = [*_description(contents), f"Taxa: {listed(taxa, 20)}", *contents.remarks]
    return Report(values | {"remarks": contents.remarks}, "\n".join(lines))


def taxa_of(contents: Contents) -> tuple[str, ...]:
    """The rows of the data, or the tips of the first tree and then any that only later trees have."""
    if contents.alignment:
        return contents.alignment.names
    if contents.matrix and not contents.trees:
        return contents.matrix.names
    first = contents.trees[0].tip_names
    known = set(first)
    return first + tuple({name: 0 for tree in contents.trees[1:] for name in tree.tip_names if name not in known})


def _description(contents: Contents) -> Iterator[str]:
    if alignment := contents.alignment:
        columns = f"{alignment.column_count:,} columns"
        length = f"unaligned, up to {columns}" if (alignment.cells[:, -1] == PAD).any() else columns
        yield f"Sequences: {alignment.taxon_count:,} ({_TYPES[alignment.kind]}), {length}"
        if alignment.charsets:
            yield f"Sets of columns: {listed(list(alignment.charsets), 20)}"
    if contents.trees:
        tree = contents.trees[0]
        facts = [f"{len(tree.tips):,} tips", "rooted" if tree.rooted else "unrooted"]
        facts.append("with branch lengths" if tree.has_lengths else "no branch lengths")
        yield f"Trees: {len(contents.trees):,} ({'the first: ' * (len(contents.trees) > 1)}{', '.join(facts)})"
        if tree.support:
            yield f"Support values: {', '.join(support_kind(kind).label for kind in tree.support)}"
    if contents.matrix:
        yield f"Distances between {contents.matrix.taxon_count:,} taxa"
