"""Charts of distances: the heat map, saturation, and the fit of a tree."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from phylogui.data.matrix import DistanceMatrix
from phylogui.data.tree import Tree
from phylogui.methods.distance.triangle import between
from phylogui.plot.colors import VERMILION
from phylogui.plot.tree.fonts import elided, font, printable
from phylogui.plot.tree.style import Decoration

if TYPE_CHECKING:
    from phylogui.analysis.distance_checks import Saturation, TreeFit

_MOST_CELLS = 1000  # along one side; a screen shows no more
_BAND_ROWS = 12  # few enough for their indices to stay in the cache
_NAME_SIZE = 8
_MOST_VECTOR_POINTS = 3000


def names_fit(figure: Figure, taxa: int) -> bool:
    return bool(taxa * 1.15 * _NAME_SIZE <= 0.6 * 72 * min(figure.get_size_inches()))


def drawn_places(taxa: int) -> np.ndarray:
    return np.linspace(0, taxa - 1, min(taxa, _MOST_CELLS)).round().astype(int)


def draw_heat_map(
    figure: Figure, matrix: DistanceMatrix, order: np.ndarray, unit: str, selected: Collection[str] = ()
) -> None:
    """Cell (x, y) is for the taxa `order[x]` and `order[y]`. Bars along two edges mark the `selected` ones."""
    axes, count = figure.add_subplot(), len(order)
    drawn = order[drawn_places(count)]
    bands = np.array_split(drawn, len(drawn) // _BAND_ROWS + 1)
    cells = np.concatenate([between(matrix.values, band[:, None], drawn) for band in bands], dtype=np.float32)
    top = cells.max() if count <= 100 else np.quantile(cells[::3, ::3], 0.999)  # or one outlier would flatten the rest
    edges = -0.5, count - 0.5, count - 0.5, -0.5
    image = axes.imshow(cells, "viridis_r", vmin=0, vmax=float(top or 1), extent=edges)
    image.set(interpolation="nearest", interpolation_stage="data")  # colours the pixels, not the million cells
    bar, beyond = axes.inset_axes((1.03, 0, 0.03, 1)), "max" if top < cells.max() else "neither"
    scale = figure.colorbar(image, cax=bar, label=unit.capitalize() or "Distance", extend=beyond)
    figure.set_layout_engine("constrained", w_pad=0.1)  # room for the marks
    scale.outline.set_visible(False)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, pad=8)
    names = [matrix.names[taxon] for taxon in order.tolist()]
    if names_fit(figure, count):
        room = 0.25 * 72 * min(figure.get_size_inches())
        labels = [elided(printable(name), _NAME_SIZE, room) for name in names]
        axes.set_yticks(range(count), labels, fontproperties=font(_NAME_SIZE), parse_math=False)
        axes.set_xticks(range(count), labels, fontproperties=font(_NAME_SIZE), parse_math=False, rotation=90)
    else:
        axes.set(xticks=[], yticks=[])
        sampled = f", of which {len(drawn):,} are drawn" * (len(drawn) < count)
        axes.set_xlabel(f"{count:,} taxa{sampled}", labelpad=10)
    _mark(axes, np.array([name in selected for name in names]))


def _mark(axes: Axes, chosen: np.ndarray) -> None:
    runs = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).reshape(-1, 2) - 0.5
    beside = np.full_like(runs, -0.012)
    for ends, transform in ((beside, runs), axes.get_yaxis_transform()), ((runs, beside), axes.get_xaxis_transform()):
        bars = LineCollection(list(np.stack(ends, axis=-1)), colors=VERMILION, linewidths=3, capstyle="projecting")
        bars.set(transform=transform, clip_on=False, in_layout=False)
        axes.add_collection(bars, autolim=False)


def length_colors(tree: Tree) -> Decoration:
    return Decoration(branch_values=tree.length, value_label="Length")


def _scatter(axes: Axes, x: np.ndarray, y: np.ndarray, marker: str = "o", label: str = "") -> None:
    many = len(x) > _MOST_VECTOR_POINTS
    size, opacity = (2, 0.35) if many else (4, 0.75)
    axes.plot(x, y, marker, markersize=size, alpha=opacity, markeredgewidth=0, rasterized=many, label=label)


def _diagonal(axes: Axes, label: str) -> None:
    axes.axline((0, 0), slope=1, color=rcParams["text.color"], linestyle="--", linewidth=0.8, label=label)
    axes.set_xlim(left=0)
    axes.set_ylim(bottom=0)


def draw_saturation(figure: Figure, saturation: "Saturation") -> None:
    axes = figure.add_subplot()
    for (kind, observed), marker in zip(saturation.observed.items(), "o^", strict=False):
        _scatter(axes, saturation.corrected, observed, marker, kind)
    if len(saturation.observed) == 1:
        _diagonal(axes, "If no change were hidden")
    if missing := np.count_nonzero(np.isnan(saturation.corrected)):
        axes.set_title(f"Pairs too different to have a distance, and not shown: {missing:,}")
    axes.set(xlabel=saturation.label, ylabel="Observed differences per site")
    for handle in figure.legend(loc="outside upper center", ncols=3, columnspacing=1, handletextpad=0.3).legend_handles:
        handle.set(alpha=1, markersize=6)  # type: ignore[union-attr]


def draw_fits(figure: Figure, fits: Mapping[str, "TreeFit"]) -> None:
    """A panel for each tree, by its name."""
    panels = figure.subplots(1, len(fits), sharex=True, sharey=True, squeeze=False)[0]
    for axes, (name, fit) in zip(panels, fits.items(), strict=True):
        _scatter(axes, fit.observed, fit.on_tree)
        axes.set_xlabel("Observed distance")
        axes.set_title(f"{name}: R² = {fit.explained:.3f}")
    for axes in panels:
        _diagonal(axes, "")
    panels[0].set_ylabel("Distance along the tree")
