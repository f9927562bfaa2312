"""What a lesson lets its user edit. Every input is kept as text, which `read` turns into a value or a refusal."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from phylogui.data.alignment import Alignment, repeated
from phylogui.data.contents import Contents
from phylogui.data.matrix import DistanceMatrix
from phylogui.data.soundness import require_sound
from phylogui.data.tree import Tree
from phylogui.data.tree_edits import without_unary_nodes
from phylogui.formats.newick import unquoted
from phylogui.formats.recognition import read_any
from phylogui.formats.source import lines_of, tidied
from phylogui.runtime.errors import Refusal, listed
from phylogui.runtime.progress import Progress

_LONGEST_TEXT = 200_000
_BASES = re.compile(r"(?i)[ACGTUN? -]*")
_FILE_START = re.compile(r"(?im)^\s*(?:[>#]|clustal|locus\s|\d+(?:[ \t]+\d+)?[ \t]*$)")


@dataclass(frozen=True)
class Input:
    """A line of text, such as a model string. `name` is the keyword under which the lesson gets the value."""

    name: str
    label: str
    default: str | float

    def read(self, text: str) -> Any:
        return text.strip()


@dataclass(frozen=True)
class Number(Input):
    """Shown as a slider. It gives an int if `step` is one."""

    least: float
    most: float
    step: float = 1

    def read(self, text: str) -> float:
        whole = isinstance(self.step, int)
        try:
            value = float(text)
        except ValueError:
            value = np.nan
        if not self.least <= value <= self.most or (whole and value % 1):
            raise Refusal(f"'{text}' is not a {'whole ' * whole}number from {self.least:,} to {self.most:,}.")
        return int(value) if whole else value


@dataclass(frozen=True)
class Choice(Input):
    options: Sequence[str]

    def read(self, text: str) -> str:
        by_case = {option.lower(): option for option in self.options}
        if (chosen := by_case.get(text.strip().lower())) is None:
            raise Refusal(f"'{text}' is not on offer. Use one of: {', '.join(self.options)}.")
        return chosen


@dataclass(frozen=True)
class DataInput(Input):
    """Several lines of data about a few taxa, which may come from the project."""

    least_taxa: int = 3
    most_taxa: int = 8

    def _require_taxa(self, names: Sequence[str]) -> None:
        least, most = self.least_taxa, self.most_taxa
        if not least <= len(names) <= most:
            wanted = f"{least} to {most}" if least < most else least
            remedy = "Add more." if len(names) < least else "Leave some out."
            raise Refusal(f"This lesson takes {wanted} taxa, but was given {len(names):,}. {remedy}")
        if twice := repeated(names):
            raise Refusal(f"More than one taxon is named {listed(twice)}. Give each a name of its own.")


@dataclass(frozen=True)
class Sequences(DataInput):
    """A name and a sequence on each line, or any format of alignment. It gives a sound `Alignment`."""

    most_columns: int = 40
    dna_only: bool = False

    def read(self, text: str) -> Alignment:
        alignment = _contents(text, _as_fasta).alignment
        if not alignment:
            raise Refusal("There are no sequences here. Type a name and a sequence on each line.")
        self._require_taxa(alignment.names)
        require_sound(alignment)
        if alignment.column_count > self.most_columns:
            raise Refusal(
                f"This lesson takes at most {self.most_columns:,} columns, but was given {alignment.column_count:,}. "
                "Leave some out."
            )
        if alignment.alphabet.kind != "dna" and self.dna_only:
            raise Refusal("This lesson takes DNA. Use the letters A, C, G and T.")
        return alignment


@dataclass(frozen=True)
class Distances(DataInput):
    """A name and its distances on each line, square or as a triangle, or any format of matrix."""

    def read(self, text: str) -> DistanceMatrix:
        matrix = _contents(text, _as_phylip).matrix
        if not matrix:
            raise Refusal("There are no distances here. Type a name and its distances on each line.")
        self._require_taxa(matrix.names)
        if not ((matrix.values >= 0) & (matrix.values < 1e9)).all():
            raise Refusal("A distance is missing, negative or above a billion. Correct it.")
        return DistanceMatrix(tuple(map(unquoted, matrix.names)), matrix.values.astype(float))


@dataclass(frozen=True)
class Newick(DataInput):
    """It gives a `Tree`, or None if it is `optional` and left empty."""

    needs_lengths: bool = False
    optional: bool = False

    def read(self, text: str) -> Tree | None:
        if self.optional and not text.strip():
            return None
        trees = _contents(text, str).trees
        if len(trees) != 1:
            raise Refusal("One tree is needed here, in Newick, such as ((A:1,B:1):1,C:2);")
        tree = without_unary_nodes(trees[0])
        self._require_taxa(tree.tip_names)
        if not all(tree.tip_names):
            raise Refusal("A tip has no name. Name it, or remove the spare comma.")
        if self.needs_lengths and not ((tree.length[1:] >= 0) & (tree.length[1:] < 1e9)).all():
            raise Refusal("Every branch needs a length from 0 to a billion, as in ((A:1,B:1):1,C:2);")
        return tree


def _contents(text: str, as_file: Callable[[str], str]) -> Contents:
    if len(text) > _LONGEST_TEXT:
        raise Refusal("This is far too long for a lesson. Use a few taxa.")
    text = tidied(text)
    if not text.strip():
        return Contents()
    return read_any(text if _FILE_START.search(text) else as_file(text), Progress())


def _name_and_rest(line: str) -> tuple[str, str]:
    """A name may be in quotes, or end in a colon."""
    found = re.match(r"\s*(?:'((?:[^']|'')+)'|(\S+?):?(?!\S))(.*)", line)
    assert found
    return found[2] or found[1].replace("''", "'"), found[3]


def _as_fasta(text: str) -> str:
    """Names go on up to a tab or two blanks, if every line has those and what comes before them is not just bases."""
    rows = [_name_and_rest(line) for line in lines_of(text)]
    parted = [re.split(r"\t|  ", rest, maxsplit=1) for _, rest in rows]
    if min(map(len, parted)) == 2 and not all(_BASES.fullmatch(more) for more, _ in parted):
        rows = [(name + more, rest) for (name, _), (more, rest) in zip(rows, parted, strict=True)]
    return "".join(f">{name}\n{rest}\n" for name, rest in rows)


def _as_phylip(text: str) -> str:
    """Lines with tabs or commas, or under a line of names, are a table, which has a reader of its own."""
    lines = lines_of(text)
    first_rest = _name_and_rest(lines[0])[1]
    return text if re.search(r"[^\d\s.eE+-]", first_rest) or "," in lines[-1] else f"{len(lines)}\n{text}"
