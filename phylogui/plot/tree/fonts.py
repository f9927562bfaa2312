"""The fonts of tree pictures, and how wide text is in them."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

import numpy as np
from matplotlib.font_manager import FontProperties, get_font_names
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from phylogui.plot.tree.scene import PLAIN, Face

# The fonts of each family have the same widths, but for the last, which comes with matplotlib.
_FAMILIES = {
    "sans": ("Arial", "Liberation Sans", "Helvetica", "DejaVu Sans"),
    "serif": ("Times New Roman", "Liberation Serif", "Times", "DejaVu Serif"),
    "mono": ("Courier New", "Liberation Mono", "Courier", "DejaVu Sans Mono"),
}
_GENERIC = {"sans": "sans-serif", "serif": "serif", "mono": "monospace"}
# Each character comes from the first installed font that has it.
_OTHER_SCRIPTS = (
    *("DejaVu Sans", "Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic"),
    *("Nirmala UI", "Leelawadee UI", "Arial Unicode MS", "Droid Sans Fallback"),
)
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")  # they have no glyph, and XML forbids most
_FIRST_SHAPED = "\u0300"  # from here on, characters may combine or join
BASELINE = 0.35  # how far below the middle of a line its baseline lies, as a share of the size


@cache
def font(size: float, face: Face = PLAIN) -> FontProperties:
    installed = set(get_font_names())
    names = dict.fromkeys((*_FAMILIES[face.family], *_OTHER_SCRIPTS))
    return _font([name for name in names if name in installed], size, face)


def named_font(size: float, face: Face) -> FontProperties:
    """For an SVG, which only names its fonts, and so needs some that the reader has."""
    return _font([*_FAMILIES[face.family][:-1], _GENERIC[face.family]], size, face)


def _font(names: list[str], size: float, face: Face) -> FontProperties:
    return FontProperties(family=names, size=size, style="italic" if face.italic else "normal")


def printable(text: str) -> str:
    return _CONTROLS.sub(" ", text)


class _Advances(dict[str, float]):
    """The width of each character at size 1. Adding these up is far quicker than laying out every name."""

    def __init__(self, face: Face) -> None:
        self._font = font(1, face)

    def __missing__(self, character: str) -> float:
        flanked, flanks = (
            text_to_path.get_text_width_height_descent(text, self._font, ismath=False)[0]
            for text in (f"|{printable(character)}|", "||")
        )
        self[character] = flanked - flanks
        return self[character]


_advances = cache(_Advances)


def text_width(text: str, size: float, face: Face = PLAIN) -> float:
    return size * sum(map(_advances(face).__getitem__, text))


def text_widths(texts: Sequence[str], face: Face) -> np.ndarray:
    """At size 1."""
    return np.array([text_width(text, 1, face) for text in texts])


def elided(text: str, size: float, room: float, face: Face = PLAIN) -> str:
    """Shortened in the middle, since long names tend to differ at their ends."""
    if text_width(text, size, face) <= room + 0.01:
        return text
    for kept in range(min(len(text) - 1, int(5 * room / size)), 0, -1):
        short = f"{text[: kept - kept // 2]}…{text[len(text) - kept // 2 :]}"
        if text_width(short, size, face) <= room:
            return short
    return "…"


def wrapped(text: str, size: float, room: float, face: Face = PLAIN) -> Iterator[str]:
    line = ""
    for word in text.split():
        if line and text_width(f"{line} {word}", size, face) > room:
            yield line
            line = ""
        line = f"{line} {word}" if line else elided(word, size, room, face)
    yield line


@lru_cache(maxsize=4096)
def outline(text: str, face: Face = PLAIN) -> Path:
    """The glyphs at size 1, with y upwards from the baseline. Latin letters are simply set side by side, which is
    twenty times as quick as shaping them."""
    if len(text) > 1 and max(text) < _FIRST_SHAPED:
        glyphs = [outline(character, face) for character in text]
        starts = np.cumsum([0, *map(_advances(face).__getitem__, text[:-1])])
        vertices = np.concatenate([glyph.vertices for glyph in glyphs])
        vertices[:, 0] += np.repeat(starts, [len(glyph) for glyph in glyphs])
        return Path(vertices, np.concatenate([np.asarray(glyph.codes) for glyph in glyphs]))
    vertices, codes = text_to_path.get_text_path(font(1, face), printable(text), ismath=False)
    return Path(np.reshape(vertices, (-1, 2)) / text_to_path.FONT_SCALE, codes)
