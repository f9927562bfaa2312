"""Finding the taxon that a person means by a typed name."""

import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches

_MOST_COMPARED = 5_000  # a hint at a misspelling is not worth a wait


class Speller:
    """An exact name wins. Otherwise case, blanks against underscores and quotes may differ, if one taxon fits."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names, self._exact = names, set(names)
        self._loose: dict[str, str | None] = {}
        for name in self._exact:
            key = _key(name)
            self._loose[key] = None if key in self._loose else name

    def find(self, typed: str) -> str | None:
        return typed if typed in self._exact else self._loose.get(_key(typed))

    def remedy(self, typed: str) -> str:
        close = get_close_matches(typed, self._names[:_MOST_COMPARED], 1)
        return f"Did you mean '{close[0]}'?" if close else "Check the spelling."


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).strip(" \t'\"‘’“”").replace("_", " ").casefold().split())
