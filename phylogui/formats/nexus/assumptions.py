"""What a NEXUS file assumes about its characters. Each assumption in force is either kept or remarked on."""

import re
from collections.abc import Iterator

import numpy as np

from phylogui.data.alignment import EXCLUDED, ORDERED
from phylogui.formats.names import nexus_key
from phylogui.formats.nexus.charsets import Charsets, definition_in, flagged_columns, parts_in
from phylogui.formats.nexus.syntax import Command
from phylogui.formats.source import excerpt
from phylogui.runtime.errors import Refusal

_DEFINITIONS = ("exset", "typeset", "wtset")
_PROGRAM_COMMANDS = ("assume", "exclude", "include", "ctype", "ord", "unord", "weights", "wts", "delete", "pset")
_TRAILING_OPTIONS = re.compile(r"(?i)/\s*+only\s*+$")


def is_assumption(command: Command, block_name: str) -> bool:
    of_program = block_name in ("paup", "mrbayes") and command.name in _PROGRAM_COMMANDS
    return of_program or command.name in (*_DEFINITIONS, "options", "eliminate")


class Assumptions:
    def __init__(self, charsets: Charsets, remarks: list[str]) -> None:
        self._charsets, self._remarks = charsets, remarks
        self._defined: dict[tuple[str, str], str] = {}
        self._excluded = np.zeros(charsets.width, bool)
        self._types = np.zeros(charsets.width, np.int8)  # 1 is ordered, −1 is any other type, 0 is the default type
        self._ordered_by_default = False

    def obey(self, command: Command) -> None:
        try:
            self._obey(command)
        except Refusal as refusal:
            self._remarks.append(f"The command {command.name.upper()} was not applied. {refusal}")

    def marked(self) -> dict[str, np.ndarray]:
        """The sets of ordered and of excluded columns, if there are any."""
        ordered = (self._types > 0) | ((self._types == 0) & self._ordered_by_default)
        flags = {ORDERED: ordered, EXCLUDED: self._excluded}
        return {name: np.flatnonzero(chosen) for name, chosen in flags.items() if chosen.any()}

    def _obey(self, command: Command) -> None:
        name, text = command.name, command.text
        if name in _DEFINITIONS and (found := definition_in(command)):
            body = _from_vector(name, found.body) if found.is_vector else found.body
            self._defined[name, nexus_key(found.name)] = body
            if found.is_default:
                self._assume(name, body)
        elif name == "assume":
            for kind, chosen in command.settings().items():
                if kind in _DEFINITIONS and (kind, nexus_key(chosen)) in self._defined:
                    self._assume(kind, self._defined[kind, nexus_key(chosen)])
        elif name in ("options", "pset"):
            self._take_options(command.settings())
        elif name in ("exclude", "eliminate", "include"):
            columns = self._charsets.columns(_TRAILING_OPTIONS.sub("", text))
            if _TRAILING_OPTIONS.search(text):
                self._excluded[:] = name == "include"
            self._excluded[columns] = name != "include"
        elif name in ("ctype", "ord", "unord"):
            self._set_types(text if name == "ctype" else f"{name}: {text}")
        elif name in ("weights", "wts"):
            self._assume("wtset", text)
        elif name == "delete":
            self._remarks.append(f"The file deletes the taxa {excerpt(text.strip())}. They were kept: leave them out.")

    def _assume(self, kind: str, body: str) -> None:
        if kind == "exset":
            self._excluded[:] = False
            self._excluded[self._charsets.columns(body) if body.strip() else []] = True
        elif kind == "typeset":
            self._types[:] = 0
            self._set_types(body)
        elif any(not re.fullmatch(r"1(\.0*)?", weight) for weight, _ in parts_in(body)):
            self._remarks.append("The file gives the characters weights, which are not applied: each counts once.")

    def _set_types(self, body: str) -> None:
        for type_name, columns in parts_in(body):
            self._types[self._charsets.columns(columns)] = 1 if self._is_ordered(type_name) else -1

    def _take_options(self, options: dict[str, str]) -> None:
        if "deftype" in options:
            self._ordered_by_default = self._is_ordered(options["deftype"])
        if options.get("gapmode", "").lower() == "newstate":
            self._remarks.append("The file counts a gap as a state. To do so, set Gaps in parsimony (--gaps state).")

    def _is_ordered(self, type_name: str) -> bool:
        if type_name.lower() not in ("ord", "ordered", "unord", "unordered"):
            self._remarks.append(
                f"The character type {excerpt(type_name)} is not applied: its columns count as unordered. "
                "Parsimony takes a cost matrix (--costs)."
            )
        return type_name.lower() in ("ord", "ordered")


def _from_vector(kind: str, body: str) -> str:
    """A value for each column, rewritten as lists of columns."""
    if kind == "exset":
        return flagged_columns(body)
    return ", ".join(_lists(body.split()))


def _lists(values: list[str]) -> Iterator[str]:
    columns: dict[str, list[str]] = {}
    for column, value in enumerate(values, 1):
        columns.setdefault(value, []).append(str(column))
    return (f"{value}: {' '.join(listed)}" for value, listed in columns.items())
