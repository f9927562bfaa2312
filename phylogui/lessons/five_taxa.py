"""The 15 unrooted trees of five taxa, which the lessons on searching and on sampling walk among."""

from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np

from phylogui.analysis.likelihood.settings import LikelihoodScore
from phylogui.analysis.likelihood.setup import Setup
from phylogui.data.alignment import Alignment
from phylogui.data.splits import inner_branches
from phylogui.data.tree import Tree
from phylogui.formats.newick import parse_newick
from phylogui.lessons.words import short
from phylogui.methods.likelihood.engine import Likelihood
from phylogui.methods.topology import Topology, from_tree, to_tree
from phylogui.runtime.progress import Progress

LETTERS = tuple("ABCDE")
_PAIRS = ["".join(pair) for pair in combinations(LETTERS, 2)]
NAMES = tuple(f"{one}|{other}" for one, other in combinations(_PAIRS, 2) if not set(one) & set(other))


@cache
def tree_named(name: str) -> Tree:
    """A tree is named by its two pairs, and the fifth taxon lies between them."""
    (middle,) = set(LETTERS) - set(name)
    return parse_newick("(({},{}),{middle},({},{}));".format(*name.replace("|", ""), middle=middle))[0]


def topology_named(name: str, length: float) -> Topology:
    back = from_tree(tree_named(name), LETTERS).back
    return Topology(back, np.full(len(back), length))


def name_of(tree: Tree) -> str:
    clades = (set(tree.clade_names(node)) for node in np.flatnonzero(inner_branches(tree)).tolist())
    return "|".join(sorted({"".join(sorted(clade if len(clade) == 2 else set(LETTERS) - clade)) for clade in clades}))


def name_in(likelihood: Likelihood) -> str:
    return _name_of_links(likelihood.engine.back.tobytes())


@cache
def _name_of_links(back: bytes) -> str:
    return name_of(to_tree(np.frombuffer(back, np.int32).copy(), LETTERS))


def lettered(alignment: Alignment) -> tuple[Alignment, str]:
    """With the taxa named A to E, and a line that says which is which, unless they were so named."""
    if sorted(alignment.names) == list(LETTERS):
        return alignment.take_rows(alignment.rows_named(LETTERS)), ""
    key = ", ".join(f"{letter} = {short(name)}" for letter, name in zip(LETTERS, alignment.names, strict=True))
    return replace(alignment, names=LETTERS), f"\n{key}"


def jukes_cantor(alignment: Alignment, progress: Progress) -> Likelihood:
    problem = Setup(LikelihoodScore(model="JC"), alignment, progress.silent()).problem()
    return Likelihood(problem, progress.silent(), np.float64)
