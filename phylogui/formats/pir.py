"""PIR (NBRF) sequences: a line with a type and a name, a title line, and residues up to a star."""

import re

from phylogui.data.contents import Contents
from phylogui.formats.cells import sequences
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress


def read(text: str, progress: Progress) -> Contents:
    names: list[str] = []
    rows = []
    for record in re.split(r"(?m)^[ \t]*+>\w\w;", text)[1:]:
        name, _, rest = record.partition("\n")
        title, _, body = rest.partition("\n")
        residues, star, _ = re.sub(r"(?m)^[A-Z];.*", "", body if body.strip() else title).rpartition("*")
        if not star:
            raise Refusal(f"The sequence '{name.strip()}' lacks the '*' that ends it in PIR. Get the whole file.")
        names.append(name.strip() or f"unnamed_{len(names) + 1}")
        rows.append(residues)
    return sequences(names, rows, dots_are_gaps=True)
