"""Where the nodes of a tree lie, whatever the size of the picture."""

from collections.abc import Collection
from functools import cached_property
from math import ceil, log2
from typing import NamedTuple

import numpy as np

from phylogui.data.tree import Tree
from phylogui.plot.tree.daylight import spread_out

_MERGED_PIXELS = 2.0
_FOLDED_SHARE = 1 / 30  # of all rows that a collapsed clade takes, which leaves room for its name on a screen
_LEVELS_KEPT = 24
_CROWD, _SLOTS = 6, 262_139  # lines for each pixel down the tree, past which some must be repeats; a prime


class Level(NamedTuple):
    """The nodes worth drawing at one magnification. `ends` are where their lines stop: a clade too thin to see
    inside is one line to its farthest tip. `low` and `high` bound each line in x and y, with a column for each."""

    nodes: np.ndarray
    ends: np.ndarray
    low: np.ndarray
    high: np.ndarray


class Layout:
    """In rows, `x` runs from 0 to 1 at the deepest tip, and `y` counts rows: a tip lies in the middle of its own.
    Unrooted, they lie in a unit square, and `angle` is the direction of each branch.

    `span` is the branch length that a unit of x stands for, and is 0 in a cladogram. `edges` bound the tips' rows, and
    `top` and `bottom` those of each clade. The `folded` clades are collapsed, and with the tips outside them they are
    the `leaves`. `far` is each clade's deepest tip. `lead` is a length to leave free before the root.
    """

    def __init__(self, tree: Tree, shape: str, to_scale: bool, folded: Collection[int] = (), lead: float = 0) -> None:
        self.tree, self.shape = tree, shape
        self.parent = np.maximum(tree.parent, 0)
        self._fold(folded)
        self._levels: dict[tuple[int, int], Level] = {}
        lengths = np.where(np.isfinite(tree.length) & (tree.length > 0), tree.length, 0)
        to_scale = to_scale and bool(lengths[shape == "unrooted" :].any())
        if shape == "unrooted":
            steps = np.where((tree.parent == 0) & (tree.child_count[0] == 2), 0.5, 1)  # a root halves its branch
            span = self._place_unrooted(lengths if to_scale else steps)
        else:
            span = self._place_in_rows(tree.sum_from_root(lengths) if to_scale else None, lengths[0], lead)
        self.span = span if to_scale else 0.0

    def _fold(self, folded: Collection[int]) -> None:
        tree = self.tree
        first, stop = tree.tip_range
        self.hidden = np.zeros(tree.node_count, bool)
        for node in folded:
            self.hidden[node + 1 : tree.end[node]] = True
        self.folded = np.array([node for node in sorted(folded) if not (self.hidden[node] or tree.is_tip[node])], int)
        self.is_leaf = tree.is_tip & ~self.hidden
        self.is_leaf[self.folded] = True
        self.leaves = np.flatnonzero(self.is_leaf)
        heights = np.ones(len(tree.tips))
        for node in self.folded:
            size = tree.clade_size[node]
            heights[first[node] : stop[node]] = min(max(len(self.leaves) * _FOLDED_SHARE, 2), size) / size
        self.edges = np.append(0, np.cumsum(heights))
        self.top, self.bottom, self.rows = self.edges[first], self.edges[stop], float(self.edges[-1])

    def _place_in_rows(self, depth: np.ndarray | None, stem: float, lead: float) -> float:
        self.extent = self.bottom - self.top
        x = self._steps() if depth is None else depth + max(stem, lead)
        if self.shape != "slanted":
            self.y = self._between_children(np.ones(len(x)))
        elif depth is None:
            self.y = (self.top + self.bottom) / 2
        else:
            self.y = self._between_children(1 / ((x - x[self.parent]) / (x.max() or 1) + 1e-3))
        span = float(x.max()) or 1.0
        self.x = x / span
        self.start = self.x[self.parent]
        self.start[0] -= 0 if depth is None else stem / span
        self.far = _greatest_in_clade(self.tree, self.x)
        return span

    def _between_children(self, pull: np.ndarray) -> np.ndarray:
        """Each inner node lies between its first child, which is the next node, and its last, as each pulls it.
        Slanted lines seldom cross if a node lies nearer to the child with the shorter branch."""
        tree = self.tree
        last_child = np.zeros(tree.node_count, int)
        np.maximum.at(last_child, tree.parent[1:], np.arange(1, tree.node_count))
        y, last = ((self.top + self.bottom) / 2).tolist(), last_child.tolist()
        share = (pull[last_child] / (pull[last_child] + np.roll(pull, -1))).tolist()
        for node in np.flatnonzero(~self.is_leaf & ~self.hidden)[::-1].tolist():
            y[node] = y[node + 1] + (y[last[node]] - y[node + 1]) * share[node]
        return np.array(y)

    def _steps(self) -> np.ndarray:
        """Every tip on the last level. Other nodes lie one before their earliest child or, to make slanted lines
        straight, as far back as their clade is tall."""
        tree = self.tree
        if self.shape == "slanted":
            return np.where(tree.is_tip, self.rows - 1, self.rows - np.maximum(self.extent, 1))
        steps = tree.sum_from_root(np.where(self.hidden & ~tree.is_tip, 0.0, 1.0))
        return steps.max() - (steps[_greatest_in_clade(tree, steps)] - steps)

    def _place_unrooted(self, lengths: np.ndarray) -> float:
        tree = self.tree
        unit = float(lengths[1:].max(initial=0)) or 1.0
        lengths = np.maximum(lengths / unit, 1e-5)  # so that every branch has a direction
        points, self.angle = spread_out(tree, lengths, (self.top + self.bottom) * np.pi / self.rows, self.hidden)
        points -= complex(points.real.min(), points.imag.min())
        size = float(max(points.real.max(), points.imag.max())) or 1.0
        self.x, self.y = points.real / size, points.imag / size
        depth = tree.sum_from_root(lengths) / size
        self.far = _greatest_in_clade(tree, depth)
        first, stop = tree.tip_range
        opening = np.abs(self.angle[tree.tips[stop - 1]] - self.angle[tree.tips[first]])
        widths = np.minimum(opening, 2) * (depth[self.far] - depth)
        self.extent = widths[_greatest_in_clade(tree, widths)]
        return size * unit

    @cached_property
    def leaf_x(self) -> np.ndarray:
        return self.x[self.far[self.leaves]]

    @cached_property
    def leaf_y(self) -> np.ndarray:
        return self.y[self.leaves]

    def level(self, across: float, down: float) -> Level:
        """For so many pixels to a unit of x and of y. One level serves for a step of √2 in magnification."""
        if self.shape != "unrooted" and down > _MERGED_PIXELS:  # such rows show everything
            across, down = 1, _MERGED_PIXELS
        steps = ceil(2 * log2(across)), ceil(2 * log2(down))
        if (level := self._levels.get(steps)) is None:
            if len(self._levels) >= _LEVELS_KEPT:
                self._levels.clear()
            level = self._levels[steps] = self._level(2 ** (steps[0] / 2), 2 ** (steps[1] / 2))
        return level

    def _level(self, across: float, down: float) -> Level:
        opened = self.extent * down >= _MERGED_PIXELS
        opened[0] = True
        nodes = np.flatnonzero(opened[self.parent] & ~self.hidden)
        ends = np.where(opened[nodes] | self.is_leaf[nodes], nodes, self.far[nodes])
        if len(nodes) > _CROWD * max(500, down * (self.rows if self.shape != "unrooted" else 1)):
            kept = self._on_distinct_pixels(nodes, ends, across, down)
            nodes, ends = nodes[kept], ends[kept]
        low, high = (bounds.take(nodes, axis=1) for bounds in self._bounds)
        return Level(nodes, ends, low, high)

    @cached_property
    def _bounds(self) -> tuple[np.ndarray, np.ndarray]:
        """Of each branch, and of the way on to the farthest tip where that may be drawn in its place."""
        on = self.far if self.shape == "unrooted" else np.arange(self.tree.node_count)
        corners = np.array(
            [(self.x[self.parent], self.y[self.parent]), (self.x, self.y), (self.x[self.far], self.y[on])]
        )
        corners[0, 0, 0] = 0  # the root's stem
        return corners.min(axis=0).astype(np.float32), corners.max(axis=0).astype(np.float32)

    def _on_distinct_pixels(self, nodes: np.ndarray, ends: np.ndarray, across: float, down: float) -> np.ndarray:
        """A ladder has many lines that start and end on the same pixels. A table of hashes leaves few to sort."""
        cells = (self.x * across).astype(np.int64) * 1_000_003 + (self.y * down).astype(np.int64)
        keys, places = cells[self.parent[nodes]] * 2_147_483_659 + cells[ends], np.arange(len(nodes))
        slots, table = keys % _SLOTS, np.zeros(_SLOTS, np.int32)
        table[slots] = places
        left = np.flatnonzero((table[slots] == places) | (keys[table[slots]] != keys))
        return np.union1d(0, left[np.unique(keys[left], return_index=True)[1]])


def lay_out(tree: Tree, cladogram: bool, shape: str = "rectangular") -> Layout:
    """A tree without lengths is always a cladogram. A negative length is drawn as 0."""
    return Layout(tree, shape, not cladogram)


def _greatest_in_clade(tree: Tree, values: np.ndarray) -> np.ndarray:
    """For each clade, the node that has the greatest value. Of equals, a tip is taken."""
    value, parent, best = values.tolist(), tree.parent.tolist(), list(range(tree.node_count))
    for node in range(tree.node_count - 1, 0, -1):
        if value[best[node]] >= value[best[parent[node]]]:
            best[parent[node]] = best[node]
    return np.array(best)
