"""The time axis of a chronogram, and the bars for the uncertainty of its ages."""

from collections.abc import Iterator
from math import ceil, floor, log10, sin

import numpy as np

from phylogui.plot.colors import BLUE, SKY
from phylogui.plot.tree.ages import Ages
from phylogui.plot.tree.fonts import elided, text_width
from phylogui.plot.tree.rows import Circular, RowFrame
from phylogui.plot.tree.scene import Face, Lines, Mark, Text
from phylogui.plot.tree.style import TreeStyle


def round_below(value: float) -> float:
    """The largest of 1, 2 and 5 times a power of ten that is no more than `value`."""
    power = 10.0 ** floor(log10(value))
    return power * next((digit for digit in (5, 2) if digit * power <= value), 1)


class Timescale:
    """Counts ages back from the present or, if the tree has dates, years forwards."""

    def __init__(self, ages: Ages, style: TreeStyle) -> None:
        self._ages, self._style, self._face = ages, style, Face(style.font)
        unit = f" ({style.unit_shown})" if style.unit_shown else ""
        self.title = "Year" if ages.present is not None else f"Time before present{unit}"

    def _along(self, frame: RowFrame, ages: np.ndarray) -> np.ndarray:
        return (frame.layout.x[0] + (self._ages.root - ages) / frame.layout.span) * frame.breadth

    def _ticks(self, frame: RowFrame, near: float, far: float, spacing: float) -> tuple[np.ndarray, list[str]]:
        """Round times that lie between these distances along, at least `spacing` apart."""
        per_pixel, present = frame.layout.span / frame.breadth, self._ages.present
        oldest = self._ages.root + frame.layout.x[0] * frame.layout.span
        ends = oldest - np.clip([far, near], 0, frame.breadth) * per_pixel
        low, high = ends if present is None else present - ends[::-1]
        step = round_below(2.5 * spacing * per_pixel)
        times = np.arange(ceil(low / step - 0.02), floor(high / step + 0.02) + 1) * step
        decimals = max(0, -floor(log10(step)))
        labels = [f"{time:.{decimals}f}" if 1e-6 < step < 1e8 else f"{time:.4g}" for time in times]
        return self._along(frame, times if present is None else present - times), labels

    def _level_ticks(self, frame: RowFrame) -> tuple[np.ndarray, list[str]]:
        along, labels = self._ticks(
            frame, -frame.origin[0], frame.view.width - frame.origin[0], 4 * self._style.text_size
        )
        return along + frame.origin[0], labels

    def grid(self, frame: RowFrame) -> Iterator[Mark]:
        colors = self._style.colors
        faint = colors.faded(colors.ink, 0.09)
        if not isinstance(frame, Circular):
            x = self._level_ticks(frame)[0]
            yield Lines(np.column_stack([x, 0 * x + max(frame.origin[1], 0), x, 0 * x + frame.view.height]), faint)
            return
        size = self._style.text_size * 0.8 * frame.emphasis
        along, labels = self._ticks(frame, 0, frame.breadth, max(2 * size, frame.breadth / 12))
        yield Lines(frame.arcs(along, 0 * along, 0 * along + frame.layout.rows)[0], faint)
        for radius, (x, y), label in zip(along, frame.project(along, 0 * along).tolist(), labels, strict=True):
            if (width := text_width(label, size, self._face)) + 5 < (radius - size / 2) * sin(frame.gap):
                yield Text(
                    label,
                    x - width - 3,
                    y + size / 2 * (radius > frame.breadth - size / 2),
                    size,
                    colors.muted,
                    self._face,
                )

    def axis(self, frame: RowFrame, y: float, size: float) -> Iterator[Mark]:
        """Under a rectangular tree. It takes two lines of text from `y` down."""
        ink, width = self._style.colors.ink, frame.view.width
        x, labels = self._level_ticks(frame)
        left, right = np.clip(frame.origin[0] + np.array([0, frame.breadth]), 0, width)
        yield Lines(np.vstack([[left, y, right, y], np.column_stack([x, 0 * x + y, x, 0 * x + y + 4])]), ink)
        free = 1.0
        for middle, label in sorted(zip(x.tolist(), labels, strict=True)):
            half = text_width(label, size, self._face) / 2
            if free <= middle - half and middle + half < width:
                yield Text(label, middle - half, y + 5 + size * 0.6, size, ink, self._face)
                free = middle + half + size / 2
        title = elided(self.title, size, width - 8, self._face)
        start = max((left + right - text_width(title, size, self._face)) / 2, 4)
        yield Text(title, start, y + 5 + size * 1.85, size, ink, self._face)

    def bars(self, frame: RowFrame) -> Lines:
        nodes = frame.nodes[(frame.nodes == frame.ends) & (frame.widths(frame.nodes) >= 3)]
        nodes = nodes[np.diff(self._ages.intervals[nodes])[:, 0] * frame.breadth > frame.layout.span / 2]
        rows, along = frame.layout.y[nodes], self._along(frame, self._ages.intervals[nodes]).clip(0, frame.breadth)
        ends = np.hstack([frame.project(along[:, 0], rows), frame.project(along[:, 1], rows)])
        thickness = float(np.clip(frame.row_height * 0.45, 2, self._style.text_size * 0.5))
        return Lines(ends, SKY if self._style.colors.dark else BLUE, thickness, 0.35)

    def describe(self, node: int, depth: float) -> str:
        ages = self._ages
        times = np.array([max(ages.root - depth, 0), *ages.intervals[node]])
        times, name = (times, "Age") if ages.present is None else (ages.present - times[[0, 2, 1]], "Year")
        time, low, high = (f"{each:.4g}" if ages.present is None else f"{each:.2f}" for each in times)
        return f"{name} {time}" + f" ({low} to {high})" * bool(np.isfinite(times).all())
