"""What the costs in the settings mean for an alignment, and how well a tree fits it."""

from dataclasses import replace
from typing import Any

import numpy as np

from phylogui.analysis.parsimony import ParsimonyScore, ParsimonySettings
from phylogui.analysis.result import Result
from phylogui.data.alignment import Alignment, repeated
from phylogui.data.alphabet import Alphabet
from phylogui.data.tree import Tree
from phylogui.formats.newick import parse_newick
from phylogui.methods.parsimony.ancestors import fit_of
from phylogui.methods.parsimony.characters import Characters, characters_of, fit_indices
from phylogui.methods.parsimony.costs import (
    CostMatrix,
    equal_costs,
    ordered_costs,
    parse_costs,
    transversion_costs,
)
from phylogui.methods.prepare.columns import listed_columns
from phylogui.runtime.errors import Refusal, listed
from phylogui.runtime.progress import Progress

Weighing = ParsimonySettings | ParsimonyScore


def characters_for(alignment: Alignment, settings: Weighing) -> Characters:
    matrix = parse_costs(settings.costs) if settings.costs.strip() else None
    custom = alphabet_for(matrix, alignment) if matrix else None
    is_ordered = _ordered_columns(alignment, settings.ordered.strip())
    if settings.transversion_cost != 1:
        if not any(alphabet.kind == "dna" for alphabet in alignment.alphabets):
            raise Refusal(f"A transversion cost needs DNA, but this is {alignment.kind} data. Leave it out.")
        if custom and custom.kind == "dna":
            raise Refusal("A cost matrix for DNA already sets the transversion cost. Give only one of the two.")
    parts = []
    for alphabet, own in alignment.typed_columns():
        columns = np.arange(alignment.column_count)[own]
        states = alphabet.states + "-" * (settings.gaps == "state")
        if matrix and alphabet is custom:
            costs = matrix
        elif alphabet.kind == "dna":
            costs = transversion_costs(settings.transversion_cost)
        else:
            costs = equal_costs(states)
        parts.append((columns[~is_ordered[columns]], costs.covering(states)))
        parts.append((columns[is_ordered[columns]], ordered_costs(alphabet.states).covering(states)))
    return characters_of(alignment, parts)


def alphabet_for(matrix: CostMatrix, alignment: Alignment) -> Alphabet:
    """In mixed data, a cost matrix is for the type whose states are most like its own."""
    return min(alignment.alphabets, key=lambda alphabet: len(set(alphabet.states) ^ set(matrix.states)))


def _ordered_columns(alignment: Alignment, text: str) -> np.ndarray:
    chosen, can_be = np.zeros((2, alignment.column_count), bool)
    if not text:
        return chosen
    for alphabet, columns in alignment.typed_columns():
        can_be[columns] = alphabet.kind == "standard"
    if not can_be.any():
        raise Refusal(f"Only morphological characters can be ordered, but this is {alignment.kind} data.")
    if text.lower() == "all":
        return can_be
    chosen[listed_columns(alignment, text)] = True
    for column in np.flatnonzero(chosen & ~can_be):
        raise Refusal(f"Column {column + 1:,} is no morphological character, so it cannot be ordered. Leave it out.")
    return chosen


def score(alignment: Alignment, settings: ParsimonyScore, progress: Progress) -> Result:
    if not settings.tree.strip():
        raise Refusal("There is no tree to score. Choose one.")
    trees = parse_newick(settings.tree)
    for number, tree in enumerate(trees, 1):
        _require_same_taxa(alignment, tree, f"Tree {number}" if len(trees) > 1 else "The tree")
    characters = characters_for(alignment, settings)
    share = 1 / len(trees)
    results = [
        fitted(characters, tree, settings, progress.part(place * share, (place + 1) * share))
        for place, tree in enumerate(trees)
    ]
    first, lines, values = results[0], [], {}
    if len(trees) > 1:
        lengths = [result.values["parsimony_length"] for result in results]
        values["parsimony_lengths"] = lengths
        lines.append(f"That is the first of {len(trees):,} trees, of {min(lengths):,} to {max(lengths):,} steps.")
    if trees[0].child_count[0] > 3 or (trees[0].child_count[1:] > 2).any():
        lines.append("A node with more than two children counts as one ancestor; resolving it may save steps.")
    others = tuple(result.tree for result in results if result.tree and len(trees) > 1)
    return replace(first, trees=others, values={**first.values, **values}, summary=(*first.summary, *lines))


def _require_same_taxa(alignment: Alignment, tree: Tree, title: str) -> None:
    if twice := repeated(tree.tip_names):
        raise Refusal(f"{title} has more than one tip named {listed(twice)}. Rename them.")
    if unknown := sorted(set(tree.tip_names) - set(alignment.names)):
        raise Refusal(f"{title} has {listed(unknown)}, but the alignment has not. Make the names the same.")
    if absent := sorted(set(alignment.names) - set(tree.tip_names)):
        raise Refusal(f"{title} lacks {listed(absent)}. Leave those sequences out, or use a tree of all of them.")


def fitted(characters: Characters, tree: Tree, settings: Weighing, progress: Progress) -> Result:
    """The tree with steps for branch lengths, and its length and indices."""
    fit = fit_of(characters, tree, progress)
    tree = replace(tree, length=np.append(np.nan, fit.branches[1:] * characters.unit))
    informative, length = characters.informative, characters.length(fit.steps.sum())
    consistency, retention = _indices(characters, fit.steps, np.ones_like(informative))
    telling_consistency = _indices(characters, fit.steps, informative)[0]
    values: dict[str, Any] = {
        "parsimony_length": length,
        "informative_columns": int(informative.sum()),
        "consistency_index": consistency,
        "consistency_index_informative": telling_consistency,
        "retention_index": retention,
        "rescaled_consistency_index": None if consistency is None or retention is None else consistency * retention,
        "length_unit": "steps",
    }
    lines = [
        f"Length: {length:,} steps.",
        f"Parsimony-informative columns: {informative.sum():,} of {len(informative):,}.",
    ]
    if consistency is not None and retention is not None:
        lines.append(
            f"Consistency index {consistency:.3f} ({telling_consistency:.3f} on the informative columns), retention "
            f"index {retention:.3f}. Both are 1 if no state arises twice."
        )
    arrays = {"column_steps": fit.steps * characters.unit, "informative": informative}
    return Result(settings, f"Parsimony length, {length:,} steps", tree, (), values, arrays, tuple(lines))


def _indices(characters: Characters, steps: np.ndarray, chosen: np.ndarray) -> list[float | None]:
    fewest = characters.fewest[chosen]
    totals = steps[chosen].sum(), np.where((fewest < 0).any(), -1, fewest.sum()), characters.most[chosen].sum()
    return [float(index) if np.isfinite(index) else None for index in fit_indices(*totals)]
