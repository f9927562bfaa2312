"""The look that charts share, and writing them to files."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from phylogui.formats.atomic import replacing
from phylogui.formats.figures import figure_format

_COLOR_BLIND_SAFE = ["#2b83c6", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9"]
_style_lock = RLock()

# Set for good, not in a context, because figures are saved in workers.
matplotlib.rcParams.update({"svg.fonttype": "none", "pdf.fonttype": 42})


def chart_style(paper: str, ink: str) -> dict[Any, Any]:
    inked = "text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"
    return {
        **dict.fromkeys(inked, ink),
        **dict.fromkeys(("figure.facecolor", "axes.facecolor"), paper),
        **dict.fromkeys(("axes.spines.top", "axes.spines.right", "legend.frameon", "text.parse_math"), False),
        "axes.prop_cycle": cycler(color=_COLOR_BLIND_SAFE),
        "axes.titlesize": "medium",
        "font.size": 9,
    }


@contextmanager
def in_style(style: dict[Any, Any]) -> Iterator[None]:
    """matplotlib has one style for all threads, so they take turns."""
    with _style_lock, matplotlib.rc_context(style):
        yield


def on_paper(draw: Callable[[Figure], object], inches: tuple[float, float]) -> Figure:
    """A new figure, black on white."""
    with in_style(chart_style("white", "black")):
        figure = Figure(inches, layout="constrained")
        draw(figure)
    return figure


def save_chart(figure: Figure, path: Path) -> None:
    kind = figure_format(path)
    with replacing(path) as file:
        figure.savefig(file, format=kind, dpi=300)
