"""The page that a step is drawn on, and the panels that share it.

Every picture has one size in inches, whatever the screen or the paper, so what fits once always fits.
"""

import logging
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.transforms import Bbox

from phylogui.plot.chart import chart_style, in_style
from phylogui.plot.colors import Colors
from phylogui.plot.tree.fonts import elided, font, printable, text_width

Panel = Callable[[Axes], object]
Picture = Callable[[Figure], object]

INCHES = (10.0, 4.2)
TYPE_SIZE = 12.0
_TITLE_POINTS = 24
_GUTTER = 0.012

logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # it reports each fallback that has no bold


def styled(colors: Colors) -> AbstractContextManager[None]:
    style = {"font.size": 11, "font.family": font(1).get_family(), "lines.linewidth": 2}
    return in_style(chart_style(colors.paper, colors.ink) | style)


def theme() -> Colors:
    """The colours of the picture that is being drawn."""
    paper, ink = (to_hex(matplotlib.rcParams[key]) for key in ("figure.facecolor", "text.color"))
    return Colors(paper, ink, "#62AEEA") if Colors(paper).dark else Colors(paper, ink)


def pixels(picture: Picture, colors: Colors, width: int) -> np.ndarray:
    """Rows of RGBA pixels."""
    with styled(colors):
        canvas = FigureCanvasAgg(Figure(INCHES, dpi=width / INCHES[0]))
        picture(canvas.figure)
        canvas.draw()
    return np.asarray(canvas.buffer_rgba())


def beside(*panels: Panel, widths: Sequence[float] = ()) -> Picture:
    """A picture of one or more panels in a row."""

    def draw(figure: Figure) -> None:
        edges = np.cumsum([0, *(widths or [1] * len(panels))])
        for panel, left, right in zip(panels, edges[:-1] / edges[-1], edges[1:] / edges[-1], strict=True):
            panel(figure.add_axes((left + _GUTTER, 0.02, right - left - 2 * _GUTTER, 0.96)))

    return draw


def above(*panels: Panel, heights: Sequence[float] = ()) -> Panel:
    """One panel made of several, from top to bottom."""

    def draw(axes: Axes) -> None:
        left, bottom, width, height = axes.get_position().bounds
        axes.set_axis_off()
        edges = np.cumsum([0, *(heights or [1] * len(panels))])
        for panel, top, low in zip(panels, edges[:-1] / edges[-1], edges[1:] / edges[-1], strict=True):
            panel(axes.figure.add_axes((left, bottom + height * (1 - low), width, height * (low - top))))

    return draw


def chart(plot: Panel, x: str, y: str, title: str = "") -> Panel:
    """An ordinary plot, with room for its ticks and labels. It gets a legend if anything in it has a label."""

    def draw(axes: Axes) -> None:
        box, page = axes.get_position(), np.array(axes.figure.bbox.size) * 72 / axes.figure.dpi
        (left, bottom), (right, top) = np.array([[56, 38], [10, _TITLE_POINTS if title else 8]]) / page
        axes.set_position((box.x0 + left, box.y0 + bottom, box.width - left - right, box.height - bottom - top))
        axes.set(xlabel=x, ylabel=y)
        axes.set_title(title, fontsize=TYPE_SIZE, fontweight="bold")
        plot(axes)
        if axes.get_legend_handles_labels()[0] and not axes.get_legend():
            axes.legend()

    return draw


class Sheet:
    """Axes used as plain paper, measured in points from the top left, under the title."""

    def __init__(self, axes: Axes, title: str = "") -> None:
        self.axes, self.colors = axes, theme()
        self._taken: list[Bbox] = []
        top = _TITLE_POINTS if title else 0
        self.width, height = (side * 72 / axes.figure.dpi for side in axes.bbox.size)
        self.height = height - top
        axes.set(xlim=(0, self.width), ylim=(self.height, -top))
        axes.set_axis_off()
        if title:
            self.text(self.width / 2, -top / 2, elided(title, TYPE_SIZE * 1.08, self.width), fontweight="bold")

    def text(self, x: float, y: float, text: str, size: float = TYPE_SIZE, **style: Any) -> None:
        """Centred, unless `ha` or `va` say otherwise."""
        lines = "\n".join(map(printable, text.split("\n")))
        style = {"ha": "center", "va": "center_baseline", "zorder": 5, **style}
        self.axes.text(x, y, lines, fontsize=size, **style)
        width = text_width(text, size)
        left = x - width * {"left": 0, "center": 0.5, "right": 1}[style["ha"]]
        self._taken.append(Bbox.from_bounds(left, y - 0.4 * size, width, 0.8 * size))

    def note(self, x: float, y: float, text: str, size: float) -> None:
        """Faint, centred text, which is left out where it would cover earlier text."""
        width = text_width(text, size)
        if not Bbox.from_bounds(x - width / 2, y - 0.4 * size, width, 0.8 * size).count_overlaps(self._taken):
            self.text(x, y, text, size, color=self.colors.muted)

    def line(self, xs: Any, ys: Any, color: str = "", width: float = 1.6, **style: Any) -> None:
        self.axes.plot(xs, ys, color=color or self.colors.ink, linewidth=width, clip_on=False, **style)

    def box(self, x: float, y: float, width: float, height: float, fill: str = "none", edge: str = "none") -> None:
        self.axes.add_artist(Rectangle((x, y), width, height, facecolor=fill, edgecolor=edge, lw=1.8, clip_on=False))

    def badge(self, x: float, y: float, text: str, size: float = TYPE_SIZE, color: str = "", **style: Any) -> None:
        """Text in a rounded frame, which hides what lies under it."""
        fill = self.colors.faded(color, 0.3) if color else self.colors.paper
        frame = {"boxstyle": "round,pad=0.25", "facecolor": fill, "edgecolor": color or self.colors.muted}
        self.text(x, y, text, size, bbox=frame, **{"va": "center"} | style)
