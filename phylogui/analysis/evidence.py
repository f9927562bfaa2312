"""The evidence for a branch and the history of a column, for any tree of an alignment's taxa."""

from collections.abc import Collection
from typing import Any

import numpy as np

from phylogui.analysis.parsimony import ParsimonyScore
from phylogui.analysis.parsimony_score import Weighing, characters_for
from phylogui.analysis.settings import Settings
from phylogui.data.alignment import Alignment
from phylogui.data.splits import split_keys, taxon_keys
from phylogui.data.tree import Tree
from phylogui.data.tree_edits import pruned, unrooted
from phylogui.methods.compare.taxa import require_distinct_tips, spelled_as
from phylogui.methods.evidence.column import ColumnHistory, column_history
from phylogui.methods.evidence.sites import BranchEvidence, branch_evidence
from phylogui.runtime.errors import Refusal, listed
from phylogui.runtime.progress import Progress


def on_alignment(tree: Tree, alignment: Alignment) -> Tree:
    """The tree of the taxa that the alignment has, spelled as there."""
    tree = spelled_as(tree, alignment.names)
    require_distinct_tips(tree, "The tree")
    shared = set(tree.tip_names) & set(alignment.names)
    if len(shared) < 2:
        raise Refusal(
            f"The tree has tips such as {listed(tree.tip_names, 2)}, and the alignment sequences such as "
            f"{listed(alignment.names, 2)}. Give them the same names."
        )
    return tree if len(shared) == len(tree.tips) else pruned(tree, shared)


def evidence_for(alignment: Alignment, tree: Tree, taxa: Collection[str], progress: Progress) -> BranchEvidence | None:
    """For the inner branch that parts these taxa from the rest, if the tree has one."""
    if not 1 < len(taxa) < len(tree.tips) - 1:
        return None
    tree = unrooted(tree)
    key, everyone = (taxon_keys(list(names)).sum(keepdims=True) for names in (taxa, tree.tip_names))
    nodes = np.flatnonzero(split_keys(tree) == np.minimum(key, everyone - key))
    return branch_evidence(alignment, tree, int(nodes[0]), progress) if len(nodes) else None


def history_of(
    alignment: Alignment, tree: Tree, column: int, progress: Progress, settings: Settings | None = None
) -> ColumnHistory:
    """With the costs of these settings, if they are parsimony's."""
    if not 0 <= column < alignment.column_count:
        raise Refusal(f"There is no column {column + 1:,}. The alignment has 1 to {alignment.column_count:,}.")
    weighing = settings if isinstance(settings, Weighing) else ParsimonyScore()
    return column_history(characters_for(alignment, weighing, only=column), tree, column, progress)


def branch_sentence(evidence: BranchEvidence) -> str:
    if not evidence.decides.any():
        return "No column decides for or against this branch."
    own, *rivals = evidence.concordance
    others = f"its two rivals have {rivals[0]:.0f}% and {rivals[1]:.0f}%" if evidence.groups else "33% is chance"
    return f"Site concordance of this branch: {own:.0f}%; {others}."


def rival_sentences(evidence: BranchEvidence) -> list[str]:
    """What each rival would join instead."""
    if not evidence.groups:
        return []
    names = [listed(group, 2) for group in evidence.groups]
    pairs = [
        min((0, other), tuple({1, 2, 3} - {other}), key=lambda pair: sum(len(evidence.groups[group]) for group in pair))
        for other in (2, 3)
    ]
    return [f"Rival {number} joins {names[one]} with {names[other]}." for number, (one, other) in enumerate(pairs, 1)]


def column_table(evidence: BranchEvidence) -> dict[str, Any]:
    """Each column that decides any quartet, the clearest first, with its percentages of the quartets."""
    shares = 100 * evidence.shares
    columns = np.flatnonzero(shares.any(axis=0))
    columns = columns[np.argsort(-shares.max(axis=0)[columns], kind="stable")]
    verdicts = np.array(["supports", "contradicts", "contradicts", "weak"])[evidence.verdicts[columns]]
    own, first, second = shares[:, columns]
    rivals = {"Rival 1 %": first, "Rival 2 %": second} if evidence.groups else {"Against %": first + second}
    return {"Column": columns + 1, "Verdict": verdicts, "For %": own, **rivals}
