"""Whether distances can be trusted to give a tree: tree-likeness, the fit of a tree, and saturation."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from phylogui.analysis.distance_source import Source
from phylogui.data.alignment import Alignment
from phylogui.data.matrix import DistanceMatrix
from phylogui.data.names import places_in
from phylogui.data.tree import Tree
from phylogui.data.tree_edits import balanced
from phylogui.methods.distance.fit import path_lengths
from phylogui.methods.distance.measures import Measure, parse_measure
from phylogui.methods.distance.pairwise import Recipe, distances
from phylogui.methods.distance.treelike import Misfits, four_point, subsets, three_point
from phylogui.methods.distance.trees import joined_tree
from phylogui.methods.distance.triangle import between
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress

_WORST_SHOWN = 20
_MOST_PAIRS = 20_000
_MOST_SATURATION_TAXA = 120


def point_tests(matrix: DistanceMatrix, seed: int, progress: Progress) -> dict[str, Any]:
    """Both tests as plain values, and each taxon's mean delta score."""
    rng, taxa = np.random.default_rng(seed), matrix.taxon_count
    triples = three_point(matrix.values, taxa, rng)
    progress.check()
    quartets = four_point(matrix.values, taxa, rng)
    deltas = [None if np.isnan(delta) else delta for delta in quartets.by_taxon(taxa).tolist()]
    return {
        "ultrametric": _described(triples, matrix.names),
        "additive": _described(quartets, matrix.names),
        "taxon_deltas": dict(zip(matrix.names, deltas, strict=True)),
    }


def _described(misfits: Misfits, names: tuple[str, ...]) -> dict[str, Any]:
    worst = [
        {
            "taxa": [names[taxon] for taxon in misfits.taxa[row]],
            "values": misfits.sides[row].tolist(),
            "misfit": float(misfits.gap[row]),
            "relative_misfit": float(misfits.relative[row]),
        }
        for row in misfits.worst(_WORST_SHOWN)
    ]
    return {
        "holds": not worst,
        "examined": len(misfits.gap),
        "possible": misfits.possible,
        "failed": int(np.count_nonzero(misfits.gap)),
        "mean_relative_misfit": float(misfits.relative.sum()) / max(len(misfits.gap), 1),
        "largest_misfit": float(misfits.gap.max(initial=0)),
        "worst": worst,
    }


def verdicts(tests: Mapping[str, Any]) -> tuple[str, str]:
    triples, quartets = tests["ultrametric"], tests["additive"]
    delta, unequal = quartets["mean_relative_misfit"], triples["mean_relative_misfit"]
    return (
        _verdict(
            "Additive (fits a tree)",
            quartets,
            "quartet",
            f"The mean delta is {delta:.2f}, on a scale of 0 (a tree) to 1.",
        ),
        _verdict(
            "Ultrametric (fits a clock)",
            triples,
            "triple",
            f"The mean misfit is {unequal:.1%}.",
        ),
    )


def _verdict(question: str, test: dict[str, Any], noun: str, size: str) -> str:
    examined, sampled = test["examined"], test["examined"] < test["possible"]
    if not examined:
        return f"{question}: yes, as any distances are among so few taxa."
    sets = f"{examined:,} {'sampled ' * sampled}{noun}{'s' * (examined > 1)}"
    if test["holds"]:
        return f"{question}: yes, in {sets}."
    return f"{question}: not exactly; {test['failed']:,} of {sets} miss, by up to {test['largest_misfit']:.3g}. {size}"


class TreeFit(NamedTuple):
    """The observed distances of all pairs, or of a sample, and their distances along a tree."""

    observed: np.ndarray
    on_tree: np.ndarray

    @property
    def error(self) -> float:
        """The root of the mean squared difference."""
        return float(np.sqrt(np.mean((self.observed - self.on_tree) ** 2)))

    @property
    def explained(self) -> float:
        """The share of the variance of the distances that the tree accounts for."""
        variance = float(self.observed.var())
        return max(1 - self.error**2 / variance, 0.0) if variance else float(self.error < 1e-12)


def tree_fit(matrix: DistanceMatrix, tree: Tree, seed: int, progress: Progress) -> TreeFit:
    one, other = subsets(matrix.taxon_count, 2, _MOST_PAIRS, np.random.default_rng(seed)).T
    tip = places_in(tree.tip_names, matrix.names)
    on_tree = between(path_lengths(tree, progress), tip[one], tip[other])
    return TreeFit(between(matrix.values, one, other).astype(float), on_tree.astype(float))


def tree_order(matrix: DistanceMatrix, progress: Progress) -> np.ndarray:
    """The taxa as they come in a BIONJ tree, so that close ones are neighbours."""
    tree = joined_tree(matrix.values.copy(), matrix.names, "bionj", progress)
    tree = replace(tree, length=np.maximum(tree.length, 0))
    return places_in(matrix.names, balanced(tree).tip_names)


class Saturation(NamedTuple):
    """Each kind of `observed` difference per site, against the `corrected` distance, for the pairs of some `taxa`.

    The distance is NaN for a pair that is too different to have one.
    """

    corrected: np.ndarray
    observed: dict[str, np.ndarray]
    label: str
    taxa: int


def saturation(source: Source, seed: int, progress: Progress) -> Saturation:
    alignment, recipe = source.data, source.recipe
    if not (isinstance(alignment, Alignment) and recipe):
        raise Refusal(
            "A saturation plot needs the sequences, and a distance matrix has none. Start from the alignment."
        )
    if not recipe.measure.is_corrected:
        recipe = replace(recipe, measure=_corrected_measure(alignment), refuses=False)
    rows = np.random.default_rng(seed).permutation(alignment.taxon_count)[:_MOST_SATURATION_TAXA]
    sample = alignment.take_rows(np.sort(rows))

    def measured(name: str) -> np.ndarray:
        return distances(sample, Recipe(Measure(name), recipe.complete), progress)

    observed = {"Differences": measured("p")}
    if alignment.kind == "dna":
        per_difference = observed["Differences"] / np.maximum(measured("differences"), 1)
        observed = {name.capitalize(): measured(name) * per_difference for name in ("transitions", "transversions")}
    label = f"{recipe.measure.title} distance ({recipe.measure.unit})"
    return Saturation(distances(sample, recipe, progress), observed, label, len(rows))


def _corrected_measure(alignment: Alignment) -> Measure:
    kind = alignment.alphabet.kind  # refuses mixed data
    return parse_measure("MK" if kind == "standard" else "auto", kind)
