"""Clustal alignments, also as MUSCLE, MAFFT, T-Coffee, Kalign and PROMALS write them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from phylogui.data.contents import Contents
from phylogui.formats.cells import joined_blocks, sequences
from phylogui.formats.names import NameRule, without
from phylogui.formats.source import excerpt
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress

# A row must not look like the line of conservation marks.
NAMES = NameRule(lambda name: re.sub(r"^(?=[*:.]+$|Conse\w+:$|!)", "_", without(r"\s")(name)), allows_repeats=False)

_WIDTH = 60
_NOT_A_ROW = re.compile(r"[\s*:.]*$|\s{8}|Conse\w+:\s|!(?:SS|GM)_")


def read(text: str, progress: Progress) -> Contents:
    header, *lines = text.lstrip().split("\n")
    pieces: list[tuple[str, str]] = []
    block_size, remarks = 0, []
    for line in lines:
        if _NOT_A_ROW.match(line):
            block_size = block_size or len(pieces)
        elif line.strip() == header.strip():
            remarks.append("The file holds several alignments. The first was read.")
            break
        else:
            pieces.append(_piece(line))
    contents = sequences(*joined_blocks(pieces, block_size))
    return replace(contents, remarks=(*contents.remarks, *remarks))


def _piece(line: str) -> tuple[str, str]:
    name, *words = line.split()
    if len(words) > 1 and words[-1].isdigit():  # positions
        words = words[1:-1] if len(words) > 2 and words[0].isdigit() else words[:-1]
    if not words:
        raise Refusal(f"The line {excerpt(line)} has a name but no sequence. Check that the file is complete.")
    return name, "".join(words)


def write(contents: Contents, remarks: list[str]) -> Iterator[str]:
    alignment = contents.alignment
    assert alignment
    yield "CLUSTAL format multiple sequence alignment by PhyloGUI\n\n"
    margin = max(10, *map(len, alignment.names)) + 6
    for start in range(0, alignment.column_count, _WIDTH):
        rows = zip(alignment.names, alignment.cells[:, start : start + _WIDTH], strict=True)
        yield "\n" + "".join(f"{name:<{margin}}{row.tobytes().decode('latin-1')}\n" for name, row in rows)
