"""A species tree drawn as tubes, with a gene's lineages inside them."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from phylogui.data.tree import Tree
from phylogui.lessons.panels import Panel, Sheet
from phylogui.lessons.words import short
from phylogui.plot.colors import VERMILION
from phylogui.plot.tree.fonts import text_width
from phylogui.plot.tree.layout import lay_out

_TURN = 14  # points; the width of the upright part of a tube

Place = Callable[[float, int], tuple[float, float]]


def _ages(tree: Tree) -> np.ndarray:
    return tree.depth.max() - tree.depth


def tubes(
    species: Tree, gene: Tree | None = None, title: str = "", transfer: tuple[int, int, float] | None = None
) -> Panel:
    """A `gene` has one copy from each species. A `transfer` is the nodes of the donor and the recipient, and an age."""
    ages, rows = _ages(species), lay_out(species, False).y
    oldest = max(1.4 * ages[0], 1.12 * _ages(gene)[0] if gene else 0)

    def draw(axes: Axes) -> None:
        sheet, names = Sheet(axes, title), list(map(short, species.tip_names))
        pitch, right = sheet.height / len(names), sheet.width - max(text_width(name, 13) for name in names) - 14
        width, fill = min(0.55 * pitch, 48), sheet.colors.faded(sheet.colors.ink, 0.14)

        def place(age: float, node: int) -> tuple[float, float]:
            return right - (right - 4) * age / oldest, pitch * rows[node]

        for node, parent in enumerate(species.parent.tolist()):
            (start, top), (end, y) = place(ages[parent] if node else oldest, max(parent, 0)), place(ages[node], node)
            sheet.box(start, y - width / 2, end - start, width, fill)
            if node:
                sheet.box(start - _TURN / 2, min(top, y) - width / 2, _TURN, abs(y - top) + width, fill)
        for tip, name in zip(species.tips.tolist(), names, strict=True):
            sheet.text(place(ages[tip], tip)[0] + 8, pitch * rows[tip], name, 13, ha="left")
        if gene:
            _lineages(sheet, species, gene, place, width)
        if transfer:
            arrow = {"arrowstyle": "-|>", "color": VERMILION, "lw": 2.5, "mutation_scale": 22}
            axes.annotate("", place(transfer[2], transfer[1]), place(transfer[2], transfer[0]), arrowprops=arrow)

    return draw


def _lineages(sheet: Sheet, species: Tree, gene: Tree, place: Place, width: float) -> None:
    """Each lineage keeps a lane of its own, which it follows back through the tubes until it meets another."""
    ages, gene_ages, count = _ages(species), _ages(gene), species.taxon_count
    tips = np.array([species.tips[species.tip_names.index(name)] for name in gene.tip_names])
    lanes = width * 0.7 * (np.searchsorted(species.tips, tips) / (count - 1) - 0.5)
    first = gene.tip_range[0]
    lane = lanes[first]
    for node, parent in enumerate(gene.parent.tolist()):
        tube, end = int(tips[first[node]]), gene_ages[parent] if node else 1.1 * max(gene_ages[0], ages[0])
        while tube and ages[species.parent[tube]] < gene_ages[node]:
            tube = species.parent[tube]
        points = [place(gene_ages[node], tube)]
        while tube and (age := ages[species.parent[tube]]) < end:
            turns = place(age, tube), place(age, tube := species.parent[tube])
            aside = lane[node] * _TURN / width * np.sign(turns[1][1] - turns[0][1])
            points += [(max(x + aside, place(end, tube)[0]), y) for x, y in turns]
        xs, ys = np.array([*points, place(end, tube), place(end, tube)]).T
        ys += np.append([lane[node]] * (len(ys) - 1), lane[max(parent, 0)])
        sheet.line(xs, ys, sheet.colors.accent, 2)
        if node and node == parent + 1:
            sheet.line(xs[-1:], ys[-1:], sheet.colors.accent, marker="o", ms=6)
