"""Stockholm alignments, from Pfam, Rfam, HMMER and Infernal."""

from dataclasses import replace

from phylogui.data.contents import Contents
from phylogui.formats.cells import joined_blocks, sequences
from phylogui.formats.source import excerpt, lines_of
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress


def read(text: str, progress: Progress) -> Contents:
    lines, pieces = map(str.lstrip, lines_of(text)), []
    for line in lines:
        if line == "//":
            remark = "The file holds several alignments. The first was read." if next(lines, "") else ""
            break
        if not line.startswith("#"):
            words = line.split()
            if len(words) != 2:
                raise Refusal(f"The line {excerpt(line)} is not a name and a sequence. Correct or remove it.")
            pieces.append((words[0], words[1].replace("_", "-")))
    else:
        remark = "The closing '//' is missing, so the file may be incomplete."
    return replace(sequences(*joined_blocks(pieces), dots_are_gaps=True), remarks=(remark,) if remark else ())
