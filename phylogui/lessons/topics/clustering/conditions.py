"""When distances fit a tree, and what UPGMA does with those that fit no clock."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
from matplotlib.axes import Axes

from phylogui.data.matrix import DistanceMatrix
from phylogui.data.splits import inner_branches, split_keys
from phylogui.data.tree import Tree
from phylogui.lessons.lesson import Step, ask, number
from phylogui.lessons.panels import Panel, beside, chart, theme
from phylogui.lessons.topics.clustering.joins import misfit_lines
from phylogui.lessons.topics.clustering.matrices import matrix_panel
from phylogui.lessons.trees import Marks, in_order, length_texts, tree_panel, unrooted_panel
from phylogui.lessons.words import lettered
from phylogui.methods.distance.fit import path_lengths
from phylogui.methods.distance.treelike import Misfits, four_point, three_point
from phylogui.methods.distance.trees import joined_tree
from phylogui.plot.colors import VERMILION
from phylogui.runtime.progress import Progress

_TRIPLE = (
    "Under a clock, two of any three taxa split last, and the third is equally far from both. So the two largest of "
    "the three distances must be equal: the three-point condition."
)
_QUARTET = (
    "Four taxa can be paired in three ways. On a tree, two of the pairings cross the inner branch twice, so the two "
    "largest sums must be equal: the four-point condition. The least sum shows the neighbours."
)


def _bars(names: Sequence[str], values: Sequence[float], y: str, title: str = "", level: float | None = None) -> Panel:
    def plot(axes: Axes) -> None:
        bars = axes.bar(range(len(values)), values, 0.6, color=theme().accent)
        if len(values) <= 12:
            axes.set_xticks(range(len(values)), names)
            axes.bar_label(bars, [number(value, 3 if level is None else 4) for value in values], padding=2)
        else:
            axes.set_xticks([])
        if level is not None:
            axes.axhline(level, color=theme().muted, linestyle="--", linewidth=1)
        axes.set_ylim(0, 1.15 * max(values) or 1)

    return chart(plot, "", y, title)


def _examined(matrix: DistanceMatrix, misfits: Misfits, row: int) -> Step:
    taxa, square, letters = misfits.taxa[row].tolist(), matrix.square(), lettered(matrix.names)[0]
    pairs, is_triple = list(combinations(taxa, 2)), len(taxa) == 3
    sides = [[pair] for pair in pairs] if is_triple else [[pairs[way], pairs[5 - way]] for way in range(3)]
    names = [" + ".join(f"d({letters[one]}, {letters[other]})" for one, other in side) for side in sides]
    sums = [sum(square[pair] for pair in side) for side in sides]
    terms = ["" if is_triple else " + ".join(number(square[pair]) for pair in side) + " = " for side in sides]
    lines = [f"{name} = {added}{number(total)}" for name, added, total in zip(names, terms, sums, strict=True)]
    gap, members = misfits.gap[row], ", ".join(letters[taxon] for taxon in taxa)
    verdict = f"the two largest differ by {number(gap)}" if gap else "the two largest are equal"
    condition = f"{'three' if is_triple else 'four'}-point condition"
    return Step(
        f"{members} {'break' if gap else 'meet'} the {condition}",
        beside(matrix_panel(matrix, pairs=pairs), _bars(names, sums, "distance", level=max(sums))),
        "\n".join([*lines, verdict]),
        _TRIPLE if is_triple else _QUARTET,
        ask(f"Do {members} meet the {condition}?", "no" if gap else "yes", ("yes", "no")),
    )


def _summary(matrix: DistanceMatrix, misfits: Misfits) -> Step:
    letters, broken = lettered(matrix.names)[0], np.count_nonzero(misfits.gap)
    sets, quality = ("triples", "ultrametric") if misfits.taxa.shape[1] == 3 else ("quartets", "additive")
    names = ["".join(letters[taxon] for taxon in taxa) for taxa in misfits.taxa]
    why = (
        "Distances are ultrametric if every triple passes. Only then are they the paths of a tree whose tips are all "
        "equally far from its root, and UPGMA finds that tree."
        if quality == "ultrametric"
        else "Distances that obey the triangle inequality are additive if every quartet passes. Then they are the "
        "paths of a tree, clock or not, and NJ finds it. Ultrametric distances are always additive. Real ones are "
        "seldom exactly either."
    )
    square = matrix.square()
    has_shortcut = bool(((square[:, :, None] + square).min(axis=1) < square * (1 - 1e-9)).any())
    lines = [f"{sets} that pass: {misfits.possible - broken} of {misfits.possible}"]
    lines += [
        f"largest misfit = {number(misfits.gap.max())}",
        *["a detour is shorter than its distance"] * has_shortcut,
    ]
    return Step(
        f"The distances are {'not ' * bool(broken or has_shortcut)}{quality}",
        beside(
            matrix_panel(matrix),
            _bars(names, misfits.gap.tolist(), "largest − second largest", f"All {sets}"),
            widths=(2, 3),
        ),
        "\n".join(lines),
        why,
        outcome=misfits,
    )


def condition_steps(progress: Progress, matrix: DistanceMatrix) -> Iterator[Step]:
    count, rng = matrix.taxon_count, np.random.default_rng(0)
    tests = [test(matrix.values, count, rng) for test in (three_point, four_point)[: count - 2]]
    yield Step(
        "Do these distances fit a tree?",
        beside(matrix_panel(matrix)),
        "\n".join(f"sets of {test.taxa.shape[1]} among {count} taxa: {test.possible}" for test in tests),
        "No tree is needed to find out. Sets of three taxa show whether the distances fit a tree with a clock, and "
        "sets of four whether they fit any tree.",
    )
    for misfits in tests:
        by_gap = np.argsort(misfits.gap, kind="stable").tolist()
        for row in dict.fromkeys([by_gap[0], by_gap[-1]]):
            yield _examined(matrix, misfits, row)
        yield _summary(matrix, misfits)


def failure_steps(progress: Progress, tree: Tree) -> Iterator[Step]:
    matrix = DistanceMatrix(tree.tip_names, path_lengths(tree, progress))
    depths, letters = tree.depth[tree.tips], lettered(matrix.names)[0]
    true = _labelled(replace(tree, length=np.append(np.nan, tree.length[1:])), matrix)
    true_panel = tree_panel(true, Marks(branches=length_texts(true)), "True tree")
    yield Step(
        "Distances without any error",
        beside(true_panel, matrix_panel(matrix, "Paths along it")),
        "root to tip: "
        + ", ".join(f"{letter} = {number(depth)}" for letter, depth in zip(letters, depths, strict=True)),
        "These distances are exact, as if the sequences were endless. But where the tips lie at different depths, the "
        "lineages have changed at different rates, and there is no clock.",
    )
    one, other = min(combinations(range(len(letters)), 2), key=matrix.square().__getitem__)
    sisters = tree.parent[tree.tips[one]] == tree.parent[tree.tips[other]]
    pair = f"{letters[one]} and {letters[other]}"
    yield Step(
        f"The closest pair are {'not ' * (not sisters)}sisters",
        beside(true_panel, matrix_panel(matrix, "Paths along it", [(one, other)])),
        f"least distance: d({letters[one]}, {letters[other]}) = {number(matrix.values.min())}",
        f"UPGMA joins {pair} first, and never undoes a join. "
        + (
            "Here that is right."
            if sisters
            else "They are alike because they changed little, not because they split last."
        ),
        ask(f"{pair} are closest. Are they sisters in the true tree?", "yes" if sisters else "no", ("yes", "no")),
    )
    for rule in "upgma", "nj":
        yield _judged(matrix, tree, true_panel, rule, progress)


def _labelled(tree: Tree, matrix: DistanceMatrix, in_full: bool = True) -> Tree:
    label_of = dict(zip(matrix.names, lettered(matrix.names)[in_full], strict=True))
    return replace(tree, labels=tuple(label_of.get(label, "") for label in tree.labels))


def _judged(matrix: DistanceMatrix, true: Tree, true_panel: Panel, rule: str, progress: Progress) -> Step:
    found, name = in_order(joined_tree(matrix.values.copy(), matrix.names, rule, progress), matrix.names), rule.upper()
    keys = split_keys(found)
    is_real = found.length > 1e-9 * matrix.values.max()  # a branch of no length claims nothing
    wrong = np.flatnonzero(inner_branches(found) & is_real & ~np.isin(keys, split_keys(true))).tolist()
    marks = Marks(branches=length_texts(found), branch_colors=dict.fromkeys(wrong, VERMILION), bold=wrong)
    title = f"{name}, with false branches in bold" if wrong else name
    panel = (tree_panel if found.rooted else unrooted_panel)(_labelled(found, matrix, found.rooted), marks, title)
    return Step(
        f"{name} finds {'a wrong tree' if wrong else 'the true unrooted tree'}",
        beside(true_panel, panel),
        f"false splits: {len(set(keys[wrong]))}\n{misfit_lines(matrix, found)}",
        "UPGMA reads every difference as time. If rates differ enough, it groups slow lineages and pushes fast ones "
        "towards the root. More data cannot help, since these distances are already exact."
        if found.rooted
        else "NJ corrects each distance for how far its two ends lie from the rest. On additive distances it cannot "
        "fail. It does not find the root, which takes an outgroup or a clock.",
        ask(f"Will {name} find the true unrooted tree?", "no" if wrong else "yes", ("yes", "no")),
        found,
    )
