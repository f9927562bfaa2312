"""The root-to-tip plot."""

from collections.abc import Collection

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phylogui.analysis.dating.settings import Dating
from phylogui.analysis.result import Result
from phylogui.plot.colors import GREY, VERMILION

_MOST_NAMED = 6
_LONGEST_NAME = 24


def tip_points(result: Result) -> np.ndarray:
    """Each tip's place in the plot. Tips of one age are spread out by their rank."""
    distances = result.arrays["distances"]
    across = result.arrays["tip_dates"] if "regression" in result.values else distances.argsort().argsort() + 1
    return np.column_stack([across, distances])


def draw_root_to_tip(figure: Figure, result: Result, selected: Collection[str] = ()) -> None:
    axes, points, names = figure.add_subplot(), tip_points(result), result.values["taxa"]
    far, size = np.isin(names, result.values["outliers"]), 26 if len(names) < 200 else 9
    axes.scatter(points[~far, 0], points[~far, 1], size, alpha=0.75, linewidths=0, rasterized=len(names) > 5000)
    if far.any():
        axes.scatter(
            points[far, 0], points[far, 1], 34, VERMILION, marker="^", linewidths=0, label="far from the clock"
        )
    if (chosen := np.array([name in selected for name in names])).any():
        ink = axes.xaxis.label.get_color()
        axes.scatter(points[chosen, 0], points[chosen, 1], 3 * size, "none", edgecolors=ink, label="selected")
    _draw_line(axes, result, points[~np.isnan(points[:, 0])])
    _name_outliers(axes, points, names, np.flatnonzero(far))
    axes.set_ylabel("Distance from the root")
    axes.ticklabel_format(useOffset=False)
    axes.locator_params(nbins=6)
    figure.legend(loc="outside upper left", ncols=2)


def _draw_line(axes: Axes, result: Result, points: np.ndarray) -> None:
    settings, line = result.settings, result.values.get("regression")
    assert isinstance(settings, Dating)
    if not line:
        axes.axhline(points[:, 1].mean(), color=GREY, zorder=0, label="mean; under a clock, all tips lie near it")
        axes.set(xlabel="Tips, from the nearest to the furthest", xticks=[], ylim=(0, 1.1 * points[:, 1].max()))
        return
    is_age = settings.date_scale == "ages"
    ends = np.array([points[:, 0].min(), points[:, 0].max()])
    heights = points[:, 1].mean() + line["slope"] * (ends - points[:, 0].mean()) * (-1 if is_age else 1)
    axes.plot(ends, heights, color=GREY, zorder=0, label=f"slope {line['slope']:.3g}, R² {line['r_squared']:.2f}")
    title = {"dates": "Date", "times": "Time", "ages": "Age"}[settings.date_scale]
    axes.set_xlabel(f"{title} ({settings.time_unit})" if settings.time_unit else title)
    axes.xaxis.set_inverted(is_age)


def _name_outliers(axes: Axes, points: np.ndarray, names: list[str], tips: np.ndarray) -> None:
    """Each name points to the middle, and is left out if it would touch another."""
    axes.autoscale_view()
    places, taken = axes.transLimits.transform(points[tips[:_MOST_NAMED]]), list[float]()
    for tip, (x, y) in zip(tips.tolist(), places.tolist(), strict=False):
        if all(abs(y - other) > 0.05 for other in taken):
            taken.append(y)
            name = names[tip] if len(names[tip]) <= _LONGEST_NAME else names[tip][: _LONGEST_NAME - 1] + "…"
            offset, side = ((6, 0), "left") if x < 0.5 else ((-6, 0), "right")
            axes.annotate(name, points[tip], offset, textcoords="offset points", ha=side, va="center", size="small")
