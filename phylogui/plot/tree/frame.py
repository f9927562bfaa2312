"""One view of a rectangular tree: where its nodes are in pixels, and which branches there are to draw."""

from functools import cached_property

import numpy as np

from phylogui.data.tree import Tree
from phylogui.plot.tree.layout import Layout
from phylogui.plot.tree.viewport import Viewport

MARGIN = 14.0
TALLEST_ROW = 36.0  # a small tree is not stretched further, unless the user zooms in
_STUB = 8.0
_REACH = 7.0  # how near a click must be to a branch


class Frame:
    """`breadth` is the width that the branches take when the view is not zoomed."""

    def __init__(self, tree: Tree, layout: Layout, view: Viewport, left: float, breadth: float) -> None:
        self.tree, self.layout, self.view = tree, layout, view
        self.row_height = row_height(len(tree.tips), view)
        self.breadth = max(breadth, 1) + view.spare_width
        self._left, self._top = left - view.left, MARGIN - view.top

    def x(self, places: np.ndarray) -> np.ndarray:
        return self._left + places * self.breadth

    def y(self, rows: np.ndarray) -> np.ndarray:
        return self._top + rows * self.row_height

    def points(self, nodes: np.ndarray) -> np.ndarray:
        return np.column_stack([self.x(self.layout.x[nodes]), self.y(self.layout.y[nodes])])

    def moved_to(self, other: "Frame", x: float, y: float) -> tuple[float, float]:
        """Where the point of the tree that is at (x, y) here lies in another frame."""
        across, down = other.breadth / self.breadth, other.row_height / self.row_height
        return other._left + (x - self._left) * across, other._top + (y - self._top) * down

    def row_at(self, y: float) -> int:
        return int((y - self._top) // self.row_height)

    @cached_property
    def rows(self) -> range:
        return range(max(self.row_at(0), 0), min(self.row_at(self.view.height) + 1, len(self.tree.tips)))

    @cached_property
    def nodes(self) -> np.ndarray:
        """The nodes whose branch may be in view. A clade that is under a pixel tall is one branch, with no inside."""
        tree, rows = self.tree, self.rows
        first, stop = tree.tip_range
        opened = (stop > rows.start) & (first < rows.stop) & (tree.clade_size * self.row_height >= 1.5)
        return np.append(0, 1 + np.flatnonzero(opened[tree.parent[1:]]))

    @cached_property
    def branches(self) -> np.ndarray:
        """For each of `nodes`, the ends of its level line and of the upright one that joins it to its parent."""
        tree, layout, nodes = self.tree, self.layout, self.nodes
        merged = tree.clade_size[nodes] * self.row_height < 1.5
        start, stop = self.x(layout.start[nodes]), self.x(np.where(merged, layout.reach[nodes], layout.x[nodes]))
        y, parent_y = self.y(layout.y[nodes]), self.y(layout.y[np.maximum(tree.parent[nodes], 0)])
        start[0] -= _STUB if tree.rooted and start[0] == stop[0] else 0
        ends = np.stack([start, y, stop, y, start, np.minimum(y, parent_y), start, np.maximum(y, parent_y)], axis=1)
        return ends.reshape(-1, 2, 4).clip(-MARGIN, np.tile([self.view.width, self.view.height], 2) + MARGIN)

    def lines(self, chosen: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The lines of some of `nodes`, without those that are out of view or on the same pixels as another."""
        ends = self.branches[chosen].reshape(-1, 4)
        ends = ends[(ends[:, 3] > -MARGIN) & (ends[:, 1] < self.view.height + MARGIN)]
        if self.row_height >= 1:
            return ends
        keys = (ends + MARGIN).astype(np.uint16).view(np.uint64)
        return ends[np.unique(keys, return_index=True)[1]]

    def branch_at(self, x: float, y: float) -> int | None:
        """The node whose branch is nearest, if any is near. An upright line belongs to the node that it forks from."""
        left, top, right, bottom = np.moveaxis(self.branches, 2, 0)
        distance = np.hypot(x - np.clip(x, left, right), y - np.clip(y, top, bottom))
        distance[:, 1] += 0.5  # at a corner, the level line wins
        place, upright = np.unravel_index(distance.argmin(), distance.shape)
        if distance[place, upright] > _REACH:
            return None
        return max(int(self.tree.parent[self.nodes[place]]), 0) if upright else int(self.nodes[place])


def row_height(tip_count: int, view: Viewport) -> float:
    return min(max(view.height * view.zoom_y - 2 * MARGIN, 1) / tip_count, TALLEST_ROW * view.zoom_y)


def zoom_for(pixels_per_row: float, tip_count: int, view: Viewport) -> float:
    return max((pixels_per_row * tip_count + 2 * MARGIN) / view.height, pixels_per_row / TALLEST_ROW)
