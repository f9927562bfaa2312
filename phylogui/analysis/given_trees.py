"""Trees that a user gives in the settings, checked against the taxa of the data."""

from collections.abc import Sequence

from phylogui.data.tree import Tree
from phylogui.formats.newick import parse_newick
from phylogui.methods.compare.taxa import require_distinct_tips, spelled_as
from phylogui.runtime.errors import Refusal, listed


def given_trees(newick: str, names: Sequence[str], role: str, partial: bool = False) -> list[Tree]:
    """With the tips spelled as the data's `names`. A `partial` tree may lack some. `role` begins each message."""
    if not newick.strip():
        raise Refusal("There is no tree to work on. Open or build one, and choose it.")
    trees = parse_newick(newick)
    roles = [role] if len(trees) == 1 else [f"Tree {number:,}" for number in range(1, len(trees) + 1)]
    return [_matched(tree, names, own, partial) for tree, own in zip(trees, roles, strict=True)]


def given_tree(newick: str, names: Sequence[str], role: str, partial: bool = False) -> Tree:
    first, *others = given_trees(newick, names, role, partial)
    if others:
        raise Refusal(f"{role} must be one tree, but there are {len(others) + 1:,}. Keep the one that you mean.")
    return first


def _matched(tree: Tree, names: Sequence[str], role: str, partial: bool) -> Tree:
    tree, exact = spelled_as(tree, names), set(names)
    require_distinct_tips(tree, role)
    extra, lacking = sorted(set(tree.tip_names) - exact), [] if partial else sorted(exact - set(tree.tip_names))
    problems = [f"has {listed(extra)}, which the alignment lacks"] * bool(extra)
    problems += [f"lacks {listed(lacking)}"] * bool(lacking)
    if problems:
        raise Refusal(f"{role} {', and '.join(problems)}. Give both the same taxa, with the same spelling.")
    return tree
