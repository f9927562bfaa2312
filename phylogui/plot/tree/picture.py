"""A tree with its style and decoration, ready to be drawn through any viewport."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from phylogui.data.support import support_kind, support_text
from phylogui.data.tree import Tree
from phylogui.plot.colors import Colors, ramp
from phylogui.plot.tree.fonts import text_width, text_widths
from phylogui.plot.tree.frame import MARGIN, Frame, row_height, zoom_for
from phylogui.plot.tree.key import RAMP_STEPS, Key, value_limits
from phylogui.plot.tree.labels import NAME_GAP, Values, name_size, name_step, tip_labels
from phylogui.plot.tree.layout import lay_out
from phylogui.plot.tree.render import save_scene
from phylogui.plot.tree.scene import Boxes, Dots, Lines, Mark, Scene
from phylogui.plot.tree.style import Decoration, TreeStyle
from phylogui.plot.tree.viewport import Viewport

_MOST_OPENED_WITH_NAMES = 150
_LEAST_SHARE = 0.4  # of the width that the branches keep, however long the names are
# Pages to try until every value has room: the breadth of the branches, and the height of a row in font sizes.
_PAGES = (480, 1.6), (640, 2.0), (1000, 2.6)


class TreePicture:
    """Work that is the same for every frame is done once. A viewport covers the tree alone, and the key goes below."""

    def __init__(self, tree: Tree, style: TreeStyle, decoration: Decoration | None = None) -> None:
        self.tree, self.style, self.decoration = tree, style, decoration or Decoration()
        self.layout = lay_out(tree, style.cladogram)
        self._values = Values(tree, style, self.decoration)
        self._after_names = {node: f"  {text}" for node, text in self.decoration.node_text.items() if text}
        self._name_widths = text_widths([tree.labels[tip] + self._after_names.get(tip, "") for tip in tree.tips])
        self._breadths: dict[tuple[float, float, bool], float] = {}

    def key(self, width: float) -> Key:
        return Key(self.tree, self.style, self.decoration, self._values.kinds, width)

    def clades_within(self, names: Collection[str]) -> np.ndarray:
        """For each node, whether all its tips are among these."""
        chosen = np.fromiter((name in names for name in self.tree.tip_names), int, len(self.tree.tips))
        return self.tree.sum_over_clades(chosen) == self.tree.clade_size

    @cached_property
    def _left(self) -> float:
        """Values on the short branches next to the root need room on its left."""
        near_root = self.tree.children(0).tolist() if self.style.show_support else []
        widths = [text_width(self._values.support(node), self._values.size) for node in near_root[:8]]
        return MARGIN + max(widths, default=0)

    def frame(self, view: Viewport) -> Frame:
        rows = row_height(len(self.tree.tips), view)
        case = view.width, name_size(self.style, rows), name_step(self.style, rows) > 1
        if case not in self._breadths:
            self._breadths[case] = self._breadth(*case)
        return Frame(self.tree, self.layout, view, self._left, self._breadths[case])

    def opening(self, view: Viewport) -> Viewport:
        """The whole tree, unless that would hide names which a few screens can hold."""
        tips = len(self.tree.tips)
        if tips > _MOST_OPENED_WITH_NAMES or name_step(self.style, row_height(tips, view)) == 1:
            return view
        return replace(view, zoom_y=zoom_for(self.style.font_size, tips, view))

    def zoomed(self, view: Viewport, zoom_x: float, zoom_y: float, x: float, y: float) -> Viewport:
        """The point of the tree that is at (x, y) stays there."""
        zoomed = replace(view, zoom_x=max(zoom_x, 1), zoom_y=max(zoom_y, 1))
        new_x, new_y = self.frame(view).moved_to(self.frame(zoomed), x, y)
        return zoomed.scrolled_to(view.left + new_x - x, view.top + new_y - y)

    def _breadth(self, width: float, size: float, thinned: bool) -> float:
        """The most that the branches can take while every name still ends inside the picture."""
        room = width - self._left - NAME_GAP - MARGIN / 2
        places = 1.0 if thinned else np.maximum(self.layout.x[self.tree.tips], 1e-9)
        return max(float(((room - self._name_widths * size) / places).min()), _LEAST_SHARE * room)

    def scene(self, view: Viewport, selected: np.ndarray | None = None, hints: bool = True) -> Scene:
        """`selected` comes from `clades_within`. `hints` say when zooming in would show more."""
        frame, key = self.frame(view), self.key(view.width)
        selected = np.zeros(self.tree.node_count, bool) if selected is None else selected
        names = tip_labels(frame, self.style, selected, self._after_names)
        values, unplaced = self._values.marks(frame, names)
        step = name_step(self.style, frame.row_height)
        hint = f"1 name in {step:,}: zoom in" if step > 1 else "Zoom in for all values" if unplaced else ""
        marks = [*self._bands(frame, selected), *self._branches(frame, selected), *self._dots(frame), *names, *values]
        marks += key.marks(view.height, self.layout.span / frame.breadth, hint if hints else "")
        return Scene(view.width, view.height + key.height, self.style.colors.paper, marks, unplaced)

    def _bands(self, frame: Frame, selected: np.ndarray) -> Iterator[Mark]:
        """A tint behind each run of selected rows, which is stronger and at least three pixels tall if they are low."""
        rows, colors = frame.rows, self.style.colors
        edges = np.flatnonzero(np.diff(selected[self.tree.tips[rows.start : rows.stop]], prepend=0, append=0))
        top, bottom = frame.y(edges + rows.start).reshape(-1, 2).T
        corners = np.column_stack([0 * top, top, 0 * top + frame.view.width, np.maximum(bottom, top + 3)])
        yield Boxes(corners, colors.faded(colors.accent, 0.13 if frame.row_height > 4 else 0.3))

    def _branches(self, frame: Frame, selected: np.ndarray) -> Iterator[Mark]:
        colors, width = self.style.colors, self.style.line_width if frame.row_height > 4 else 1.0
        steps, chosen = self._ramp_steps[frame.nodes], selected[frame.nodes]
        ink = colors.ink if frame.row_height > 2 else colors.muted  # lines that touch would make a black mass
        yield Lines(frame.lines((steps < 0) & ~chosen), ink, width)
        yield Lines(frame.lines((steps < 0) & chosen), colors.accent, width * 1.4)
        for step in np.unique(steps[steps >= 0]).tolist():
            yield Lines(frame.lines(steps == step), ramp(step / (RAMP_STEPS - 1)), width * 1.4)

    @cached_property
    def _ramp_steps(self) -> np.ndarray:
        """Each branch's place on the colour ramp, or −1."""
        limits, values = value_limits(self.decoration), self.decoration.branch_values
        if limits is None or values is None:
            return np.full(self.tree.node_count, -1)
        shares = (values - limits[0]) / (limits[1] - limits[0] or 1)
        return np.where(np.isfinite(shares), np.round(shares * (RAMP_STEPS - 1)), -1).astype(int)

    def _dots(self, frame: Frame) -> Iterator[Mark]:
        color_of = self.decoration.node_colors
        by_color: dict[str, list[int]] = {}
        for node in color_of.keys() & frame.nodes.tolist() if color_of else ():
            by_color.setdefault(color_of[node], []).append(node)
        for color, nodes in sorted(by_color.items()):
            yield Dots(frame.points(np.array(nodes)), color, min(4.0, max(frame.row_height / 2, 1.5)))

    def node_at(self, view: Viewport, x: float, y: float) -> int | None:
        """The node whose branch or name is at this point."""
        if y > view.height:
            return None
        frame = self.frame(view)
        if (row := frame.row_at(y)) in frame.rows:
            start = frame.points(self.tree.tips[row : row + 1])[0, 0] + NAME_GAP
            width = self._name_widths[row] * name_size(self.style, frame.row_height)
            if name_step(self.style, frame.row_height) == 1 and start <= x <= start + width + NAME_GAP:
                return int(self.tree.tips[row])
        return frame.branch_at(x, y)

    def describe(self, node: int) -> str:
        tree = self.tree
        lines = [tree.labels[node], "" if tree.is_tip[node] else f"{tree.clade_size[node]:,} taxa"]
        if np.isfinite(tree.length[node]):
            lines.append(f"Length {tree.length[node]:.6g} {self.style.length_unit}")
        for kind, decimals in self._values.kinds.items():
            if np.isfinite(value := tree.support[kind][node]):
                lines.append(f"{support_kind(kind).label} {support_text(value, decimals)}")
        if self._ramp_steps[node] >= 0 and self.decoration.branch_values is not None:
            lines.append(f"{self.decoration.value_label} {self.decoration.branch_values[node]:.4g}")
        lines += self.decoration.node_text.get(node, ""), self.decoration.branch_text.get(node, "")
        return "\n".join(filter(None, lines))

    def page(self) -> Scene:
        """The whole tree, on a page that is large enough for every name."""
        size = self.style.font_size
        margins = self._left + NAME_GAP + self._name_widths.max() * size + MARGIN
        for breadth, row in _PAGES:
            scene = self.scene(Viewport(breadth + margins, len(self.tree.tips) * size * row + 2 * MARGIN), hints=False)
            if not scene.unplaced:
                break
        return scene


def export_tree(tree: Tree, style: TreeStyle, decoration: Decoration | None, path: Path) -> list[str]:
    """Write a figure of the whole tree, dark on white. Returns remarks for the user."""
    scene = TreePicture(tree, replace(style, colors=Colors()), decoration).page()
    save_scene(scene, path)
    remark = f"{scene.unplaced:,} of the values on branches had no room in the figure. A cladogram has room for more."
    return [remark] if scene.unplaced else []
