"""The font of tree pictures, and how wide text is in it."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

import numpy as np
from matplotlib.font_manager import FontProperties, get_font_names
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

# Each character comes from the first installed family that has it. DejaVu Sans comes with matplotlib.
_FAMILIES = (
    *("Arial", "Liberation Sans", "DejaVu Sans", "Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei"),
    *("Yu Gothic", "Malgun Gothic", "Nirmala UI", "Leelawadee UI", "Arial Unicode MS", "Droid Sans Fallback"),
)
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")  # they have no glyph, and XML forbids most
BASELINE = 0.35  # how far below the middle of a line its baseline lies, as a share of the size


@cache
def font(size: float) -> FontProperties:
    return FontProperties(family=_installed_families(), size=size)


@cache
def _installed_families() -> list[str]:
    installed = set(get_font_names())
    return [family for family in _FAMILIES if family in installed]


def printable(text: str) -> str:
    return _CONTROLS.sub(" ", text)


class _Advances(dict[str, float]):
    """The width of each character at size 1. Adding these up is far quicker than laying out every name."""

    def __missing__(self, character: str) -> float:
        flanked, flanks = (
            text_to_path.get_text_width_height_descent(text, font(1), ismath=False)[0]
            for text in (f"|{printable(character)}|", "||")
        )
        self[character] = flanked - flanks
        return self[character]


_advances = _Advances()


def text_width(text: str, size: float) -> float:
    return size * sum(map(_advances.__getitem__, text))


def text_widths(texts: Sequence[str]) -> np.ndarray:
    """At size 1."""
    return np.array([text_width(text, 1) for text in texts])


def elided(text: str, size: float, room: float) -> str:
    """Shortened in the middle, since long names tend to differ at their ends."""
    if text_width(text, size) <= room + 0.01:
        return text
    for kept in range(min(len(text) - 1, int(5 * room / size)), 0, -1):
        short = f"{text[: kept - kept // 2]}…{text[len(text) - kept // 2 :]}"
        if text_width(short, size) <= room:
            return short
    return "…"


def wrapped(text: str, size: float, room: float) -> Iterator[str]:
    line = ""
    for word in text.split():
        if line and text_width(f"{line} {word}", size) > room:
            yield line
            line = ""
        line = f"{line} {word}" if line else elided(word, size, room)
    yield line


@lru_cache(maxsize=4096)
def outline(text: str) -> Path:
    """The glyphs at size 1, with y upwards from the baseline."""
    vertices, codes = text_to_path.get_text_path(font(1), printable(text), ismath=False)
    return Path(np.reshape(vertices, (-1, 2)) / text_to_path.FONT_SCALE, codes)
