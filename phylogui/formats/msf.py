"""MSF alignments, from GCG, EMBOSS, Clustal and BioPerl."""

import re

from phylogui.data.contents import Contents
from phylogui.formats.cells import sequences
from phylogui.formats.source import excerpt, lines_of
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress


def read(text: str, progress: Progress) -> Contents:
    header, *body = re.split(r"(?m)^[ \t]*+//[ \t]*$", text)
    declared = re.findall(r"(?m)^[ \t]*+Name:[ \t]*+(\S++)[^\n]*?Len:[ \t]*+(\d{1,12})", header)
    if not body or not declared:
        raise Refusal("It lacks the 'Name:' lines of an MSF file, or the '//' after them. Export it again.")
    names = [name for name, _ in declared]
    pieces: list[list[str]] = [[] for _ in names]
    row_of, row = {name: row for row, name in enumerate(names)}, -1
    for line in lines_of(body[0]):
        name, *words = line.split()
        if name.isdigit() and all(map(str.isdigit, words)):  # the ruler
            continue
        if name not in row_of:
            raise Refusal(f"The line {excerpt(line)} starts with a name that the header lacks. Correct one of them.")
        following = (row + 1) % len(names)
        row = following if names[following] == name else row_of[name]
        pieces[row] += words
    rows = ["".join(words) for words in pieces]
    width = max(map(len, rows))
    if width < min(int(length) for _, length in declared):
        raise Refusal(f"The header promises {declared[0][1]} columns, but there are {width}. Get the whole file.")
    # Some programs leave off the gaps at the end, and then declare the shorter length.
    rows = [row.ljust(width, "-") if len(row) >= int(n) else row for row, (_, n) in zip(rows, declared, strict=True)]
    return sequences(names, rows, dots_are_gaps=True)
