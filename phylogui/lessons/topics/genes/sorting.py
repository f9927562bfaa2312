"""Incomplete lineage sorting among three species, gene by gene."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes

from phylogui.data.tree import Tree
from phylogui.formats.newick import parse_newick
from phylogui.lessons.inputs import Number
from phylogui.lessons.lesson import Part, Step, ask, number
from phylogui.lessons.panels import Panel, above, beside, chart, theme
from phylogui.lessons.topics.genes.tubes import tubes
from phylogui.lessons.trees import tree_panel
from phylogui.methods.random_trees import gene_tree
from phylogui.runtime.progress import Progress

_SHAPES = ("((A,B),C)", "((A,C),B)", "((B,C),A)")
_SINGLE, _GENES, _TIP_LENGTH = 6, 1000, 0.4


def _first_join(gene: Tree) -> tuple[str, float]:
    """The shape of the tree, and the age of its younger node."""
    node = int(np.flatnonzero(gene.clade_size == 2)[0])
    one, other = sorted(gene.clade_names(node))
    return next(shape for shape in _SHAPES if f"({one},{other})" in shape), gene.depth.max() - gene.depth[node]


def _tally(shapes: Sequence[str], expected: Sequence[float] = ()) -> Panel:
    counts = [shapes.count(shape) for shape in _SHAPES]

    def plot(axes: Axes) -> None:
        axes.bar_label(
            axes.bar(_SHAPES, counts, color=theme().faded(theme().accent, 0.6)),
            label_type="center",
            labels=[count or "" for count in counts],
        )
        if expected:
            axes.plot(_SHAPES, len(shapes) * np.array(expected), "_", color=theme().ink, ms=50, mew=2, label="expected")
            axes.legend(markerscale=0.4)
        axes.set_ylim(0, max(1.1 * max(counts), _SINGLE))

    return chart(plot, "Gene tree", "Genes")


def _gene_step(species: Tree, gene: Tree, shapes: Sequence[str], span: float) -> Step:
    shape, age = _first_join(gene)
    is_sorted, (one, other) = age < _TIP_LENGTH + span, shape[2:5].split(",")
    return Step(
        f"Gene {len(shapes)} {'agrees' if shape == _SHAPES[0] else 'disagrees'} with the species",
        beside(
            tubes(species, gene),
            above(tree_panel(gene, title="Its tree"), _tally(shapes), heights=(2, 3)),
            widths=(3, 2),
        ),
        f"the ancestor of A and B lived from {number(_TIP_LENGTH + span)} to {number(_TIP_LENGTH)} units ago\n"
        f"the copies of {one} and {other} meet first, {age:.2f} units ago\nthe gene tree is {shape}",
        "Followed back, the copies of A and B meet within their own ancestral species. The copy of C is not there to "
        "meet, so the gene tree must agree with the species tree."
        if is_sorted
        else "The copies of A and B pass through their ancestral species without meeting. In the ancestor of all "
        "three, any two are equally likely to meet first"
        + (", and by luck it was A and B." if shape == _SHAPES[0] else ". This is incomplete lineage sorting."),
    )


def _steps(progress: Progress, span: float, seed: int) -> Iterator[Step]:
    (species,) = parse_newick(f"((A:{_TIP_LENGTH},B:{_TIP_LENGTH}):{span},C:{_TIP_LENGTH + span});")
    rng, missed = np.random.default_rng(seed), np.exp(-span)
    genes = [gene_tree(species, rng) for _ in range(_GENES)]
    shapes = [_first_join(gene)[0] for gene in genes]
    yield Step(
        "A species is a population",
        beside(tubes(species), _tally([]), widths=(3, 2)),
        f"the ancestor of A and B lasted T = {number(span)} coalescent units\n"
        "one unit is 2N generations, for N diploid individuals\n"
        f"the chance that two copies fail to meet in it = exp(−{number(span)}) = {missed:.3f}",
        "Each branch of a species tree holds many copies of every gene. Followed back in time, two copies meet in a "
        "common ancestor at a random moment, which takes longer in a larger population.",
    )
    for count in range(1, _SINGLE + 1):
        yield _gene_step(species, genes[count - 1], shapes[:count], span)
    expected, agreeing = (1 - 2 * missed / 3, missed / 3, missed / 3), shapes.count(_SHAPES[0])
    yield Step(
        f"{_GENES:,} genes",
        beside(tubes(species), _tally(shapes, expected), widths=(3, 2)),
        f"P(agrees) = 1 − ⅔ × exp(−T) = 1 − ⅔ × {missed:.3f} = {expected[0]:.3f}\n"
        f"each of the other two = ⅓ × exp(−T) = {expected[1]:.3f}\n"
        f"here {agreeing} / {_GENES:,} = {agreeing / _GENES:.3f} agree",
        "Every one of these gene trees is correct, and yet some differ from the species tree. The two rivals are "
        "expected equally often. If one is clearly more common, suspect gene flow as well.",
        ask(
            "What share of all genes should agree with the species?",
            f"{expected[0]:.0%}",
            (f"{share:.0%}" for share in (1, 1 / 3, 1 - missed)),
        ),
        outcome=shapes,
    )


_INPUTS = (Number("span", "Inner branch T", 0.6, 0.1, 3.0, 0.1), Number("seed", "Seed", 2, 1, 100))
PART = Part("sorting", "Incomplete lineage sorting", _INPUTS, _steps)
