"""The heat map of a distance matrix."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from phylogui.data.matrix import DistanceMatrix
from phylogui.gui.selection import Selection
from phylogui.gui.widgets.figure import FigurePane
from phylogui.methods.distance.triangle import between
from phylogui.plot.distances import draw_heat_map, drawn_places, names_fit

_HINT = "Click a cell to select its pair, or drag along the diagonal."


class HeatMap(FigurePane):
    def __init__(self, matrix: DistanceMatrix, unit: str, selection: Selection, meaning: str = "") -> None:
        super().__init__(lambda figure: None, "Heat map", meaning or _HINT)
        self._matrix, self._unit, self._selection, self._hint = matrix, unit, selection, meaning or _HINT
        self._order = np.arange(0)
        self._clickable = self._named = True
        self._pressed: tuple[int, int] | None = None
        self.caption.setFixedHeight(2 * self.fontMetrics().lineSpacing())  # or pointing would resize the map
        self.canvas.mpl_connect("motion_notify_event", self._describe)
        self.canvas.mpl_connect("button_press_event", self._press)
        self.canvas.mpl_connect("button_release_event", self._release)
        self.canvas.mpl_connect("resize_event", self._resized)

    def show_taxa(self, order: np.ndarray, clickable: bool) -> None:
        """A map of the selected taxa alone is not `clickable`, since each click would shrink it."""
        self._order, self._clickable = order, clickable
        self.redraw(self._draw_map)

    def _draw_map(self, figure: Figure) -> None:
        self._named = names_fit(figure, len(self._order))
        draw_heat_map(figure, self._matrix, self._order, self._unit, self._selection.taxa if self._clickable else ())

    def _resized(self, event: Any) -> None:
        if len(self._order) and self._named != names_fit(self.figure, len(self._order)):
            self.redraw()

    def _cell(self, event: Any) -> tuple[int, int] | None:
        """The two places in the order whose distance is drawn under the pointer."""
        if not self.figure.axes or event.inaxes is not self.figure.axes[0]:
            return None
        drawn = drawn_places(len(self._order))
        cell = (np.array([event.xdata, event.ydata]) + 0.5) * len(drawn) / len(self._order)
        column, row = drawn[cell.astype(int).clip(0, len(drawn) - 1)].tolist()
        return row, column

    def _describe(self, event: Any) -> None:
        if cell := self._cell(event):
            one, other = self._order[list(cell)]
            names = self._matrix.names
            self.caption.setText(f"{between(self._matrix.values, one, other):.6g}: {names[one]} and {names[other]}")
        else:
            self.caption.setText(self._hint)

    def _press(self, event: Any) -> None:
        self._pressed = self._cell(event) if self._clickable and event.button == 1 else None

    def _release(self, event: Any) -> None:
        start, end, self._pressed = self._pressed, self._cell(event), None
        if start and end:
            spans = (self._order[min(ends) : max(ends) + 1] for ends in zip(start, end, strict=True))
            self._selection.set_taxa(self._matrix.names[taxon] for span in spans for taxon in span.tolist())
