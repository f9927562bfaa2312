"""Felsenstein's four taxa, of which A and C have branches of one length, and what endless data would show on them."""

from functools import cache
from itertools import product

import numpy as np

from phylogui.analysis.parsimony import ParsimonyScore
from phylogui.analysis.parsimony_score import characters_for
from phylogui.data.alignment import Alignment
from phylogui.data.splits import inner_branches, split_keys
from phylogui.data.tree import Tree
from phylogui.formats.newick import parse_newick
from phylogui.lessons.inputs import Number
from phylogui.lessons.panels import Panel
from phylogui.lessons.trees import Marks, unrooted_panel
from phylogui.methods.likelihood.engine import Likelihood
from phylogui.methods.likelihood.problem import Patterns, Problem
from phylogui.methods.parsimony.ancestors import fit_of
from phylogui.methods.topology import from_tree
from phylogui.models.model import bind
from phylogui.models.sites import encode
from phylogui.models.spec import parse_model
from phylogui.runtime.progress import Progress

TAXA = tuple("ABCD")
SHAPES = ("AB|CD", "AC|BD", "AD|BC")  # the first is the true one
LENGTHS = (
    Number("long", "Branches to A and C", 1.0, 0.05, 1.2, 0.05),
    Number("short", "The other three", 0.1, 0.05, 1.2, 0.05),
)
EVERY_COLUMN = Alignment.from_rows(TAXA, list(map("".join, zip(*product("ACGT", repeat=4), strict=True))))
_NO_SPLIT = "ABCD"
_SITES, _START = 1e6, 0.3


def quartet(long: float, short: float, shape: str = SHAPES[0]) -> Tree:
    a, b, c, d = (f"{name}:{long if name in 'AC' else short}" for name in shape.replace("|", ""))
    return parse_newick(f"(({a},{b}):{short},{c},{d});")[0]


def shape_of(tree: Tree) -> str:
    keys = split_keys(tree)[inner_branches(tree)]
    return next((shape for shape, key in zip(SHAPES, _keys(), strict=True) if key in keys), _NO_SPLIT)


@cache
def _keys() -> list[np.uint64]:
    return [split_keys(quartet(1, 1, shape))[1] for shape in SHAPES]


def quartet_panel(tree: Tree, title: str) -> Panel:
    """Always laid out alike, with A at the upper left."""
    length = dict(zip(tree.tip_names, tree.length[tree.tips], strict=True))
    inner = tree.length[inner_branches(tree)].sum()
    a, b, c, d = (f"{name}:{length[name]}" for name in shape_of(tree).replace("|", ""))
    (tree,) = parse_newick(f"(({a},{b}):{inner},{d},{c});")
    return unrooted_panel(tree, Marks(bold=[tree.labels.index(name) for name in "AC"]), title)


def parsimony_steps(alignment: Alignment) -> np.ndarray:
    """Shapes × columns."""
    characters = characters_for(alignment, ParsimonyScore())
    return np.array([fit_of(characters, quartet(1, 1, shape), Progress()).steps for shape in SHAPES]) * characters.unit


class Endless:
    """The likelihood engine on `EVERY_COLUMN`, under one model."""

    def __init__(self, model: str) -> None:
        sites = encode(EVERY_COLUMN, "dna")
        patterns = Patterns.of(sites)
        self._likelihood = Likelihood(Problem.of([patterns], [bind(parse_model(model), sites)]), Progress(), np.float64)
        self._pattern_of_column = patterns.pattern_of_site

    def chances(self, long: float, short: float) -> np.ndarray:
        """Of each column, on the true tree."""
        self._likelihood.load(from_tree(quartet(long, short), TAXA))
        return np.exp(self._likelihood.pattern_log_likelihoods())[self._pattern_of_column]

    def log_likelihoods(self, chances: np.ndarray) -> np.ndarray:
        """For each shape with its best lengths, the mean over columns that are this common."""
        self._likelihood.set_weights([np.bincount(self._pattern_of_column, _SITES * chances)])
        values = []
        for shape in SHAPES:
            self._likelihood.load(from_tree(quartet(_START, _START, shape), TAXA))
            self._likelihood.fit_lengths(0.01)
            values.append(self._likelihood.log_likelihood() / _SITES)
        return np.array(values)
