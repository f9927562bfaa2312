"""The blocks, commands and words of a NEXUS file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from phylogui.formats.names import nexus_key
from phylogui.formats.newick import COMMENT, QUOTED, unquoted
from phylogui.formats.source import line_number
from phylogui.runtime.errors import Refusal

# An apostrophe within a word, as in 5'UTR, opens no quote.
_QUOTE = rf"(?<![\w'\"]){QUOTED}"
_SKIPPED = rf"(?:\s++|{COMMENT})*+"
_COMMAND = re.compile(rf"{_SKIPPED}(?:#\s?(?i:nexus){_SKIPPED})?(\w*+)((?:[^;'\[]++|{_QUOTE}|'|{COMMENT})*+)(;?)")
_QUOTE_OR_COMMENT = re.compile(rf"(?=['\[])(?:({_QUOTE})|{COMMENT})")
NAME = rf"""{QUOTED}|"[^"\n]*+"(?!\S)|\S++"""
_WORD = re.compile(rf"""{QUOTED}|"[^"]*+"|[=,]|[^\s=,]++""")
_SETTING = re.compile(rf"""(\w++)(?:\s*+=\s*+({QUOTED}|"[^"]*+"|(?i:mixed)\s*+\([^)]*+\)|\([^()]*+\)|\S++))?""")


class Command(NamedTuple):
    """`name` is in lower case. `raw` is the rest with its comments, and starts at `position` in the file."""

    name: str
    raw: str
    position: int
    is_closed: bool = True

    @property
    def text(self) -> str:
        """Without comments."""
        if "[" not in self.raw:
            return self.raw
        return _QUOTE_OR_COMMENT.sub(lambda found: found[1] or "\n" * ("\n" in found[0]), self.raw)

    def words(self) -> list[str]:
        """Still quoted. '=' and ',' are words of their own."""
        return _WORD.findall(self.text)

    def settings(self) -> dict[str, str]:
        """For `key=value` and for a bare `key`, whose value is empty."""
        return {key.lower(): unquoted(value) for key, value in _SETTING.findall(self.text)}


@dataclass
class Block:
    name: str
    commands: list[Command] = field(default_factory=list)

    def find(self, name: str) -> Command | None:
        return next((command for command in self.commands if command.name == name), None)

    def settings(self, name: str) -> dict[str, str]:
        return {k: v for command in self.commands if command.name == name for k, v in command.settings().items()}

    def names(self, name: str) -> list[str]:
        """The words of a command that lists names."""
        command = self.find(name)
        return [unquoted(word) for word in re.findall(NAME, command.text)] if command else []

    def count(self, key: str) -> int:
        """A number from DIMENSIONS; 0 if it is not given."""
        value = self.settings("dimensions").get(key, "0").rstrip(",")
        if not value.isdecimal():
            raise Refusal(f"{key.upper()}={value[:20]} in the {self.name.upper()} block is not a number. Correct it.")
        return int(value[:18])

    def matrix(self) -> str:
        command = self.find("matrix")
        if not command or not command.is_closed:
            problem = "is cut off before its ';'" if command else "is missing"
            raise Refusal(f"The MATRIX of the {self.name.upper()} block {problem}. Get the whole file.")
        return command.text


def commands_in(text: str) -> Iterator[Command]:
    position = 0
    while position < len(text):
        found = _COMMAND.match(text, position)
        assert found
        position = found.end()
        if not found[3] and position < len(text):
            line = line_number(text, position)
            raise Refusal(
                f"The comment that opens on line {line:,} has no closing ']'. Add one, or get the whole file."
            )
        if found[1] or found[2]:
            yield Command(found[1].lower(), found[2], found.start(2), bool(found[3]))


def blocks_in(text: str) -> list[Block]:
    """A block lasts up to the next one, since an END is often missing or misplaced."""
    blocks: list[Block] = []
    is_open = False
    for command in commands_in(text):
        if not is_open and (title := re.search(r"(?i)\bbegin\s+(?=\w+\s*$)", command.text)):  # after stray text
            command = Command("begin", command.text[title.end() :], command.position)
        if command.name == "begin":
            blocks.append(Block(command.text.strip().lower()))
            is_open = True
        elif command.name in ("end", "endblock"):
            is_open = False
        elif blocks:
            blocks[-1].commands.append(command)
    return blocks


class Names:
    """Finds a name as NEXUS does: regardless of case, and of blanks written as underscores."""

    def __init__(self, names: Sequence[str] = ()) -> None:
        self.names: list[str] = []
        self._exact: dict[str, int] = {}
        self._alike: dict[str, int] = {}
        for name in names:
            self.add(name)

    def add(self, name: str) -> int:
        self._exact.setdefault(name, len(self.names))
        self._alike.setdefault(nexus_key(name), len(self.names))
        self.names.append(name)
        return len(self.names) - 1

    def place(self, name: str) -> int | None:
        return self._exact[name] if name in self._exact else self._alike.get(nexus_key(name))

    def spelling(self, name: str) -> str:
        """The listed name that this word means, by name or else by number; the word itself if there is none."""
        place = self.place(name)
        if place is None and name.isdecimal() and 0 < int(name[:18]) <= len(self.names):
            place = int(name) - 1
        return name if place is None else self.names[place]
