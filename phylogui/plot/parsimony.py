"""The histogram of the lengths of all trees."""

import math

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

_MOST_BARS = 120


def draw_lengths(figure: Figure, lengths: np.ndarray, trees: np.ndarray, logarithmic: bool = False) -> None:
    """`trees` counts those of each length. Every bar spans equally many possible lengths, or it would look ragged."""
    thousandths = np.rint((lengths - lengths[0]) * 1000).astype(np.int64)
    spacing = int(np.gcd.reduce(thousandths)) or 1000
    merged = math.ceil((thousandths[-1] // spacing + 1) / _MOST_BARS)
    heights = np.bincount(thousandths // (spacing * merged), trees)
    edges = lengths[0] + (np.arange(len(heights) + 1) * merged - 0.5) * spacing / 1000
    axes = figure.subplots()
    axes.bar(edges[:-1], heights, np.diff(edges) * (0.9 if len(heights) < 60 else 1), align="edge", log=logarithmic)
    axes.axvline(lengths[0], color="C3", linestyle="--", linewidth=1)
    axes.set_title(f"Shortest: {lengths[0]:,.10g} steps, {trees[0]:,} of {trees.sum():,} trees", loc="left")
    axes.set(xlabel="Tree length (steps)", ylabel="Trees")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    if logarithmic:
        axes.set_ylim(bottom=0.5)
    else:
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.tick_params(axis="y", which="minor", left=False, labelleft=False)
