"""The key under a tree: the scale bar, and what its numbers and colours mean."""

from collections.abc import Iterable, Iterator
from math import floor, log10

import numpy as np

from phylogui.data.support import support_kind
from phylogui.data.tree import Tree
from phylogui.plot.colors import ramp
from phylogui.plot.tree.fonts import elided, text_width, wrapped
from phylogui.plot.tree.frame import MARGIN
from phylogui.plot.tree.scene import Boxes, Dots, Lines, Mark, Text
from phylogui.plot.tree.style import Decoration, TreeStyle

RAMP_STEPS = 24
_SIZE, _LINE = 11.5, 16.0
_LONGEST_BAR, _RAMP_WIDTH = 110, 72


class Key:
    """Its `height` depends on the width alone, so that the tree above stays still while the user zooms."""

    def __init__(self, tree: Tree, style: TreeStyle, decoration: Decoration, kinds: Iterable[str], width: float):
        self._style, self._decoration, self._width = style, decoration, width
        self._room = max(width - 2 * MARGIN, 40)
        notes = [decoration.caption, *(_support_notes(list(kinds)) if style.show_support else ()), *_caveats(tree)]
        self._lines = [line for note in notes if note for line in wrapped(note, _SIZE, self._room)]
        self._swatches = list(self._flow_swatches())
        self._swatch_lines = self._swatches[-1][0] + 1 if self._swatches else 0
        self._limits = value_limits(decoration)
        self.height = _LINE * (1 + bool(self._limits) + self._swatch_lines + len(self._lines)) + 12

    def marks(self, top: float, length_per_pixel: float, hint: str) -> list[Mark]:
        """`length_per_pixel` is 0 if the branches are not to scale. The `hint` is shown if there is room."""
        colors = self._style.colors
        y = top + 4 + _LINE / 2
        marks: list[Mark] = [Boxes(np.array([[0, top, self._width + 1, top + self.height + 1]]), colors.paper)]
        hint_start = self._width - MARGIN - text_width(hint, _SIZE)
        if hint and hint_start > self._width / 2:
            marks.append(Text(hint, hint_start, y, _SIZE, colors.accent))
            marks += self._scale_bar(y, length_per_pixel, hint_start - 10)
        else:
            marks += self._scale_bar(y, length_per_pixel, self._width)
        if self._limits:
            marks += self._ramp(y := y + _LINE, *self._limits)
        for line, x, color, meaning in self._swatches:
            marks.append(Dots(np.array([[x + 4, y + _LINE * (line + 1)]]), color, 4.5))
            marks.append(Text(meaning, x + 13, y + _LINE * (line + 1), _SIZE, colors.ink))
        y += _LINE * self._swatch_lines
        return marks + [Text(line, MARGIN, y + _LINE * n, _SIZE, colors.muted) for n, line in enumerate(self._lines, 1)]

    def _text(self, text: str, x: float, y: float, end: float | None = None) -> Text:
        return Text(elided(text, _SIZE, (end or self._width) - x - 2), x, y, _SIZE, self._style.colors.ink)

    def _scale_bar(self, y: float, length_per_pixel: float, end: float) -> list[Mark]:
        if not length_per_pixel:
            return [self._text("Cladogram: branches are not to scale", MARGIN, y, end)]
        length = round_below(length_per_pixel * min(_LONGEST_BAR, self._room / 4))
        left, right = MARGIN, MARGIN + length / length_per_pixel
        bar = np.array([[left, y, right, y], [left, y - 3, left, y + 3], [right, y - 3, right, y + 3]])
        number = f"{length:,.0f}" if 1 <= length < 1e9 else f"{length:g}"
        label = self._text(f"{number} {self._style.length_unit}".strip(), right + 7, y, end)
        return [Lines(bar, self._style.colors.ink, self._style.line_width), label]

    def _ramp(self, y: float, least: float, most: float) -> Iterator[Mark]:
        yield (low := self._text(f"{least:.3g}", MARGIN, y))
        edges = MARGIN + text_width(low.text, _SIZE) + 5 + np.linspace(0, _RAMP_WIDTH, RAMP_STEPS + 1)
        for step in range(RAMP_STEPS):
            yield Boxes(np.array([[edges[step], y - 4, edges[-1], y + 4]]), ramp(step / (RAMP_STEPS - 1)))
        yield self._text(f"{most:.3g}  {self._decoration.value_label}", edges[-1] + 5, y)

    def _flow_swatches(self) -> Iterator[tuple[int, float, str, str]]:
        line, x = 0, MARGIN
        for color, meaning in self._decoration.legend:
            meaning = elided(meaning, _SIZE, self._room - 13)
            width = 13 + text_width(meaning, _SIZE)
            if x > MARGIN and x + width > MARGIN + self._room:
                line, x = line + 1, MARGIN
            yield line, x, color, meaning
            x += width + 12


def value_limits(decoration: Decoration) -> tuple[float, float] | None:
    values = decoration.branch_values
    if values is None or not np.isfinite(values).any():
        return None
    return float(values[np.isfinite(values)].min()), float(values[np.isfinite(values)].max())


def round_below(value: float) -> float:
    """The largest of 1, 2 and 5 times a power of ten that is no more than `value`."""
    power = 10.0 ** floor(log10(value))
    return power * next((digit for digit in (5, 2) if digit * power <= value), 1)


def _support_notes(keys: list[str]) -> Iterator[str]:
    kinds = [support_kind(key) for key in keys]
    if len(kinds) > 1:
        yield f"Values on branches: {' / '.join(kind.label for kind in kinds)}."
    yield from (f"{kind.label}: {kind.meaning}." for kind in kinds)


def _caveats(tree: Tree) -> Iterator[str]:
    if not tree.rooted and tree.node_count > 1:
        children = tree.children(0)
        names = tree.clade_names(children[tree.clade_size[children].argmin()])
        first, last = (elided(name, 1, 20) for name in (names[0], names[-1]))
        neighbour = first if len(names) == 1 else f"the group from {first} to {last}"
        yield f"Unrooted: drawn from the node beside {neighbour}."
    if (tree.length[1:] < 0).any():
        yield "Negative branch lengths are drawn as 0."
