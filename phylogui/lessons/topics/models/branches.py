"""Two unrelated lineages that drift to the same base composition."""

from collections.abc import Iterator

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.matrix import DistanceMatrix
from phylogui.data.splits import split_keys
from phylogui.formats.newick import parse_newick
from phylogui.lessons.lesson import Step, ask, number
from phylogui.lessons.panels import beside
from phylogui.lessons.tables import table_panel
from phylogui.lessons.topics.clustering.matrices import matrix_panel
from phylogui.lessons.topics.models.bases import BASES, base_table, frequency_part, without_diagonal
from phylogui.lessons.trees import Marks, length_texts, tree_panel, unrooted_panel
from phylogui.methods.distance.measures import Measure
from phylogui.methods.distance.pairwise import Recipe, distances
from phylogui.methods.distance.trees import joined_tree
from phylogui.methods.simulate import model_without_data, simulate
from phylogui.models.process import eigen, transition_matrices
from phylogui.plot.colors import VERMILION
from phylogui.runtime.progress import Progress

(_TREE,) = parse_newick("((W:0.5,X:0.5):0.02,(Y:0.5,Z:0.5):0.02);")
_DRIFTING = [_TREE.labels.index(name) for name in "WY"]
_USUAL_GC = 0.3
_PAIRINGS = {"WX | YZ": ((0, 1), (2, 3)), "WY | XZ": ((0, 2), (1, 3)), "WZ | XY": ((0, 3), (1, 2))}
_REASONS = {
    "JC": "JC assumes one Q for the whole tree, as GTR does too. Lineages that drift the same way match by chance more "
    "often than it expects, so they look related. If that outweighs the inner branch, more sites do not help.",
    "LogDet": "The determinants of P matrices multiply along a path, whatever Q each branch has. So their logarithms "
    "add, and LogDet stays additive. It needs many sites, and assumes that they all have the same rate.",
}


def steps(progress: Progress, rich: float, sites: int, seed: int) -> Iterator[Step]:
    usual, drifting = (model_without_data(f"F81{frequency_part(gc)}") for gc in (_USUAL_GC, rich))
    marks = Marks(
        branches=dict.fromkeys(_DRIFTING, f"towards {rich:.0%} G+C"),
        branch_colors=dict.fromkeys(_DRIFTING, VERMILION),
        bold=_DRIFTING,
    )
    true_tree, length = tree_panel(_TREE, marks, "True tree"), _TREE.length[_DRIFTING[0]]
    yield Step(
        "Two lineages get another Q",
        beside(true_tree, base_table(without_diagonal(drifting.process().q), "Q on the branches to W and Y")),
        f"G+C at the root, and on the other branches: {_USUAL_GC:.0%}\n"
        f"tip branches: {number(length)}; inner branch: {number(2 * _TREE.length[1])}",
        "The usual models assume one Q, at its stationary frequencies, on every branch. Real lineages drift. Here W "
        "and Y, which are not sisters, both drift towards G and C.",
    )
    alignment = simulate(_TREE, usual, sites, seed, progress, dict.fromkeys(_DRIFTING, drifting)).alignment
    shares = np.array([(alignment.cells == ord(base)).mean(axis=1) for base in BASES]).T
    expected = usual.process().frequencies @ transition_matrices(eigen(drifting.process()), length)
    cells = [[f"{share:.0%}" for share in (*row, row[1] + row[2])] for row in shares]
    table = table_panel(
        cells,
        alignment.names,
        [*BASES, "G+C"],
        f"Bases in {sites:,} simulated sites",
        [(0, 4), (2, 4)],
    )
    yield Step(
        "Their compositions converge",
        beside(true_tree, table),
        f"frequencies at a tip = those at the root × P({number(length)})\n"
        f"expected G+C of W and of Y: {expected[1] + expected[2]:.1%}\nexpected G+C of X and of Z: {_USUAL_GC:.1%}",
        "W and Y now resemble each other without being sisters. Unequal compositions are the warning "
        "sign, and are worth a look before any analysis.",
    )
    for name in _REASONS:
        yield _judged(alignment, name, progress)


def _judged(alignment: Alignment, name: str, progress: Progress) -> Step:
    matrix = DistanceMatrix(alignment.names, distances(alignment, Recipe(Measure(name)), progress))
    tree, square = joined_tree(matrix.values.copy(), matrix.names, "nj", progress), matrix.square()
    is_true = bool(np.isin(split_keys(tree), split_keys(_TREE)).all())
    sums = {split: square[one] + square[other] for split, (one, other) in _PAIRINGS.items()}
    best = min(sums, key=sums.__getitem__)
    lines = [
        f"{split}: {number(square[one])} + {number(square[other])} = {number(sums[split])}"
        f"{', the least' * (split == best)}"
        for split, (one, other) in _PAIRINGS.items()
    ]
    outer = {node: text for node, text in length_texts(tree, 2).items() if tree.is_tip[node]}
    return Step(
        f"{name} distances give {'the true' if is_true else 'a wrong'} tree",
        beside(
            matrix_panel(matrix, f"{name} distances", _PAIRINGS[best]),
            unrooted_panel(tree, Marks(branches=outer), "NJ, not to scale", cladogram=True),
        ),
        "\n".join(lines),
        _REASONS[name],
        ask(f"Which split will NJ find from {name} distances?", best, _PAIRINGS),
        tree,
    )
