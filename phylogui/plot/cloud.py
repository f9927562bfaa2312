"""Many trees drawn over each other: sharp where they agree, and hazy where they do not."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from phylogui.data.tree import Tree
from phylogui.data.tree_edits import rooted_near

_LONGEST_NAME = 22
_POINTS_PER_NAME = 8


class Cloud(NamedTuple):
    """Each of `lines` is one tree, as points of (height, row) with NaN between its branches."""

    names: tuple[str, ...]
    lines: list[np.ndarray]
    is_timed: bool


def cloud_of(trees: Sequence[Tree], guide: Tree) -> Cloud:
    """The tips are in the order of the `guide`, and unrooted trees get the root that is most like its root."""
    row_of = {name: row for row, name in enumerate(guide.tip_names)}
    outermost = guide.children(0)[guide.clade_size[guide.children(0)].argmin()]
    side = set(guide.clade_names(outermost))
    lines = [_lines(tree if tree.rooted else rooted_near(tree, side), row_of) for tree in trees]
    return Cloud(guide.tip_names, lines, trees[0].rooted)


def _lines(tree: Tree, row_of: dict[str, int]) -> np.ndarray:
    """A node's height is its mean distance to its tips, and its row the mean of theirs."""
    tips = np.column_stack([tree.depth[tree.tips], [row_of[name] for name in tree.tip_names]])
    points = tree.sum_over_clades(tips) / tree.clade_size[:, None]
    points[:, 0] -= tree.depth
    return np.stack([points[1:], points[tree.parent[1:]], np.full_like(points[1:], np.nan)], axis=1).reshape(-1, 2)


def draw_cloud(figure: Figure, cloud: Cloud, unit: str) -> None:
    axes, strength = figure.add_subplot(), float(np.clip(10 / len(cloud.lines), 0.06, 0.5))
    width = float(np.clip(40 / len(cloud.names), 0.25, 0.9))
    axes.add_collection(LineCollection(cloud.lines, colors="C0", linewidths=width, alpha=strength), autolim=False)
    heights = [np.nanmax(line[:, 0]) for line in cloud.lines]
    axes.set(xlim=(1.03 * np.quantile(heights, 0.98), 0), ylim=(len(cloud.names) - 0.5, -0.5))
    axes.set_xlabel(f"{'Age' if cloud.is_timed else 'Mean distance to the tips'} ({unit})")
    step = int(len(cloud.names) * _POINTS_PER_NAME / max(72 * figure.get_figheight() - 45, 20)) + 1
    names = [name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…" for name in cloud.names[::step]]
    axes.set_yticks(range(0, len(cloud.names), step), names, size="small")
    if step > 1:
        axes.set_title(f"1 name in {step:,}", loc="left", size="small")
    axes.tick_params(axis="y", length=0, labelleft=False, labelright=True)
    axes.locator_params(axis="x", nbins=5)
    axes.spines.left.set_visible(False)
