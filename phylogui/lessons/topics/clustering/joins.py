"""UPGMA and neighbour joining, join by join, as `agglomerate` reports them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np

from phylogui.data.matrix import DistanceMatrix
from phylogui.data.names import places_in
from phylogui.data.tree import Tree, preorder
from phylogui.data.tree_edits import collapsed
from phylogui.lessons.lesson import Question, Step, ask, ask_number, number, term
from phylogui.lessons.panels import Panel, beside
from phylogui.lessons.tables import table_panel
from phylogui.lessons.topics.clustering.matrices import both_ways, matrix_panel, square_cells
from phylogui.lessons.trees import Marks, length_texts, tree_panel, unrooted_panel
from phylogui.lessons.words import group, lettered
from phylogui.methods.distance.fit import path_lengths
from phylogui.methods.distance.joining import Stage, agglomerate
from phylogui.methods.distance.triangle import between
from phylogui.runtime.progress import Progress

_MOST_LINES = 4
_TIE = " Another pair ties with it; the order of the taxa decides, and another order can give another tree."


class _Run:
    """Nodes have the numbers that `agglomerate` gave them: the tips, then the inner nodes as they arose."""

    def __init__(self, matrix: DistanceMatrix, rule: str, progress: Progress) -> None:
        stages: list[Stage] = []
        self.parent, self.length = agglomerate(matrix.values.copy(), matrix.taxon_count, rule, progress, stages.append)
        letters, labels = lettered(matrix.names)
        self.outcome = Tree.from_parents(self.parent, self.length, matrix.names, rooted=rule == "upgma")
        self.members = [[taxon] for taxon in range(len(letters))]
        for node in range(len(letters), len(self.parent)):
            self.members.append(sorted(taxon for child in self.children(node) for taxon in self.members[child]))
        self.order = preorder(self.parent, firsts := np.array([members[0] for members in self.members]))
        inner = [""] * (len(self.parent) - len(labels))
        tips = labels if self.outcome.rooted else letters  # an unrooted picture has no room for names
        self.tree = Tree(self.parent, self.length, (*tips, *inner)).arranged(self.parent, firsts)
        self.names = [group([letters[taxon] for taxon in members]) for members in self.members]
        self.tables = [_Table(self, stage) for stage in stages]

    def children(self, node: int) -> list[int]:
        return sorted(np.flatnonzero(self.parent == node).tolist(), key=self.members.__getitem__)

    def joins(self) -> Iterator[tuple["_Table", "_Table", int, int, int]]:
        """The tables before and after each join, the two joined nodes, and the new one."""
        for new, (before, after) in enumerate(pairwise(self.tables), len(self.tree.tips)):
            one, other = self.children(new)
            yield before, after, one, other, new

    def marks(self, newest: int) -> Marks:
        """For the tree as far as this node."""
        above = self.parent[self.order]
        built = np.flatnonzero((above >= 0) & (above <= newest)).tolist()
        texts = {node: number(self.tree.length[node]) for node in built}
        hidden = set(range(self.tree.node_count)) - set(built)
        return Marks(branches=texts, bold=np.flatnonzero(above == newest).tolist(), hidden=hidden)

    def star(self, newest: int) -> Panel:
        """Whatever is not joined yet hangs from one centre."""
        unborn = (self.order > newest) & (self.order < len(self.order) - 1)
        marks, kept = self.marks(newest), np.flatnonzero(~unborn).tolist()
        texts = {kept.index(node): text for node, text in marks.branches.items()}
        moved = Marks(branches=texts, bold=[kept.index(node) for node in marks.bold])
        return unrooted_panel(collapsed(self.tree, unborn), moved, "Not to scale", cladogram=True)


class _Table:
    """A stage, with its nodes in the order of their first taxa. `d`, `u` and `criterion` go by node."""

    def __init__(self, run: _Run, stage: Stage) -> None:
        self._names = run.names
        self.nodes: list[int] = sorted(stage.nodes.tolist(), key=run.members.__getitem__)
        self.d, self.u = np.zeros((len(run.parent),) * 2), np.zeros(len(run.parent))
        slots = np.arange(len(stage.nodes))
        if len(slots) > 1:
            self.d[np.ix_(stage.nodes, stage.nodes)] = between(stage.distances, slots[:, None], slots)
        self.u[stage.nodes] = stage.divergence
        self.criterion = self.d - self.u[:, None] - self.u

    def panel(self, values: np.ndarray, title: str, pairs: Iterable[Sequence[int]] = (), with_u: bool = False) -> Panel:
        names = [self._names[node] for node in self.nodes]
        cells = square_cells(values[np.ix_(self.nodes, self.nodes)])
        marked = both_ways([self.nodes.index(node) for node in pair] for pair in pairs)
        if with_u:
            cells = [[*row, number(self.u[node])] for row, node in zip(cells, self.nodes, strict=True)]
            marked = {(row, len(names)) for row in range(len(names))}
        return table_panel(cells, names, [*names, *["u"] * with_u], title, marked)

    def renewed(self, new: int) -> Panel:
        return self.panel(self.d, "Distances", [(new, other) for other in self.without({new})])

    def without(self, nodes: Collection[int]) -> list[int]:
        return [node for node in self.nodes if node not in nodes]

    def best_pairs(self) -> list[tuple[int, int]]:
        pairs = list(combinations(self.nodes, 2))
        least = min(self.criterion[pair] for pair in pairs)
        return [pair for pair in pairs if self.criterion[pair] <= least + 1e-10 * self.d.max()]

    def question(self) -> Question | None:
        """The closest pairs are the likeliest mistakes."""
        pairs = sorted(combinations(self.nodes, 2), key=self.d.__getitem__)
        words = {pair: " and ".join(self._names[node] for node in pair) for pair in pairs}
        return ask("Which two are joined next?", [words[pair] for pair in self.best_pairs()], words.values())


def _some(lines: list[str]) -> str:
    return "\n".join(lines if len(lines) <= _MOST_LINES + 1 else [*lines[:_MOST_LINES], "and so on for the rest"])


def upgma_steps(progress: Progress, matrix: DistanceMatrix) -> Iterator[Step]:
    run = _Run(matrix, "upgma", progress)
    names, height = run.names, run.tree.depth.max() - run.tree.depth[np.argsort(run.order)]

    def so_far(newest: int) -> Panel:
        return tree_panel(run.tree, run.marks(newest), axis="height")

    yield Step(
        "Every taxon starts as a cluster",
        beside(matrix_panel(matrix), so_far(matrix.taxon_count - 1)),
        f"{matrix.taxon_count} clusters need {matrix.taxon_count - 1} joins",
        "UPGMA joins the two closest clusters, again and again. It assumes a molecular clock: all lineages change at "
        "one rate, so all tips lie at height 0, equally far from the root.",
    )
    for before, after, one, other, new in run.joins():
        branches = (
            f"branch to {names[child]} = {number(height[new])} − {number(height[child])} = {number(run.length[child])}"
            for child in (one, other)
        )
        least = number(before.d[one, other])
        yield Step(
            f"Join {names[one]} and {names[other]}",
            beside(before.panel(before.d, "Distances", [(one, other)]), so_far(new)),
            "\n".join(
                [
                    f"least distance: d({names[one]}, {names[other]}) = {least}",
                    f"height = {least} / 2 = {number(height[new])}",
                    *branches,
                ]
            ),
            "Under a clock, the closest pair has the most recent ancestor, and each side has made half of the distance "
            "since." + _TIE * (len(before.best_pairs()) > 1),
            before.question(),
        )
        if len(after.nodes) > 1:
            yield _averaged(run, before, after, new, so_far(new))
    yield Step(
        "The UPGMA tree",
        beside(matrix_panel(matrix), tree_panel(run.tree, Marks(branches=length_texts(run.tree, 4)), axis="height")),
        misfit_lines(matrix, run.outcome),
        "The tree is rooted, and its paths are ultrametric. They equal the distances only if those were ultrametric "
        "too. If not, some lengths are averages, and even the groups may be wrong.",
        outcome=run.outcome,
    )


def _averaged(run: _Run, before: _Table, after: _Table, new: int, tree: Panel) -> Step:
    names, (one, other), rest = run.names, run.children(new), after.without({new})
    sizes = [len(run.members[child]) for child in (one, other)]
    lines = [
        f"d({names[new]}, {names[far]}) = ({sizes[0]} × {number(before.d[one, far])} + {sizes[1]} × "
        f"{number(before.d[other, far])}) / {sum(sizes)} = {number(after.d[new, far])}"
        for far in rest
    ]
    old = before.d[[one, other], rest[0]]
    return Step(
        f"Distances from {names[new]}",
        beside(after.renewed(new), tree),
        _some(lines),
        "The distance between two clusters is the mean over all pairs of their taxa. So each half counts as often as "
        "it has taxa. (WPGMA counts the two halves equally.)",
        ask_number(f"What is d({names[new]}, {names[rest[0]]})?", after.d[new, rest[0]], old.mean(), *old, old.sum()),
    )


def misfit_lines(matrix: DistanceMatrix, tree: Tree) -> str:
    """The pair whose path along the tree is furthest from its distance."""
    places, letters = places_in(tree.tip_names, matrix.names), lettered(matrix.names)[0]
    given, paths = matrix.square(), between(path_lengths(tree, Progress()), places[:, None], places)
    pair = divmod(int(np.abs(given - paths).argmax()), len(given))
    total = f"tree length = {number(np.nansum(tree.length))}"
    if abs(given[pair] - paths[pair]) <= 1e-9 * given.max():
        return f"{total}\nevery path along the tree equals its distance"
    one, other = (letters[taxon] for taxon in pair)
    return f"{total}\nworst fit: d({one}, {other}) = {number(given[pair])}, but the path is {number(paths[pair])}"


def nj_steps(progress: Progress, matrix: DistanceMatrix) -> Iterator[Step]:
    run = _Run(matrix, "nj", progress)
    yield Step(
        "Start from a star",
        beside(matrix_panel(matrix), run.star(matrix.taxon_count - 1)),
        f"{matrix.taxon_count} taxa need {matrix.taxon_count} − 3 = {matrix.taxon_count - 3} joins",
        "Neighbour joining assumes no clock. It pulls one pair of neighbours after another out of a star. The closest "
        "pair need not be neighbours: two slow lineages are close wherever they lie.",
    )
    for before, after, one, other, new in run.joins():
        yield _corrected(run, before)
        yield _neighbours(run, before, one, other, new)
        yield _reduced(run, before, after, one, other, new)
    yield _last_three(run)
    negative = bool((run.length < -1e-9 * matrix.values.max()).any())
    yield Step(
        "The neighbour-joining tree",
        beside(matrix_panel(matrix), unrooted_panel(run.tree, Marks(branches=length_texts(run.tree, 4)))),
        misfit_lines(matrix, run.outcome),
        "The tree is unrooted. If the distances are additive, NJ always finds their tree, whatever the rates."
        + " A negative length shows that no tree fits these; an analysis sets it to 0 unless told to keep it."
        * negative,
        outcome=run.outcome,
    )


def _corrected(run: _Run, table: _Table) -> Step:
    names, (first, second), count = run.names, table.nodes[:2], len(table.nodes)
    sums = [
        f"u({names[node]}) = ({' + '.join(term(table.d[node, far]) for far in table.without({node}))}) / {count - 2} "
        f"= {number(table.u[node])}"
        for node in (first, second)
    ]
    corrected = f"{number(table.d[first, second])} − {term(table.u[first])} − {term(table.u[second])}"
    total = table.d[first].sum()
    return Step(
        f"Correct for long branches, among {count}",
        beside(table.panel(table.d, "Distances", with_u=True), table.panel(table.criterion, "M = d − u − u")),
        "\n".join(
            [
                f"u = sum of the row / (n − 2), with n = {count}",
                *sums,
                f"M({names[first]}, {names[second]}) = {corrected} = {number(table.criterion[first, second])}",
            ]
        ),
        "u says how far a node lies from all the others. Taking both u from a distance removes the handicap of a long "
        "branch. Some books use Q = (n − 2) × M, which picks the same pair.",
        ask_number(
            f"What is u({names[first]}), the sum of its row over n − 2?",
            *(total / divisor for divisor in (count - 2, count - 1, count, 1)),
        ),
    )


def _neighbours(run: _Run, table: _Table, one: int, other: int, new: int) -> Step:
    names, apart, best = run.names, table.d[one, other], table.best_pairs()
    tie = _TIE if len(best) > 1 else ""
    if len(table.nodes) == 4 and len(best) == 2:
        tie = " Among four, the other two always tie with them, and give the same tree."
    return Step(
        f"Join {names[one]} and {names[other]}",
        beside(table.panel(table.criterion, "M = d − u − u", [(one, other)]), run.star(new)),
        f"least: M({names[one]}, {names[other]}) = {number(table.criterion[one, other])}\n"
        f"branch to {names[one]} = (d + u({names[one]}) − u({names[other]})) / 2\n"
        f"    = ({number(apart)} + {term(table.u[one])} − {term(table.u[other])}) / 2 = {number(run.length[one])}\n"
        f"branch to {names[other]} = {number(apart)} − {term(run.length[one])} = {number(run.length[other])}",
        "The pair with the least M shortens the tree most. The one that lies further from the rest gets the longer "
        f"branch.{tie}",
        table.question(),
    )


def _reduced(run: _Run, before: _Table, after: _Table, one: int, other: int, new: int) -> Step:
    names, rest, apart = run.names, after.without({new}), before.d[one, other]
    lines = [
        f"d({names[new]}, {names[far]}) = ({number(before.d[one, far])} + {term(before.d[other, far])} − "
        f"{term(apart)}) / 2 = {number(after.d[new, far])}"
        for far in rest
    ]
    old = before.d[[one, other], rest[0]]
    given = ", ".join(
        f"d({names[a]}, {names[b]}) = {number(before.d[a, b])}" for a, b in combinations((one, other, rest[0]), 2)
    )
    return Step(
        f"Distances from the new node {names[new]}",
        beside(after.renewed(new), run.star(new)),
        _some(lines),
        f"The paths from {names[one]} and from {names[other]} to any other node both pass the new one. Add them, take "
        f"away d({names[one]}, {names[other]}), and the shared part is left twice.",
        ask_number(
            f"{given}. What is d({names[new]}, {names[rest[0]]})?",
            after.d[new, rest[0]],
            old.mean(),
            old.sum() - apart,
            *old,
        ),
    )


def _last_three(run: _Run) -> Step:
    table, names = run.tables[-1], run.names
    lines = []
    for node in table.nodes:
        one, other = table.without({node})
        sides = f"{number(table.d[node, one])} + {term(table.d[node, other])} − {term(table.d[one, other])}"
        lines.append(f"branch to {names[node]} = ({sides}) / 2 = {number(run.length[node])}")
    star = unrooted_panel(run.tree, replace(run.marks(len(run.parent) - 1), hidden=()), "Not to scale", cladogram=True)
    return Step(
        "The last three meet in one node",
        beside(table.panel(table.d, "Distances"), star),
        "\n".join(lines),
        "Three nodes have only one unrooted tree, and its three branches fit their three distances exactly.",
    )
