"""The frame of an unrooted tree."""

import numpy as np

from phylogui.plot.tree.frame import LINE, MARGIN, NAME_GAP, Frame, Needs, Segments
from phylogui.plot.tree.layout import Layout
from phylogui.plot.tree.scene import Shapes
from phylogui.plot.tree.viewport import Viewport

_MOST_MEASURED = 500  # names that the fit is worked out from, besides those at the edges
_COMPASS = np.exp(2j * np.pi * np.arange(48) / 48)


class Unrooted(Frame):
    def __init__(self, layout: Layout, view: Viewport, needs: Needs) -> None:
        super().__init__(layout, view, needs)
        sheet = np.array([view.width * view.zoom_x, view.height * view.zoom_y])
        self.name_size = needs.name_size(2 * sheet.min() / layout.rows)
        self.name_room = 0.3 * sheet.min()
        self.breadth, corner = self._fitted(sheet)
        self.row_height = 2.5 * self.breadth / layout.rows  # as if the tips stood evenly around the tree
        self.origin, self.scale = corner - (view.left, view.top), np.full(2, self.breadth)

    def _fitted(self, sheet: np.ndarray) -> tuple[float, np.ndarray]:
        """The largest scale at which the names end inside the sheet, and the place that centres the whole."""
        places, directions, widths = self._outposts()
        lengths = np.minimum(widths * self.name_size, self.name_room) + NAME_GAP
        reaches = directions * lengths
        spare = MARGIN + self.name_size * LINE * 0.5 + 0.03 * sheet.min() * self.view.is_page
        spare += self.needs.text_size * 2.5 * self.emphasis * bool(self.needs.clade_names)
        low, high = np.minimum(reaches, 0), np.maximum(reaches, 0)
        scale = float(sheet.max())
        for _ in range(6):  # the same names are outermost at nearly the same scale, so this settles at once
            first, last = (places * scale + low).argmin(axis=1), (places * scale + high).argmax(axis=1)
            free = sheet - 2 * spare - (high[[0, 1], last] - low[[0, 1], first])
            scale = max(float((free / np.maximum(places[[0, 1], last] - places[[0, 1], first], 1e-3)).min()), 1)
            scale = min(scale, float(sheet.max()))
        return scale, (sheet - (places * scale + low).min(axis=1) - (places * scale + high).max(axis=1)) / 2

    def _outposts(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The places, directions and widths of the names that can decide the fit."""
        layout, needs = self.layout, self.needs
        if () not in needs.fitted:
            tips = layout.far[layout.leaves]
            edges = [pick(side[tips]) for side in (layout.x, layout.y) for pick in (np.argmin, np.argmax)]
            some = np.append(np.arange(0, len(tips), 1 + len(tips) // _MOST_MEASURED), edges)
            corners = [pick(side) for side in (layout.x, layout.y) for pick in (np.argmin, np.argmax)]
            nodes, angles = np.append(tips[some], corners), np.append(layout.angle[layout.leaves[some]], [0] * 4)
            places, directions = (
                np.array([layout.x[nodes], layout.y[nodes]]),
                np.array([np.cos(angles), np.sin(angles)]),
            )
            needs.fitted[()] = places, directions, np.append(needs.name_widths[some], [0] * 4)
        return needs.fitted[()]

    @property
    def _down(self) -> float:
        return self.breadth

    def points(self, nodes: np.ndarray) -> np.ndarray:
        return self.origin + np.column_stack([self.layout.x[nodes], self.layout.y[nodes]]) * self.breadth

    def angles(self, nodes: np.ndarray) -> np.ndarray:
        return self.layout.angle[nodes]

    def triangle(self, node: int, color: str, outline: str) -> Shapes:
        """The clade's outline."""
        members = np.arange(node, self.tree.end[node], 1 + self.tree.clade_size[node] // 2000)
        points = self.points(np.append(members, self.layout.far[node])) @ [1, 1j]
        outermost = points[(points[:, None] * _COMPASS.conj()).real.argmax(axis=0)] + _COMPASS
        return Shapes(np.column_stack([outermost.real, outermost.imag]), np.array([len(_COMPASS)]), color, outline)

    def _sees(self, low: np.ndarray, high: np.ndarray) -> np.ndarray:
        left, top = (-MARGIN - self.origin) / self.breadth
        right, bottom = (np.array([self.view.width, self.view.height]) + MARGIN - self.origin) / self.breadth
        return (low[0] < right) & (high[0] > left) & (low[1] < bottom) & (high[1] > top)

    def _segments(self) -> Segments:
        return self._straight_segments()
