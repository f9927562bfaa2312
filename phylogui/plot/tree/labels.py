"""The names at the tips, and the values on nodes and branches."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from phylogui.data.support import support_decimals, support_text
from phylogui.data.tree import Tree
from phylogui.plot.tree.fonts import elided, text_width
from phylogui.plot.tree.frame import Frame
from phylogui.plot.tree.placing import Box, Room
from phylogui.plot.tree.scene import Lines, Mark, Text
from phylogui.plot.tree.style import Decoration, TreeStyle

NAME_GAP = 7.0
LINE = 1.15  # the height of a line of text, as a share of its size
_SMALLEST_NAME = 9.0
_VALUE_SIZE = 0.82  # as a share of the size of names


def name_size(style: TreeStyle, row_height: float) -> float:
    return min(style.font_size, max(_SMALLEST_NAME, row_height // LINE))


def name_step(style: TreeStyle, row_height: float) -> int:
    """Only every so many names are shown when the rows are too low for all."""
    return ceil(name_size(style, row_height) * LINE / row_height - 1e-6)


def tip_labels(frame: Frame, style: TreeStyle, chosen: np.ndarray, text_after: dict[int, str]) -> list[Mark]:
    """A name that covers several rows stands clear of all their branches, and a faint line leads to it."""
    tree, view, colors = frame.tree, frame.view, style.colors
    size, step = name_size(style, frame.row_height), name_step(style, frame.row_height)
    marks: list[Mark] = []
    leaders = []
    for row in range(frame.rows.start - frame.rows.start % step + step // 2, frame.rows.stop, step):
        tip = int(tree.tips[row])
        x, y = frame.points(tree.tips[row : row + 1])[0].tolist()
        if not size / 2 <= y <= view.height - size / 2:
            continue
        clear = float(frame.x(frame.layout.x[tree.tips[max(row - step // 2, 0) : row + step // 2 + 1]].max()))
        if clear > x + NAME_GAP:
            leaders.append([x + 3, y, clear + 3, y])
        room = view.width * view.zoom_x - view.left - clear - NAME_GAP - 2
        name = elided(tree.labels[tip] + text_after.get(tip, ""), size, room)
        marks.append(Text(name, clear + NAME_GAP, y, size, colors.accent if chosen[tip] else colors.ink))
    return [Lines(np.reshape(leaders, (-1, 4)), colors.rule), *marks]


class Values:
    """The texts that belong to each node and its branch."""

    def __init__(self, tree: Tree, style: TreeStyle, decoration: Decoration) -> None:
        self._tree, self._style, self._decoration = tree, style, decoration
        self.kinds = {
            kind: support_decimals(kind, values) for kind, values in tree.support.items() if np.isfinite(values).any()
        }
        self.size = style.font_size * _VALUE_SIZE
        self.has_text = np.array([bool(label) for label in tree.labels]) & ~tree.is_tip
        self.has_text[[*decoration.branch_text, *decoration.node_text]] = True
        for values in tree.support.values() if style.show_support else ():
            self.has_text |= np.isfinite(values) & ~tree.is_tip
        if style.show_lengths:
            self.has_text |= np.isfinite(tree.length)

    def support(self, node: int) -> str:
        values = [(self._tree.support[kind][node], decimals) for kind, decimals in self.kinds.items()]
        known = not self._tree.is_tip[node] and any(np.isfinite(value) for value, _ in values)
        return "/".join(support_text(*value) for value in values) if known else ""

    def _texts(self, node: int) -> Iterator[tuple[str, str, str]]:
        """Each text, with the side that it prefers and its colour."""
        tree, style, decoration = self._tree, self._style, self._decoration
        if style.show_support:
            yield self.support(node), "above", style.colors.ink
        if not tree.is_tip[node]:
            yield decoration.node_text.get(node, tree.labels[node]), "after", style.colors.ink
        yield decoration.branch_text.get(node, ""), "below", style.colors.muted
        if style.show_lengths and np.isfinite(tree.length[node]):
            yield f"{tree.length[node]:.4g}", "below", style.colors.muted

    def marks(self, frame: Frame, drawn: list[Mark]) -> tuple[list[Mark], int]:
        """The values in view, those of large clades first, and how many more found no room."""
        nodes = frame.nodes[self.has_text[frame.nodes]]
        x, y = frame.points(nodes).T
        nodes = nodes[(x >= 0) & (x <= frame.view.width) & (y >= 0) & (y <= frame.view.height)]
        nodes = nodes[np.argsort(-self._tree.clade_size[nodes], kind="stable")]
        crowded = frame.row_height < self.size
        hopeful = nodes[self._tree.clade_size[nodes] * frame.row_height >= 2 * self.size] if crowded else nodes
        hopeful = hopeful[: int(frame.view.height / 4)]
        room = Room(frame.view.width, frame.view.height, _obstacles(frame, drawn) if len(hopeful) else np.empty((0, 4)))
        marks: list[Mark] = []
        unplaced = len(nodes) - len(hopeful)
        for node, (x, y) in zip(hopeful.tolist(), frame.points(hopeful).tolist(), strict=True):
            for text, side, color in self._texts(node):
                if text:
                    placed = self._place(room, Text(text, x, y, self.size, color), side, not crowded)
                    marks += placed
                    unplaced += not placed
        return marks, unplaced

    def _place(self, room: Room, at_node: Text, side: str, may_stray: bool) -> list[Mark]:
        text, x, y, size, _ = at_node
        width, height = text_width(text, size), size * 0.92
        corners = {"above": (x - width - 3, y - height - 2), "below": (x - width - 3, y + 2)}
        corners["after"] = x + 5, y - height / 2
        near = [corners.pop(side), *corners.values()]
        if box := room.take_first(_boxes(near, width, height)):
            return [at_node._replace(x=box[0], y=box[1] + height / 2)]
        far = [(x - width - back, y + down - height / 2) for back, down in _DETOURS] if may_stray else []
        if box := room.take_first(_boxes(far, width, height)):
            leader = Lines(np.array([[box[2] + 1, box[1] + height / 2, x, y]]), self._style.colors.muted, 0.5)
            return [leader, at_node._replace(x=box[0], y=box[1] + height / 2)]
        return []


_DETOURS = sorted(
    ((back, sign * down) for back in (9, 16, 26, 40, 60) for down in (8, 14, 22) for sign in (-1, 1)),
    key=lambda detour: np.hypot(*detour),
)


def _boxes(corners: list[tuple[float, float]], width: float, height: float) -> list[Box]:
    return [(left, top, left + width + 1, top + height) for left, top in corners]


def _obstacles(frame: Frame, drawn: list[Mark]) -> np.ndarray:
    texts = [mark for mark in drawn if isinstance(mark, Text)]
    boxes = [(x - 2, y - size / 2, x + text_width(text, size) + 2, y + size / 2) for text, x, y, size, _ in texts]
    return np.concatenate([frame.lines() + np.array([-1, -1, 1, 1]), np.reshape(boxes, (-1, 4))])
