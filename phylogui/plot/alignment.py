"""An alignment as a figure, in blocks of columns, with its letters as text."""

from collections.abc import Iterator, Mapping

import numpy as np

from phylogui.data.regions import CLASS_NAMES, Regions
from phylogui.plot.colors import GREY, Colors, state_colors
from phylogui.plot.symbols import BAND_SHAPES, MARK_SYMBOLS
from phylogui.plot.tree.fonts import text_width
from phylogui.plot.tree.scene import Boxes, Mark, Scene, Text
from phylogui.runtime.errors import Refusal

MOST_CELLS = 60_000
_BLOCK, _WIDTH, _HEIGHT, _FONT, _MARGIN, _LANES = 60, 12, 16, 11, 12, 3


def alignment_scene(regions: Regions, rows: np.ndarray, columns: np.ndarray, marks: Mapping[str, np.ndarray]) -> Scene:
    """These rows and columns, under their numbers, their `marks` and the band of the regions."""
    if len(rows) * len(columns) > MOST_CELLS:
        raise Refusal(
            f"A figure takes at most {MOST_CELLS:,} cells, and this would have {len(rows) * len(columns):,}. "
            "Select the "
            "taxa and the columns to show."
        )
    alignment, colors = regions.alignment, Colors()
    left = 2 * _MARGIN + max(text_width(alignment.names[row], _FONT) for row in rows)
    pitch, found = (len(rows) + _LANES + 1) * _HEIGHT, list[Mark]()
    blocks = np.split(columns, range(_BLOCK, len(columns), _BLOCK))
    for number, block in enumerate(blocks):
        x, y = left + _WIDTH * np.arange(len(block)), _MARGIN + number * pitch + _HEIGHT * np.arange(_LANES + len(rows))
        found += [*_lanes(regions, marks, block, x, y, colors), *_cells(regions, rows, block, x, y[_LANES:], colors)]
        found += [
            Text(alignment.names[row], _MARGIN, top + _HEIGHT / 2, _FONT, colors.ink)
            for row, top in zip(rows, y[_LANES:], strict=True)
        ]
        if len(regions.rows) < alignment.taxon_count:
            tops = y[_LANES:][np.isin(rows, regions.rows)]
            found.append(
                Boxes(np.column_stack(np.broadcast_arrays(left - 6, tops, left - 3, tops + _HEIGHT)), colors.ink)
            )
    key = list(_key(regions, marks, columns, _MARGIN + len(blocks) * pitch, colors))
    right = max(left + _WIDTH * (len(blocks[0]) + 3), *(mark.x + text_width(mark.text, _FONT) for mark in key))
    return Scene(right + _MARGIN, 2 * _MARGIN + len(blocks) * pitch, colors.paper, [*found, *key])


def _lanes(
    regions: Regions, marks: Mapping[str, np.ndarray], block: np.ndarray, x: np.ndarray, y: np.ndarray, colors: Colors
) -> Iterator[Mark]:
    free, taken = 0.0, np.zeros(len(block), bool)
    for place, column in enumerate(block.tolist()):
        if (not place or column % 10 == 9 or column != block[place - 1] + 1) and x[place] >= free:
            yield Text(text := f"{column + 1:,}", x[place] + 2, y[0] + _HEIGHT / 2, 9, colors.muted)
            free = x[place] + text_width(text, 9) + 6
    for number, mask in enumerate(marks.values()):
        for left in x[mask[block] & ~taken].tolist():
            yield _centred(MARK_SYMBOLS[number % len(MARK_SYMBOLS)], left, y[1], colors.mark(number))
        taken |= mask[block]
    for kind, (top, bottom, _) in enumerate(BAND_SHAPES):
        lefts = x[regions.classes[block] == kind]
        yield _boxes(lefts, y[2] + top * (_HEIGHT - 4), (bottom - top) * (_HEIGHT - 4), colors.regions[kind])


def _cells(
    regions: Regions, rows: np.ndarray, block: np.ndarray, x: np.ndarray, y: np.ndarray, colors: Colors
) -> Iterator[Mark]:
    alignment = regions.alignment
    letters, fills = [], dict[str, list[tuple[float, float]]]()
    for left, column in zip(x.tolist(), block.tolist(), strict=True):
        alphabet, strength = alignment.alphabet_at(column), 0.72 if regions.unstable[column] else 0.24
        tints = [colors.faded(color, strength) for color in (*state_colors(alphabet), colors.faded(GREY, 0.5))]
        for top, code in zip(y.tolist(), alignment.cells[rows, column].tolist(), strict=True):
            symbol = alphabet.symbol(code)
            if symbol not in ("", "-"):
                fills.setdefault(tints[alphabet.indices[code]], []).append((left, top))
            letters.append(_centred(symbol if len(symbol) < 2 else "+", left, top, colors.ink))
    for color, corners in fills.items():
        lefts, tops = np.transpose(corners)
        yield _boxes(lefts, tops, _HEIGHT, color)
    yield from (letter for letter in letters if letter.text)


def _boxes(left: np.ndarray, top: np.ndarray, height: float, color: str) -> Boxes:
    return Boxes(np.column_stack(np.broadcast_arrays(left, top, left + _WIDTH, top + height)), color)


def _centred(text: str, left: float, top: float, color: str) -> Text:
    return Text(text, left + (_WIDTH - text_width(text, _FONT)) / 2, top + _HEIGHT / 2, _FONT, color)


def _key(
    regions: Regions, marks: Mapping[str, np.ndarray], columns: np.ndarray, y: float, colors: Colors
) -> Iterator[Text]:
    kinds = np.unique(regions.classes[columns]).tolist()
    entries = [(BAND_SHAPES[kind][2], colors.regions[kind], CLASS_NAMES[kind]) for kind in kinds]
    entries += [
        (MARK_SYMBOLS[number % len(MARK_SYMBOLS)], colors.mark(number), name)
        for number, (name, mask) in enumerate(marks.items())
        if mask[columns].any()
    ]
    x, barred = float(_MARGIN), ", beside the bar" * (len(regions.rows) < regions.alignment.taxon_count)
    for symbol, color, name in (("", colors.ink, f"In {regions.scope}{barred}:"), *entries):
        yield from [Text(symbol, x, y, _FONT, color)] * bool(symbol)
        yield Text(name, x := x + 15 * bool(symbol), y, _FONT, colors.ink)
        x += text_width(name, _FONT) + 14
