"""Marginal ancestral states."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np
from matplotlib.axes import Axes

from phylogui.analysis.likelihood.ancestors import ancestors_of
from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import DNA
from phylogui.data.tree import Tree
from phylogui.lessons.lesson import Part, Step, ask, number
from phylogui.lessons.panels import above, beside, chart
from phylogui.lessons.tables import alignment_panel
from phylogui.lessons.topics.likelihood.example import BASES, COLUMN, INPUTS, Example
from phylogui.lessons.trees import tree_panel
from phylogui.plot.colors import state_colors
from phylogui.runtime.progress import Progress

_WIDTHS = (5, 4)


def _bars(chances: np.ndarray, axes: Axes) -> None:
    axes.bar_label(axes.bar(BASES, chances, color=state_colors(DNA)), [f"{chance:.3f}" for chance in chances])
    axes.set_ylim(0, 1.1)


def _steps(progress: Progress, alignment: Alignment, tree: Tree | None, model: str, column: int) -> Iterator[Step]:
    example = Example(alignment, tree, model, progress)
    column, result = example.column_at(column), example.scored()
    found, title = ancestors_of(result, alignment, progress), f"Column {column + 1}"
    whole = float(np.exp(result.arrays["site_log_likelihoods"][0, column]))
    places = [found.nodes.tolist().index(node) for node in example.inner_nodes]
    yield Step(
        "What did the ancestors have?",
        beside(
            tree_panel(example.tree, example.marks(column), title),
            alignment_panel(alignment, marked=[column]),
            widths=_WIDTHS,
        ),
        f"P(column) = {number(whole)}\nP(x at a node | column) = P(column, and x at the node) / P(column)",
        "The column's likelihood is a sum over all the bases of the ancestors. The share of that sum in which a node "
        "has x is the probability that it had x, given the tips, the tree and the model.",
    )
    known: dict[int, str] = {}
    for node, chances in zip(example.inner_nodes, found.probabilities[0][column, places].astype(float), strict=True):
        state, name = int(chances.argmax()), example.name(node)
        known[node] = f"{BASES[state]} {chances[state]:.0%}"
        marks = example.marks(column, dict(known), (*example.tree.children(node).tolist(), *[node] * (node > 0)))
        yield Step(
            f"The base at {name}",
            beside(
                tree_panel(example.tree, marks, title),
                chart(partial(_bars, chances), "", "Probability", name.capitalize()),
                widths=_WIDTHS,
            ),
            f"P(column, and x at {name}) = π(x) × what each marked branch brings\n"
            + ", ".join(f"{base}: {number(whole * chance, 3)}" for base, chance in zip(BASES, chances, strict=True))
            + f"\nP({BASES[state]} | column) = {number(whole * chances[state], 3)} / {number(whole, 3)} = "
            + number(chances[state], 3),
            "Evidence reaches a node along all its branches, from the rest of the tree as well as from its own tips. "
            "Unlike parsimony, likelihood trusts a short branch more than a long one, and says how sure it is.",
            ask(f"Which base is the most probable at {name}?", compress(BASES, chances > chances.max() - 1e-5), BASES),
        )
    sequences = replace(found.alignment.take_rows(places), names=tuple(map(example.name, example.inner_nodes)))
    certainty = found.certainty[places[-1]].astype(float)
    notes = {"root, %": [f"{100 * chance:.0f}" for chance in certainty]}
    yield Step(
        "The ancestral sequences",
        beside(
            tree_panel(example.tree, example.marks(column), title),
            above(alignment_panel(alignment, marked=[column]), alignment_panel(sequences, "", [column], notes)),
            widths=(4, 5),
        ),
        f"root: the mean probability of its bases is {certainty.mean():.3f}\n"
        f"the chance that all {len(certainty)} are right is their product, {number(certainty.prod(), 2)}",
        "Each cell is the most probable base, taken on its own. Even if most cells are fairly sure, the whole "
        "sequence may well be wrong somewhere, and all of it depends on the tree and the model.",
        outcome=found,
    )


PART = Part("ancestors", "Ancestral states", (*INPUTS, COLUMN), _steps)
