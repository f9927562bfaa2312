"""DISTANCES blocks."""

import re

from phylogui.data.contents import Contents
from phylogui.formats.distances import Shape, matrix_of, numbers_in, require_taxa
from phylogui.formats.newick import unquoted
from phylogui.formats.nexus.characters import is_on
from phylogui.formats.nexus.syntax import NAME, Block, Names
from phylogui.formats.source import lines_of
from phylogui.runtime.errors import Refusal


def distances_in(block: Block, taxa: Names) -> Contents:
    settings, text = block.settings("format"), block.matrix()
    taxa = Names(own) if (own := block.names("taxlabels")) else taxa
    count = block.count("ntax") or len(taxa.names)
    require_taxa(count)
    triangle = settings.get("triangle", "lower").lower()
    shape = Shape(triangle != "upper", is_on(settings, "diagonal", default=True), triangle != "lower")
    has_labels = is_on(settings, "labels", default=True)
    words = _joined_rows(text) if is_on(settings, "interleave") and has_labels else re.findall(NAME, text)
    if len(words) != (expected := shape.size(count) + count * has_labels) or not (
        has_labels or len(taxa.names) == count
    ):
        raise Refusal(
            f"Its DISTANCES block should hold {expected:,} names and numbers for {count:,} named taxa, but has "
            f"{len(words):,}. Correct its DIMENSIONS or FORMAT."
        )
    names, rows, start = [], [], 0
    for row in range(count):
        names.append(taxa.spelling(unquoted(words[start])) if has_labels else taxa.names[row])
        stop = start + has_labels + len(shape.columns(row, count))
        try:
            rows.append(numbers_in(words[start + has_labels : stop]))
        except ValueError:
            raise Refusal(f"One of the distances of '{names[-1]}' is not a number. Correct it.") from None
        start = stop
    return matrix_of(names, rows, shape)


def _joined_rows(text: str) -> list[str]:
    rows: dict[str, list[str]] = {}
    for line in lines_of(text):
        name, *values = re.findall(NAME, line)
        rows.setdefault(name, [name]).extend(values)
    return [word for row in rows.values() for word in row]
