"""Marginal ancestral sequences for a likelihood result. They are large and quick to compute, so they are not stored."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from phylogui.analysis.likelihood.placement import Placement
from phylogui.analysis.likelihood.settings import LikelihoodSettings
from phylogui.analysis.likelihood.setup import Part, Setup
from phylogui.analysis.result import Result
from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import MISSING
from phylogui.data.tree import Tree
from phylogui.data.tree_edits import without_unary_nodes
from phylogui.methods.likelihood.exact import marginal_states
from phylogui.methods.likelihood.problem import Problem
from phylogui.runtime.memory import require_memory
from phylogui.runtime.progress import Progress

_ROOT_TIP = "\0"
TABLE_HEADER = ("node", "partition", "column", "state", "probability", "all states")


class Ancestors(NamedTuple):
    """`tree` has its inner `nodes` labelled, and `alignment` has their most probable sequences under those labels.

    `probabilities` has a sites × nodes × states array for each of the `parts`; `certainty` (nodes × columns) is the
    probability of the state in `alignment`.
    """

    tree: Tree
    nodes: np.ndarray
    alignment: Alignment
    certainty: np.ndarray
    parts: list[Part]
    probabilities: list[np.ndarray]

    def rows(self) -> Iterator[tuple[object, ...]]:
        """One for each node and site, under `TABLE_HEADER`."""
        for place, name in enumerate(self.alignment.names):
            for part, table in zip(self.parts, self.probabilities, strict=True):
                states = part.sites.state_names
                for column, chances in zip(part.site_columns.tolist(), table[:, place].tolist(), strict=True):
                    listed = " ".join(f"{s}={p:.5f}" for s, p in zip(states, chances, strict=True) if p >= 5e-6)
                    yield (
                        name,
                        part.name,
                        column + 1,
                        states[chances.index(max(chances))],
                        round(max(chances), 5),
                        listed,
                    )


def ancestors_of(result: Result, alignment: Alignment, progress: Progress, tree: Tree | None = None) -> Ancestors:
    """At the inner nodes of the result's tree, or of the same `tree` as the user has rooted it."""
    tree = tree or result.tree
    assert tree and isinstance(result.settings, LikelihoodSettings)
    tree, setup = without_unary_nodes(tree), Setup(result.settings, alignment, progress.silent())
    nodes, (models, speeds) = np.flatnonzero(~tree.is_tip), setup.as_fitted(result.values)
    require_memory(8 * len(nodes) * sum(part.sites.state_count * len(part.site_columns) for part in setup.parts))
    # A tip that says nothing makes a node of the root, which an unrooted tree would lose.
    stemmed = Tree(np.append(tree.parent, 0), np.append(tree.length, 1.0), (*tree.labels, _ROOT_TIP))
    placement = Placement(stemmed, (*alignment.names, _ROOT_TIP))
    problem = Problem(
        tuple(part.with_unknown_row(alignment.taxon_count) for part in setup.problem().patterns), models, speeds
    )
    tables = marginal_states(problem, placement.topology(problem.shortest), placement.engine_nodes()[nodes], progress)
    labelled = _labelled(tree, nodes)
    cells = np.full((len(nodes), alignment.column_count), MISSING, np.uint8)
    certainty = np.zeros(cells.shape, np.float32)
    for part, table in zip(setup.parts, tables, strict=True):
        symbols = np.frombuffer("".join(part.sites.state_names).encode(), np.uint8).reshape(table.shape[2], -1)
        cells[:, part.columns] = symbols[table.argmax(axis=2).T].reshape(len(nodes), -1)
        certainty[:, part.columns] = table.max(axis=2).T.repeat(symbols.shape[1], axis=1)
    sequences = replace(alignment, names=tuple(labelled.labels[node] for node in nodes.tolist()), cells=cells)
    return Ancestors(labelled, nodes, sequences, certainty, setup.parts, tables)


def _labelled(tree: Tree, nodes: np.ndarray) -> Tree:
    labels, prefix = list(tree.labels), "Node"
    while any(name.startswith(prefix) for name in tree.tip_names):
        prefix = "Inner" + prefix
    for number, node in enumerate(nodes.tolist(), 1):
        labels[node] = f"{prefix}{number}"
    return replace(tree, labels=tuple(labels), support={})
