"""The accuracy of methods against the length of the sequences."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

MEASURES = {"whole_tree": "True tree found (%)", "branches": "True branches found (%)"}
_LOOKS = (("o", "-"), ("s", "--"), ("^", "-."), ("D", ":"), ("v", "-"), ("P", "--"), ("X", "-."))


def plot_accuracy(axes: Axes, values: Mapping[str, Any], measure: str = "whole_tree") -> None:
    """A band of one standard error surrounds each line. Hollow markers let lines that coincide show through."""
    lengths = values["lengths"]
    for row, (marker, dashes) in zip(values["accuracy"], cycle(_LOOKS), strict=False):
        share, error = 100 * np.array([row[measure], row[f"{measure}_error"]])
        (line,) = axes.plot(lengths, share, marker=marker, ls=dashes, mfc="none", ms=7, label=row["method"])
        axes.fill_between(lengths, share - error, share + error, color=line.get_color(), alpha=0.15, lw=0)
    axes.set(xscale="log", xlabel="Columns", ylabel=MEASURES[measure], ylim=(-4, 104))
    ticks = lengths[:: -(-len(lengths) // 7)]
    axes.set_xticks(ticks, [f"{columns:,}" for columns in ticks])
    axes.minorticks_off()


def draw_recovery(figure: Figure, values: Mapping[str, Any], measure: str = "whole_tree") -> None:
    plot_accuracy(figure.add_subplot(), values, measure)
    figure.legend(loc="outside upper center", ncols=2, handlelength=3)
