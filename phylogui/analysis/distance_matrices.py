"""The distance analyses that give no tree: the matrix itself, and its tree-likeness."""

import numpy as np

from phylogui.analysis.distance import Distances, TreeLikeness
from phylogui.analysis.distance_checks import TreeFit, point_tests, tree_fit, verdicts
from phylogui.analysis.distance_groups import group_means, parse_groups
from phylogui.analysis.distance_source import source_for
from phylogui.analysis.result import Result
from phylogui.data.alignment import Alignment
from phylogui.data.contents import Data
from phylogui.data.matrix import DistanceMatrix
from phylogui.methods.distance.trees import joined_tree
from phylogui.methods.distance.triangle import empty_triangle, pair_at
from phylogui.runtime.errors import Refusal, listed
from phylogui.runtime.progress import Progress


def tabulate(settings: Distances, data: Data, progress: Progress) -> Result:
    if settings.standard_errors and not isinstance(data, Alignment):
        raise Refusal("Standard errors need the sequences, and a distance matrix has none. Start from the alignment.")
    groups = parse_groups(settings.groups, data.names) if settings.groups else {}
    source = source_for(settings, data, progress.part(0, 0.1))
    errors = empty_triangle(data.taxon_count) if settings.standard_errors else None
    matrix = DistanceMatrix(data.names, source.triangle(progress.part(0.1, 1), errors))
    mean, farthest = float(matrix.values.mean(dtype=float)), int(matrix.values.argmax())
    one, other = (data.names[taxon] for taxon in pair_at(farthest))
    lines = [source.sentence, f"Mean: {mean:.4g}. Largest: {matrix.values[farthest]:.4g}, for '{one}' and '{other}'."]
    values = {**source.values, "mean": mean}
    if groups:
        values["groups"] = group_means(matrix, groups, progress)
        if loose := [name for name in data.names if name not in groups]:
            lines.append(f"In no group: {listed(loose)}.")
    arrays = {"distances": matrix.values} | ({} if errors is None else {"standard_errors": errors})
    return Result(settings, source.titled("Distances"), values=values, arrays=arrays, summary=tuple(lines))


def judge(settings: TreeLikeness, data: Data, progress: Progress) -> Result:
    source = source_for(settings, data, progress.part(0, 0.1))
    matrix = source.matrix(progress.part(0.1, 0.5))
    tests = point_tests(matrix, settings.seed or 0, progress)
    lines, fits, arrays = [source.sentence, *verdicts(tests)], {}, {}
    for number, rule in enumerate(("nj", "upgma")):
        part = progress.part(0.6 + 0.2 * number, 0.8 + 0.2 * number)
        tree = joined_tree(matrix.values.copy(), data.names, rule, part)
        fit = tree_fit(matrix, tree, settings.seed or 0, part)
        arrays[rule.upper()] = np.array(fit)
        fits[rule] = {"explained": fit.explained, "error": fit.error}
        lines.append(f"The {rule.upper()} tree explains {fit.explained:.1%} of the variance of the distances.")
    values = {**source.values, **tests, "fit": fits}
    return Result(settings, source.titled("Tree-likeness"), values=values, arrays=arrays, summary=tuple(lines))


def fits_of(result: Result) -> dict[str, TreeFit]:
    """From a result of `judge`."""
    return {name: TreeFit(*points) for name, points in result.arrays.items()}
