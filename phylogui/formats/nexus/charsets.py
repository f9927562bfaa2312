"""Lists of columns such as `1-48\\3 7 50-. other_set`, and the commands that name them."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from phylogui.formats import limits
from phylogui.formats.names import nexus_key
from phylogui.formats.newick import QUOTED, unquoted
from phylogui.formats.nexus.syntax import Command
from phylogui.formats.source import excerpt
from phylogui.runtime.errors import Refusal

_END = rf"{QUOTED}|[^\s,\\/-]++"
_RANGE = re.compile(rf"({_END})(?:\s*+-\s*+({_END}))?(?:\s*+[\\/]\s*+(\d{{1,9}}))?")
_WORD = re.compile(rf"{QUOTED}|[^\s,]++")
_DEFINITION = re.compile(rf"(?s)\s*+(\*?)\s*+({QUOTED}|[^\s=(]++)\s*+(\([^)]*+\))?[^=]*+=(.*)")
_PART = re.compile(rf"\s*+({QUOTED}|[^:,]++)\s*+:((?:{QUOTED}|[^,])*+),?")


def columns_in(text: str, width: int, sets: Mapping[str, np.ndarray], labels: Mapping[str, int]) -> np.ndarray:
    """Sorted column indices. `sets` and `labels` are known names, under their `nexus_key`."""
    parts, position, total = [], 0, 0
    while word := _WORD.search(text, position):
        key, position = nexus_key(unquoted(word[0])), word.end()
        if key in sets and not key.isdecimal():
            parts.append(sets[key])
        elif key == "all":
            parts.append(np.arange(width))
        elif found := _RANGE.match(text, word.start()):
            first, last = _column(found[1], width, labels), _column(found[2] or found[1], width, labels)
            if first > last or not int(found[3] or 1):
                raise Refusal(f"{excerpt(found[0])} holds no column.")
            parts.append(np.arange(first, last + 1, int(found[3] or 1)))
            position = found.end()
        else:
            raise Refusal(f"{excerpt(word[0])} is not a column or a range.")
        limits.require_within(total := total + len(parts[-1]), limits.MAX_TABLE_ENTRIES, "columns in one list")
    if not parts:
        raise Refusal("It lists no column.")
    columns = np.concatenate(parts)
    return columns if (np.diff(columns) > 0).all() else np.unique(columns)


def _column(word: str, width: int, labels: Mapping[str, int]) -> int:
    column = int(word[:18]) - 1 if word.isdecimal() else labels.get(nexus_key(unquoted(word)))
    if word == ".":
        return width - 1
    if column is None:
        raise Refusal(f"{excerpt(word)} is not a column, a range or an earlier set.")
    if not 0 <= column < width:
        raise Refusal(f"There is no column {column + 1:,}; the alignment has {width:,}.")
    return column


def columns_text(columns: np.ndarray) -> str:
    if len(columns) > 1 and (np.diff(columns) == 1).all():  # a whole genome, without a loop over it
        return f"{columns[0] + 1}-{columns[-1] + 1}"
    return " ".join(_runs((np.unique(columns) + 1).tolist()))


def _runs(numbers: list[int]) -> Iterator[str]:
    start = 0
    while start < len(numbers):
        stop = start + 1
        step = numbers[stop] - numbers[start] if stop < len(numbers) else 0
        while stop < len(numbers) and numbers[stop] - numbers[stop - 1] == step:
            stop += 1
        if stop - start < (2 if step == 1 else 3):
            stop = start + 1
            yield str(numbers[start])
        else:
            yield f"{numbers[start]}-{numbers[stop - 1]}" + (f"\\{step}" if step > 1 else "")
        start = stop


class Definition(NamedTuple):
    name: str
    body: str
    is_default: bool
    is_vector: bool


def definition_in(command: Command) -> Definition | None:
    """From a command of the form `* name (options) = body`."""
    found = _DEFINITION.match(command.text)
    return found and Definition(unquoted(found[2]), found[4], bool(found[1]), "vector" in (found[3] or "").lower())


def parts_in(body: str) -> Iterator[tuple[str, str]]:
    """The names and lists of `name: list, name: list`."""
    position = 0
    while part := _PART.match(body, position):
        position = part.end()
        yield unquoted(part[1].strip()), part[2]


def flagged_columns(vector: str) -> str:
    return " ".join(str(column) for column, flag in enumerate("".join(vector.split()), 1) if flag == "1")


class Charsets:
    """The named sets of one matrix, in the order of their commands. A faulty set costs a remark, not the file."""

    def __init__(self, width: int, labels: Mapping[str, int], remarks: list[str]) -> None:
        self.sets: dict[str, np.ndarray] = {}
        self._by_key: dict[str, np.ndarray] = {}
        self._labels = {nexus_key(label): column for label, column in labels.items()}
        self.width, self._remarks, self._total = width, remarks, 0

    def columns(self, text: str) -> np.ndarray:
        return columns_in(text, self.width, self._by_key, self._labels)

    def obey(self, command: Command) -> None:
        if not (found := definition_in(command)):
            return
        if command.name == "charset":
            self._define(found.name, flagged_columns(found.body) if found.is_vector else found.body)
        elif not found.is_vector:
            self._define_parts(found.name, found.body)

    def _define_parts(self, partition: str, body: str) -> None:
        """Parts that only refer to sets, as in IQ-TREE's list of models, add nothing."""
        for name, columns in parts_in(body):
            if re.match(r"\s*\d+(?![\w.])", columns):
                self._define(f"{partition}_{name}" if name.isdecimal() or name in self.sets else name, columns)

    def _define(self, name: str, body: str) -> None:
        try:
            columns = self.columns(body)
        except Refusal as refusal:
            self._remarks.append(f"The set of columns '{name}' was left out. {refusal}")
            return
        self._total += len(columns)
        limits.require_within(self._total, limits.MAX_TABLE_ENTRIES, "columns in all its sets")
        self.sets[name] = self._by_key[nexus_key(name)] = columns
