"""Pictures of a Bayesian result: its traces, and the evidence on whether it has converged."""

from collections.abc import Collection, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from phylogui.analysis.bayes.prior_curves import Curve
from phylogui.analysis.result import Result
from phylogui.methods.bayes.diagnostics import LEAST_ESS, LEAST_SPLIT_ESS, MOST_DIFFERENCE
from phylogui.plot.colors import GREY, VERMILION

_MOST_POINTS, _BINS, _MOST_BARS, _MOST_NAMED_RUNS = 600, 64, 20, 4
_LINE_STYLES = "-", "--", ":", "-."
_TITLES = {"log_likelihood": "log-likelihood", "dn_ds": "dN/dS"}


def parameter_title(name: str) -> str:
    stem, _, partition = name.removesuffix("}").partition("{")
    return _TITLES.get(stem, stem.replace("_", " ")) + (f", part {partition}" if partition else "")


def mark_unconverged(figure: Figure, result: Result) -> None:
    if not result.values["converged"]:
        figure.suptitle("Not converged", x=0.99, ha="right", size="small", color=VERMILION, weight="bold")


def draw_trace(figure: Figure, result: Result, place: int, prior: Curve | None = None) -> None:
    """One parameter along each run and, beside it on the same scale, its density after the burn-in."""
    along, beside = figure.subplots(1, 2, sharey=True, width_ratios=(3, 1))
    series, rounds = result.arrays["traces"][:, :, place], result.arrays["trace_rounds"]
    burn_in, step = result.values["burn_in"], -(-len(rounds) // _MOST_POINTS)
    edges = _edges(series[:, burn_in:])
    middles = (edges[1:] + edges[:-1]) / 2
    for run, values in enumerate(series):
        (line,) = along.plot(rounds[::step], values[::step], linewidth=0.6, alpha=0.8)
        name = f"run {run + 1}" if len(series) <= _MOST_NAMED_RUNS else None
        style = _LINE_STYLES[run % len(_LINE_STYLES)]
        beside.plot(_density(values[burn_in:], edges), middles, style, color=line.get_color(), label=name)
    if prior:
        beside.fill_betweenx(
            middles, prior.density(middles.clip(1e-9)) * (middles > 0), color=GREY, alpha=0.5, lw=0, label="prior"
        )
    along.axvspan(0, rounds[burn_in], facecolor="none", edgecolor=GREY, hatch="///", lw=0, alpha=0.5, label="burn-in")
    along.set(xlim=(0, rounds[-1]), ylim=edges[[0, -1]], xlabel="Round")
    along.set_ylabel(parameter_title(result.values["trace_names"][place]))
    along.ticklabel_format(axis="y", useOffset=False)
    along.xaxis.set_major_formatter(EngFormatter(sep=""))
    along.locator_params(nbins=5)
    beside.set(xlabel="Density", xticks=[], xlim=(0, None))
    figure.legend(loc="outside lower center", ncols=6, fontsize="small", handlelength=1.6, columnspacing=1, borderpad=0)


def _edges(kept: np.ndarray) -> np.ndarray:
    """The scale is that of the samples that count, since the first ones may be far off."""
    finite = kept[np.isfinite(kept)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 1.0)
    margin = 0.08 * (high - low or abs(high) or 1)
    return np.linspace(max(low - margin, 0) if low >= 0 else low - margin, high + margin, _BINS + 1)


def _density(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """A histogram, smoothed by Silverman's rule and mirrored at its ends."""
    values, width = values[np.isfinite(values)], edges[1] - edges[0]
    if not len(values):
        return np.zeros(_BINS)
    kernel = np.exp(-0.5 * (np.arange(-16, 17) / max(values.std() * len(values) ** -0.2 / width, 0.5)) ** 2)
    counts = np.pad(np.histogram(values, edges)[0], 16, "symmetric")
    return np.convolve(counts, kernel / kernel.sum(), "valid") / (len(values) * width)


def draw_split_agreement(figure: Figure, result: Result, selected: Collection[int] = ()) -> None:
    """Of more than two runs, the two that differ most on each split."""
    axes, runs = figure.add_subplot(), len(result.arrays["traces"])
    by_run = np.array([row["runs"] for row in result.values["splits"]]).reshape(-1, runs)
    x, y = by_run.T if runs == 2 else (by_run.min(axis=1), by_run.max(axis=1))
    apart, ends = abs(x - y) >= MOST_DIFFERENCE, np.array([-0.1, 1.1])
    band = f"within {MOST_DIFFERENCE}"
    axes.fill_between(ends, ends - MOST_DIFFERENCE, ends + MOST_DIFFERENCE, color=GREY, alpha=0.25, lw=0, label=band)
    axes.scatter(x[~apart], y[~apart], 22, alpha=0.75, linewidths=0, label="a split")
    if apart.any():
        axes.scatter(x[apart], y[apart], 30, VERMILION, marker="^", linewidths=0, label="the runs disagree")
    axes.scatter(x[list(selected)], y[list(selected)], 90, "none", edgecolors=axes.xaxis.label.get_color())
    across, up = ("in run 1", "in run 2") if runs == 2 else ("in the lowest run", "in the highest run")
    axes.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), xlabel=f"Frequency {across}", ylabel=f"Frequency {up}")
    axes.legend(loc="lower right", fontsize="small")


def draw_sample_sizes(figure: Figure, result: Result) -> None:
    """Those that are furthest from what they need, first."""
    rows = [(parameter_title(row["name"]), row["ess"], LEAST_ESS) for row in result.values["parameters"]]
    if of_splits := [row["ess"] for row in result.values["splits"] if row["ess"] is not None]:
        rows.append(("least mixed split", min(of_splits), LEAST_SPLIT_ESS))
    names, sizes, needs = zip(*sorted(rows, key=lambda row: row[1] / row[2])[:_MOST_BARS], strict=True)
    axes = _bars(figure, names, sizes, [f"{size:,.0f}" for size in sizes], np.less(sizes, needs))
    places = np.arange(len(names))
    axes.vlines(needs, places - 0.5, places + 0.5, axes.xaxis.label.get_color(), label="needed")
    axes.set_xlabel("Effective sample size" + f" (the lowest {_MOST_BARS})" * (len(rows) > _MOST_BARS))
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), fontsize="small", borderpad=0, borderaxespad=0.1)


def draw_acceptance(figure: Figure, result: Result) -> None:
    moves = result.values["moves"]
    shares = [row["acceptance"] for row in moves]
    texts = [f"{share:.1%}" for share in shares]
    axes = _bars(figure, [row["move"] for row in moves], shares, texts, np.zeros(len(moves), bool))
    axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.set(xlabel="Proposals accepted", xlim=(0, 1), xticks=[0, 0.5, 1])


def _bars(
    figure: Figure, names: Sequence[str], values: Sequence[float], texts: Sequence[str], is_short: np.ndarray
) -> Axes:
    axes = figure.add_subplot()
    axes.barh(range(len(names)), values, 0.7, color=[VERMILION if short else "C0" for short in is_short])
    for place, (text, short) in enumerate(zip(texts, is_short.tolist(), strict=True)):
        words = text + ", too few" * short
        axes.text(1.02, place, words, transform=axes.get_yaxis_transform(), va="center", size="small")
    axes.set_yticks(range(len(names)), names, size="small")
    axes.set_ylim(max(len(names), 6) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.locator_params(axis="x", nbins=4)
    return axes
