"""Rates that vary among sites."""

from collections.abc import Iterator
from math import lgamma

import numpy as np
from matplotlib.axes import Axes

from phylogui.lessons.lesson import Step, ask, number
from phylogui.lessons.panels import Panel, beside, chart, theme
from phylogui.lessons.processes import differing_share, process_of
from phylogui.methods.distance.formulas import FORMULAS, Context
from phylogui.runtime.progress import Progress

_FASTEST_DRAWN = 4.5


def _density(alpha: float, rates: np.ndarray | None = None) -> Panel:
    def plot(axes: Axes) -> None:
        xs = np.linspace(1e-3, max(_FASTEST_DRAWN, 0 if rates is None else 1.1 * rates.max()), 500)
        heights = np.exp(alpha * np.log(alpha * xs) - alpha * xs - lgamma(alpha)) / xs
        axes.plot(xs, heights, label=f"α = {number(alpha)}")
        axes.fill_between(xs, heights, alpha=0.2)
        if rates is not None:
            axes.vlines(rates, 0, 1.4, theme().ink, "--", linewidth=1.2, label="the categories' rates")
        axes.set(xlim=(-0.05, xs[-1]), ylim=(0, 1.8))

    return chart(plot, "rate, as a multiple of the mean", "density")


def _categories(rates: np.ndarray) -> Panel:
    def plot(axes: Axes) -> None:
        bars = axes.bar([str(place + 1) for place in range(len(rates))], rates, color=theme().accent)
        axes.bar_label(bars, [f"{rate:.3f}" for rate in rates], padding=2)
        axes.margins(y=0.12)

    return chart(plot, f"category, each with 1/{len(rates)} of the sites", "rate")


def steps(progress: Progress, alpha: float, categories: int, length: float) -> Iterator[Step]:
    varied, even = process_of(f"JC+G{categories}{{{alpha}}}"), process_of("JC")
    yield Step(
        "Sites change at different rates",
        beside(_density(alpha)),
        f"mean = 1\nvariance = 1/α = 1/{number(alpha)} = {number(1 / alpha, 3)}",
        "Selection holds some sites nearly still, while others change freely. One number, the shape α, describes "
        "this. Below 1, most sites are slow and a few very fast. As α grows, all rates close in on the mean.",
    )
    yield Step(
        f"{categories} categories stand in for the curve",
        beside(_density(alpha, varied.rates), _categories(varied.rates)),
        f"({' + '.join(f'{rate:.3f}' for rate in varied.rates)}) / {categories} = {number(varied.rates.mean())}",
        "The curve is cut into slices of equal area, and each gets its mean rate. No site is put in a category: its "
        "likelihood is the mean over all of them, which takes that many times the work.",
        ask("What will the mean of the categories' rates be?", "1", ("α", "1/α")),
        varied.rates,
    )
    share, plain = (float(differing_share(process, length)) for process in (varied, even))
    by_category = " + ".join(f"{each:.3f}" for each in differing_share(even, length * varied.rates))

    def plot(axes: Axes) -> None:
        lengths = np.linspace(0, 3, 200)
        axes.plot(lengths, differing_share(even, lengths), "--", label="one rate")
        axes.plot(lengths, differing_share(varied, lengths), label=f"gamma rates, α = {number(alpha)}")
        axes.plot([length, length], [plain, share], "o", color=theme().ink, clip_on=False)
        axes.set(xlim=(0, 3), ylim=(0, 0.8))

    naive = float(FORMULAS["JC"].function(Context(even.frequencies), np.array(share)))
    yield Step(
        "Uneven rates hide more hits",
        beside(chart(plot, "t: substitutions per site", "p: share of sites that differ")),
        f"one rate: p = {plain:.3f} at t = {number(length)}\ngamma: p = ({by_category}) / {categories} = {share:.3f}\n"
        f"plain JC reads this p as t = {naive:.3f}, {1 - naive / length:.0%} too short",
        "Hits pile up on the fast sites, and spare the slow ones. A model without +G therefore finds long branches "
        "too short, which can draw them together in the tree.",
        ask("For the same t, how many sites differ if rates vary?", "fewer", ("as many", "more")),
    )
