"""The sequences in GenBank and EMBL records, each named by its accession and organism."""

import re

from phylogui.data.contents import Contents
from phylogui.formats.cells import sequences
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress

_WITHOUT_DIGITS = str.maketrans("", "", "0123456789")


def read(text: str, progress: Progress) -> Contents:
    names: list[str] = []
    rows = []
    for record in re.split(r"(?m)^(?=LOCUS\s|ID   )", text)[1:]:
        header, *body = re.split(r"(?m)^(?:ORIGIN|SQ   ).*", record, maxsplit=1)
        accession = _field(header, "VERSION", "ACCESSION", "AC", "LOCUS", "ID").partition(" ")[0].rstrip(";")
        name = f"{accession} {_field(header, '  ORGANISM', 'OS')}".strip() or f"unnamed_{len(names) + 1}"
        if not body:
            raise Refusal(f"The record '{name}' holds no sequence. Download it as 'GenBank (full)' or as FASTA.")
        residues, end, _ = body[0].partition("//")
        if not end:
            raise Refusal(f"The record '{name}' is cut off before its closing '//'. Download it again.")
        names.append(name)
        rows.append(residues.translate(_WITHOUT_DIGITS))
    return sequences(names, rows, dots_are_gaps=True)


def _field(header: str, *keys: str) -> str:
    """The first of these fields that is filled in."""
    found = (re.search(rf"(?m)^{key}[ \t]++(?!\.\s|<?unknown)(\S.*)", header) for key in keys)
    return next((field[1].strip() for field in found if field), "")
