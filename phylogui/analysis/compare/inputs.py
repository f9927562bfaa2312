"""The trees that these analyses are given."""

from collections.abc import Iterable

from phylogui.data.contents import Data
from phylogui.data.tree import Tree
from phylogui.formats.newick import parse_newick
from phylogui.methods.compare.taxa import require_distinct_tips, spelled_as
from phylogui.runtime.errors import Refusal


def one_tree(newick: str, role: str, data: Data | None = None) -> Tree:
    """The tree of this text or, without any, the data itself."""
    trees = parse_newick(newick) if newick.strip() else (data,) if isinstance(data, Tree) else ()
    if not trees:
        raise Refusal(f"{role} is missing. Open or build one, and choose it.")
    if len(trees) > 1:
        raise Refusal(f"{role} must be one tree, but there are {len(trees):,}. Keep one, or make their consensus.")
    require_distinct_tips(trees[0], role)
    return trees[0]


def gene_trees(newick: str, names: Iterable[str] = ()) -> list[Tree]:
    """Spelled as in `names`, or as in the first gene tree that has the taxon."""
    known, genes = set(names), []
    for number, gene in enumerate(parse_newick(newick) if newick.strip() else (), 1):
        genes.append(gene := spelled_as(gene, known))
        require_distinct_tips(gene, f"Gene tree {number:,}")
        known.update(gene.tip_names)
    return genes
