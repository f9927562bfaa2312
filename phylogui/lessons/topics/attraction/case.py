"""One simulated alignment that misleads parsimony, and then many."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from phylogui.analysis.likelihood.settings import LikelihoodScore, LikelihoodTree
from phylogui.analysis.parsimony import ParsimonySettings
from phylogui.analysis.run import run
from phylogui.analysis.simulation.sequences import Simulator
from phylogui.analysis.simulation.settings import Evolution, Recovery
from phylogui.data.alignment import Alignment
from phylogui.data.tree import Tree
from phylogui.formats.newick import to_newick
from phylogui.lessons.inputs import Number
from phylogui.lessons.lesson import Part, Step, ask, number
from phylogui.lessons.panels import beside, chart, theme
from phylogui.lessons.tables import alignment_panel
from phylogui.lessons.topics.attraction.quartet import (
    EVERY_COLUMN,
    LENGTHS,
    SHAPES,
    Endless,
    parsimony_steps,
    quartet,
    quartet_panel,
    shape_of,
)
from phylogui.plot.recovery import plot_accuracy
from phylogui.runtime.progress import Progress

_WIDTHS = (2, 3)
_REPLICATES = 12


def _votes(alignment: Alignment) -> np.ndarray:
    """Shapes × columns: whether the column needs fewer changes on this shape than on the others."""
    steps = parsimony_steps(alignment)
    return steps < steps.max(axis=0)


def _votes_step(truth: Tree, alignment: Alignment, chances: np.ndarray) -> Step:
    counts, expected = _votes(alignment).sum(axis=1), alignment.column_count * _votes(EVERY_COLUMN) @ chances
    looks = ("xxyy", "xyxy", "xyyx")

    def bars(axes: Axes) -> None:
        labels = [f"{look}: {shape}" for look, shape in zip(looks, SHAPES, strict=True)]
        axes.bar(labels, counts, color=theme().accent, label="in this alignment")
        axes.plot(labels, expected, "_", color=theme().ink, ms=60, mew=2.5, label="expected")
        axes.set_ylim(0, 1.25 * max(counts.max(), expected.max()))
        axes.legend(ncols=2, loc="upper center", markerscale=0.4)

    rows = zip(looks, SHAPES, counts, expected, strict=True)
    return Step(
        "Which columns are informative?",
        beside(quartet_panel(truth, "The true tree"), chart(bars, "Bases of A, B, C and D", "Columns"), widths=_WIDTHS),
        "\n".join(
            f"{look} favours {shape}: {count:,} columns ({mean:,.1f} expected)" for look, shape, count, mean in rows
        ),
        "One change on the inner branch makes a column that favours the true tree. But two changes to the same base, "
        "on the branches to A and C, make one that favours AC|BD. If those branches are long, that is more common.",
        ask(
            "Which tree will most informative columns favour?",
            np.array(SHAPES)[counts == counts.max()].tolist(),
            SHAPES,
        ),
    )


def _parsimony_step(truth: Tree, alignment: Alignment, progress: Progress) -> Step:
    result, lengths = run(alignment, ParsimonySettings(seed=1), progress), parsimony_steps(alignment).sum(axis=1)
    assert result.tree
    best, shape = np.array(SHAPES)[lengths == lengths.min()].tolist(), shape_of(result.tree)
    verdict = "a tie" if len(best) > 1 else "right" if shape == SHAPES[0] else "wrong"
    return Step(
        f"Parsimony chooses {' or '.join(best)}: {verdict}",
        beside(quartet_panel(truth, "The true tree"), quartet_panel(result.tree, "The shortest tree")),
        "\n".join(f"{name}: {length:,.0f} changes" for name, length in zip(SHAPES, lengths, strict=True)),
        "Parsimony prices every change alike, on a long branch as on a short one. So it takes a base that A and C "
        "reached separately for one that they inherited together"
        + (", and the long branches attract each other." if best == [SHAPES[1]] else "; here that did not decide."),
        ask("Which tree is the most parsimonious?", best, SHAPES),
        outcome=result.tree,
    )


def _likelihood_step(truth: Tree, alignment: Alignment, progress: Progress) -> Step:
    tree = run(alignment, LikelihoodTree(model="JC", seed=1), progress).tree
    assert tree
    scores = (LikelihoodScore(trees=to_newick(quartet(0.1, 0.1, name)), model="JC", optimize=True) for name in SHAPES)
    values = [run(alignment, settings, progress).values["log_likelihood"] for settings in scores]
    shape = shape_of(tree)
    return Step(
        f"Likelihood chooses {shape}: {'right' if shape == SHAPES[0] else 'wrong'}",
        beside(quartet_panel(truth, "The true tree"), quartet_panel(tree, "The most likely tree")),
        "\n".join(f"{name}: lnL = {value:,.1f}".replace("-", "−") for name, value in zip(SHAPES, values, strict=True)),
        "Likelihood estimates the lengths, and so knows how many matches between A and C to expect by chance. Only "
        "an excess counts as kinship. With few columns it can still be unlucky, but more data cure that.",
        ask("Which tree is the most likely?", shape, SHAPES),
        outcome=tree,
    )


def _steps(progress: Progress, long: float, short: float, columns: int, seed: int) -> Iterator[Step]:
    truth, quiet = quartet(long, short), progress.silent()
    alignment = Simulator(Evolution(), truth).alignment(columns, seed, quiet)
    first = alignment_panel(alignment.take_columns(np.arange(30)), f"The first 30 of {columns:,} columns")
    yield Step(
        "Sequences whose tree we know",
        beside(quartet_panel(truth, "The true tree"), first, widths=_WIDTHS),
        f"in substitutions per site, A and C: {number(long)}; the other three: {number(short)}\n"
        f"the true tree is {SHAPES[0]}, and the model is JC",
        "A and C are not each other's closest relatives, but they change at the same pace. Only the inner branch "
        "records that A belongs with B. Since the data are simulated, we can see which methods notice.",
    )
    yield _votes_step(truth, alignment, Endless("JC").chances(long, short))
    yield _parsimony_step(truth, alignment, quiet)
    yield _likelihood_step(truth, alignment, quiet)
    settings = Recovery(methods="parsimony, ml", lengths="50, 500, 5000", replicates=_REPLICATES, seed=seed)
    result = run(truth, settings, progress)
    rows = result.values["accuracy"]
    yield Step(
        "Does more data help?",
        beside(
            quartet_panel(truth, "The true tree"),
            chart(partial(plot_accuracy, values=result.values), "", ""),
            widths=_WIDTHS,
        ),
        f"right in {_REPLICATES} simulations each of 50, 500 and 5,000 columns:\n"
        + "\n".join(f"{row['method']}: {', '.join(f'{share:.0%}' for share in row['whole_tree'])}" for row in rows),
        "A consistent method gets the true tree once it has enough columns. Where long branches attract, parsimony "
        "is inconsistent: more columns only make it surer of the wrong tree, and a bootstrap would agree with it.",
        outcome=result,
    )


_INPUTS = (*LENGTHS, Number("columns", "Columns", 3000, 100, 10_000, 100), Number("seed", "Seed", 1, 1, 100))
PART = Part("case", "Parsimony is misled", _INPUTS, _steps)
