"""What the symbols of a matrix mean, given its FORMAT command."""

import re
import string
from dataclasses import replace

import numpy as np

from phylogui.data.alphabet import DNA, FIRST_SET_CODE, GAP, MISSING, PROTEIN, Alphabet, standard
from phylogui.formats.cells import codes_of, fill_matches, states_among, symbols_in
from phylogui.formats.source import excerpt
from phylogui.runtime.errors import Refusal

_SET = re.compile(r"[({]([^(){}]*+)[)}]")
_MOST_SETS = 256 - FIRST_SET_CODE
_MOST_STATES = 62  # with the gap, they are the bits of one integer
_SAME = bytes(range(256))


class Symbols:
    """While a matrix is read, a polymorphic cell is `FIRST_SET_CODE` + its place in one list for all columns."""

    def __init__(self, settings: dict[str, str], is_standard: bool) -> None:
        self._settings = settings
        self._sets: dict[str, int] = {}
        self._keeps_case = is_standard and "respectcase" in settings and self._needs_case()
        self.remarks: dict[str, None] = {}
        self._meanings = {
            ord(key): self.cells(value)
            for symbol, value in re.findall(r"([!-~])\s*=\s*([({][^)}]*[)}]|\S)", settings.get("equate", ""))
            for key in {symbol, self._cased(symbol)}
            if len(self.cells(value)) == 1
        }

    def _needs_case(self) -> bool:
        declared = self._settings.get("symbols", "")
        return len(set(declared.upper())) < len(set(declared))

    def _cased(self, text: str) -> str:
        return text if self._keeps_case else text.upper()

    def cells(self, text: str) -> str:
        if not text.isascii():
            text = re.sub(r"[^\x00-\x7f]", "%", "".join(text.split()))  # unknown either way
            self.remarks["Symbols outside ASCII in the matrix are shown as '%'."] = None
        text = self._cased("".join(text.split()).replace(",", ""))
        return _SET.sub(self._set_symbol, text) if "(" in text or "{" in text else text

    def _set_symbol(self, found: re.Match[str]) -> str:
        members = "".join(sorted(set(_spelled_out(found[1])) - set("&/")))
        if len(members) < 2:
            return members or "?"
        if members not in self._sets and len(self._sets) == _MOST_SETS:
            self.remarks[f"Only {_MOST_SETS} kinds of polymorphic cell can be kept. The rest became '?'."] = None
            return "?"
        return chr(FIRST_SET_CODE + self._sets.setdefault(members, len(self._sets)))

    def codes(self, row: str) -> bytes:
        return (row.translate(self._meanings) if self._meanings else row).encode("latin-1")

    def _declared(self, key: str) -> int | None:
        value = self._cased(self._settings.get(key, ""))
        return ord(value) if len(value) == 1 and value.isascii() else None

    def fill_matches(self, cells: np.ndarray) -> None:
        match = self._declared("matchchar")
        if match is None and ord(".") not in (*cells[0], self._declared("gap"), self._declared("missing")):
            match = ord(".")
        if match is not None:
            fill_matches(cells, match)

    def resolve(self, cells: np.ndarray, kind: str) -> tuple[Alphabet, np.ndarray]:
        """The alphabet of columns of one kind, and the final code for each code in them."""
        table = np.frombuffer(_SAME if kind == "standard" else codes_of(_SAME[33:]).rjust(256), np.uint8).copy()
        table[:33] = range(33)
        gap, missing = self._declared("gap"), self._declared("missing")
        # Where N or X is declared as missing it stays, since it means that already.
        if missing is not None and (kind, chr(missing)) not in (("dna", "N"), ("protein", "X")):
            table[missing] = MISSING
        if gap is not None:
            table[gap] = GAP
        used = symbols_in(cells) if self._sets or kind == "standard" else ""
        sets = {
            code: {chr(table[ord(member)]) for member in members}
            for members, place in self._sets.items()
            if chr(code := FIRST_SET_CODE + place) in used
        }
        spelled = "".join(chr(table[ord(symbol)]) for symbol in used) + "".join(map("".join, sets.values()))
        alphabet = self._standard(spelled, table) if kind == "standard" else DNA if kind == "dna" else PROTEIN
        for code, members in sets.items():
            alphabet, table[code] = _with_set(alphabet, members)
        return alphabet, table

    def _standard(self, used: str, table: np.ndarray) -> Alphabet:
        listed = self._cased(_spelled_out("".join(self._settings.get("symbols", "").split())))
        declared = [s for s in dict.fromkeys(listed) if "!" <= s <= "~" and s not in "-?" and table[ord(s)] == ord(s)]
        if self._settings.get("datatype", "").lower().startswith("mixed"):  # the list covers the other types too
            declared = [symbol for symbol in declared if symbol.isdigit() or symbol in used]
        # Files often use more digits than they declare. An undeclared letter is more likely a slip.
        extra = [digit for digit in string.digits if digit in used and digit not in declared]
        states = "".join(declared + extra) if len(declared) > 1 else states_among(used + "".join(declared))
        if len(states) > _MOST_STATES:
            raise Refusal(f"Its characters have {len(states)} states, and the limit is {_MOST_STATES}. Merge some.")
        return standard(states)


def _spelled_out(symbols: str) -> str:
    """0~3 stands for 0123."""
    return re.sub(
        r"(\w)~(\w)", lambda ends: bytes(range(256))[ord(ends[1]) : ord(ends[2]) + 1].decode("latin-1"), symbols
    )


def _with_set(alphabet: Alphabet, members: set[str]) -> tuple[Alphabet, int]:
    """The code of a set of symbols: a letter, where one means just that."""
    masks = [int(alphabet.masks[ord(member)]) for member in members]
    if not all(masks):
        cell = excerpt("{" + "".join(sorted(members)) + "}")
        raise Refusal(f"The cell {cell} holds a symbol that is not among '{alphabet.states}'. Correct it.")
    mask = 0
    for member_mask in masks:
        mask |= member_mask
    if "?" in members:
        return alphabet, MISSING
    if len(same := np.flatnonzero(alphabet.masks[1:] == mask) + 1) and same[0] not in b"*?":
        return alphabet, int(same[0])
    states = "".join(state for bit, state in enumerate(alphabet.states + "-") if mask >> bit & 1)
    return replace(alphabet, sets=(*alphabet.sets, states)), FIRST_SET_CODE + len(alphabet.sets)
