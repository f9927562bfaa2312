"""One site's states on the tree: those seen at the tips, and the likeliest at the ancestors."""

from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import DNA
from phylogui.data.support import support_text
from phylogui.data.tree import Tree
from phylogui.plot.colors import CATEGORIES, state_colors
from phylogui.plot.tree.style import Decoration

if TYPE_CHECKING:
    from phylogui.analysis.likelihood.ancestors import Ancestors

SURE = 0.95


def painted_column(tree: Tree, nodes: np.ndarray, ancestors: "Ancestors", data: Alignment, column: int) -> Decoration:
    """`nodes` are those of the `tree` that the ancestors belong to."""
    part, table = next(
        pair for pair in zip(ancestors.parts, ancestors.probabilities, strict=True) if column in pair[0].columns
    )
    width, names = len(part.columns) // len(table), part.sites.state_names
    site = int(part.columns.searchsorted(column)) // width
    states = np.full(tree.node_count, len(names))
    states[tree.tips] = part.sites.codes[data.rows_named(tree.tip_names), site]
    states[nodes] = table[site].argmax(axis=1)
    known = np.flatnonzero(states < len(names))
    palette = enumerate(state_colors(DNA)) if part.sites.kind == "dna" else zip(np.unique(states), cycle(CATEGORIES))
    colors = dict(palette)
    # A state is written where it is in doubt or has just arisen, so that it can be read without its colour.
    chances = dict(zip(nodes.tolist(), table[site].max(axis=1).tolist(), strict=True))
    texts = {
        node: names[states[node]] for node in known.tolist() if not node or states[node] != states[tree.parent[node]]
    }
    texts |= {node: f"{names[states[node]]} {support_text(p, 2)}" for node, p in chances.items() if p < SURE}
    where = f"{'Column' if width == 1 else 'The codon at column'} {part.site_columns[site] + 1:,}"
    return Decoration(
        node_text=texts,
        node_colors={node: colors[states[node]] for node in known.tolist()},
        legend=tuple((colors[state], names[state]) for state in np.unique(states[known])),
        caption=f"{where}: the likeliest states, with their probability where it is below {SURE}.",
    )
