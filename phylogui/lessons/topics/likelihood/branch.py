"""The likelihood as a curve over one branch length."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from phylogui.analysis.likelihood.placement import Placement
from phylogui.data.alignment import Alignment
from phylogui.data.tree import Tree
from phylogui.lessons.inputs import Number
from phylogui.lessons.lesson import Part, Step, ask, number, term
from phylogui.lessons.panels import Panel, Picture, beside, chart, theme
from phylogui.lessons.topics.likelihood.example import INPUTS, Example
from phylogui.lessons.trees import Marks, tree_panel
from phylogui.methods.likelihood.edge import curve_at, fit_branch
from phylogui.methods.likelihood.engine import Likelihood
from phylogui.methods.likelihood.layout import LONGEST_BRANCH
from phylogui.plot.colors import VERMILION
from phylogui.runtime.jit import kernel
from phylogui.runtime.progress import Progress

_DROP = 1.92  # half the 95% point of χ² with one degree of freedom
_DEPTH_SHOWN = 6


@kernel(allocates=False)
def _curve_at(memory: np.ndarray, parts: np.ndarray, length: float) -> tuple[float, float, float]:
    """The engine's own can only be called by a kernel."""
    return curve_at(memory, parts, length)


def _rounded(length: float) -> str:
    return number(round(length, 3))


def _tree(tree: Tree, node: int = 0, title: str = "Without its root") -> Panel:
    lengths = {each: _rounded(tree.length[each]) for each in range(1, tree.node_count)}
    return tree_panel(tree, Marks(branches=lengths, bold=[node] * (node > 0)), title)


class _Curve:
    def __init__(self, example: Example, branch: int) -> None:
        self._placement = placement = Placement(example.tree, example.alignment.names)
        self.tree, self.node = placement.tree, min(branch, placement.tree.node_count - 1)
        likelihood = Likelihood(example.problem, Progress(), np.float64)
        likelihood.load(placement.topology(example.problem.shortest), held=True)
        self._engine, port = likelihood.engine, int(np.flatnonzero(placement.node_of_port == self.node)[0])
        self.start = float(self._engine.length[port])
        self.peak = fit_branch(self._engine, port, 1e-9)[0]
        self.best, self.fitted = float(self._engine.length[port]), placement.with_lengths(likelihood.tree)
        self.lengths = np.geomspace(example.problem.shortest, LONGEST_BRANCH, 1500)
        self.values = np.array([self.at(length)[0] for length in self.lengths])
        self.plausible = self.lengths[self.values >= self.peak - _DROP][[0, -1]]

    def at(self, length: float) -> tuple[float, float, float]:
        """The log-likelihood, its slope and its bend."""
        return _curve_at(self._engine.memory, self._engine.parts, length)

    def picture(self, tree: Tree, length: float, more: Callable[[Axes], object], whole: bool = True) -> Picture:
        value, right = self.at(length)[0], 1.25 * max(self.start, self.best, min(self.plausible[1], 2), 0.1)
        low = min(self.peak - _DEPTH_SHOWN, self.at(self.start)[0] - 1)

        def plot(axes: Axes) -> None:
            if whole:
                axes.plot(self.lengths, self.values, color=theme().accent)
            axes.plot(length, value, "o", color=theme().ink, ms=8, zorder=5, clip_on=False)
            more(axes)
            axes.set(xlim=(0, right), ylim=(low, self.peak + (self.peak - low) / 4))

        return beside(_tree(tree, self.node), chart(plot, "Length t of the marked branch", "lnL"), widths=(4, 5))


def _slope_step(curve: _Curve) -> Step:
    start, (value, slope, bend) = curve.start, curve.at(curve.start)
    shifts = curve.lengths - start

    def parabola(axes: Axes) -> None:
        guess = value + slope * shifts + bend * shifts**2 / 2
        axes.plot(curve.lengths, guess, "--", color=VERMILION, label="parabola with the same slope and bend")
        axes.legend(loc="upper right")

    target = start - slope / bend if bend < -1e-9 else -1
    newton = f"Newton: t − slope/bend = {_rounded(start)} − {term(slope)}/{term(bend)} = {_rounded(target)}"
    return Step(
        "The curve, and its slope",
        curve.picture(curve.tree, start, parabola),
        f"at t = {_rounded(start)}: slope = {number(slope)}, bend = {number(bend)}\n"
        + (newton if target > 0 else "The parabola has no peak above 0, so a cautious step uphill is taken."),
        "The partial likelihoods at both ends of the branch do not depend on t, so each point of the curve is cheap. "
        "Newton's method jumps to the top of a parabola that fits the curve here, and repeats from there.",
    )


def _peak_steps(curve: _Curve) -> Iterator[Step]:
    change, (low, high) = curve.best - curve.start, curve.plausible
    answer = "about the same" if abs(change) < 0.005 else "longer" if change > 0 else "shorter"
    at_end = not 1e-5 < curve.best < 0.99 * LONGEST_BRANCH
    yield Step(
        "The peak is the estimate",
        curve.picture(curve.fitted, curve.best, lambda axes: axes.axvline(curve.best, color=theme().muted, lw=1)),
        f"t = {_rounded(curve.best)}: lnL = {number(curve.peak, 6)}\n"
        f"gain = {number(curve.peak, 6)} − {term(curve.at(curve.start)[0], 6)} = "
        f"{number(round(curve.peak - curve.at(curve.start)[0], 4))}",
        "Here the curve is highest at an end of the allowed range: at 0 if the data need no change on this branch, "
        "or far out if its two ends look unrelated."
        if at_end
        else "A shorter branch makes the differences across it too improbable, and a longer one the agreements. The "
        "length that balances the two is the maximum-likelihood estimate.",
        ask("Will the best length be shorter or longer?", answer, ("shorter", "longer", "about the same")),
    )

    def band(axes: Axes) -> None:
        axes.axvspan(low, high, color=theme().accent, alpha=0.15, lw=0)
        axes.axhline(curve.peak - _DROP, color=theme().muted, ls="--", lw=1)

    yield Step(
        "The width is the uncertainty",
        curve.picture(curve.fitted, curve.best, band),
        f"lnL ≥ {number(curve.peak, 6)} − {_DROP} = {number(curve.peak - _DROP, 6)}\n"
        f"for t from {number(round(low, 3), 2)} to {'∞' if high >= LONGEST_BRANCH else number(high, 2)}",
        f"Lengths whose lnL is within {_DROP} of the peak form a rough 95% interval, with the other branches held "
        "fixed. So few columns leave it wide; four times as many would about halve it.",
    )


def _steps(progress: Progress, alignment: Alignment, tree: Tree | None, model: str, branch: int) -> Iterator[Step]:
    example = Example(alignment, tree, model, progress)
    curve, result = _Curve(example, branch), example.scored(optimize=True)
    first, last = curve.at(curve.start)[0], result.values["log_likelihood"]
    yield Step(
        "One branch, one number",
        curve.picture(curve.tree, curve.start, lambda axes: None, whole=False),
        f"t = {_rounded(curve.start)}: lnL = {number(first, 6)}",
        "Hold everything but the marked branch. Each length t then has one log-likelihood. The root is left out, "
        "since only the sum of the two branches beside it matters.",
    )
    yield _slope_step(curve)
    yield from _peak_steps(curve)
    assert result.tree
    yield Step(
        "All branches in turn",
        beside(_tree(curve.tree, title="As given"), _tree(replace(result.tree, support={}), title="Fitted")),
        f"as given: lnL = {number(first, 6)}\none branch fitted: lnL = {number(curve.peak, 6)}\n"
        f"all fitted: lnL = {number(last, 6)}",
        "Changing one branch moves the peaks of the others, so all are fitted again until nothing is gained. Trees "
        "are compared only after each has been given its best lengths.",
        outcome=last,
    )


PART = Part("branch", "The curve of one branch length", (*INPUTS, Number("branch", "Branch", 1, 1, 9)), _steps)
