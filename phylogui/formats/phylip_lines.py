"""The ways in which a line of a PHYLIP file can hold a name, for alignments and distances alike."""

import re
from collections.abc import Callable

Splitter = Callable[[str], tuple[str, str]]


def first_word(line: str) -> tuple[str, str]:
    name, *rest = line.split(None, 1)
    return name, rest[0] if rest else ""


def up_to_wide_gap(line: str) -> tuple[str, str]:
    """PAML's rule: a name may hold single blanks."""
    name, *rest = re.split(r"\t|  ", line.lstrip(), maxsplit=1)
    return name.rstrip(), rest[0] if rest else ""


def ten_characters(line: str) -> tuple[str, str]:
    return line[:10].strip(), line[10:]


def padded(names: tuple[str, ...]) -> list[str]:
    """Ten characters where that is enough, so that strict programs read the file too. PAML wants two blanks."""
    longest = max(map(len, names))
    return [name.ljust(10 if longest < 9 else longest + 2) for name in names]
