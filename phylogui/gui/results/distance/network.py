"""A spanning network as a picture, which zooms and is linked to the selection, and as a table."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from phylogui.analysis.distance_network import link_table
from phylogui.gui.results.context import ResultContext
from phylogui.gui.selection import Selection
from phylogui.gui.widgets.deferred import Deferred
from phylogui.gui.widgets.figure import FigurePane
from phylogui.gui.widgets.table import Table
from phylogui.gui.widgets.text import button
from phylogui.plot.network import Drawing, draw_network, network_drawing
from phylogui.runtime.errors import listed

_HINT = "Larger nodes hold identical taxa. Links are not to scale. Scroll to zoom, and drag to move."
_REACH = 10  # pixels
_ZOOM_STEP = 1.4


def network_page(context: ResultContext) -> QWidget:
    values = context.result.values
    return Deferred(
        lambda progress: network_drawing(values, progress),
        lambda drawing: NetworkView(drawing, context.selection),
        "Laying out the network…",
    )


class NetworkView(FigurePane):
    def __init__(self, drawing: Drawing, selection: Selection) -> None:
        super().__init__(lambda figure: None, "Network", _HINT)
        self._drawing, self._selection = drawing, selection
        self._window: np.ndarray | None = None  # the corners of what is in view, once the user has moved it
        self._held: np.ndarray | None = None
        self._dragged = False
        self.caption.setFixedHeight(2 * self.fontMetrics().lineSpacing())  # or pointing would resize the picture
        self.footer.insertWidget(1, button("Fit", lambda: self._look_at(None)))
        self.canvas.mpl_connect("button_press_event", self._press)
        self.canvas.mpl_connect("motion_notify_event", self._move)
        self.canvas.mpl_connect("button_release_event", self._release)
        self.canvas.mpl_connect("scroll_event", self._zoom)
        selection.taxa_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            self.redraw(self._draw_network)

    def _draw_network(self, figure: Figure) -> None:
        draw_network(figure, self._drawing, self._selection.taxa, self._window)

    def _look_at(self, window: np.ndarray | None) -> None:
        self._window = window
        self._refresh()

    def _node_at(self, event: Any) -> int | None:
        gaps = np.hypot(*(self.figure.axes[0].transData.transform(self._drawing.places) - (event.x, event.y)).T)
        return int(gaps.argmin()) if gaps.min() <= _REACH * self.canvas.device_pixel_ratio else None

    def _press(self, event: Any) -> None:
        self._held, self._dragged = np.array([event.x, event.y]) if event.button == 1 else None, False

    def _move(self, event: Any) -> None:
        if self._held is None:
            node = self._node_at(event)
            self.caption.setText(_HINT if node is None else listed(self._drawing.taxa[node]))
        elif self._dragged or np.hypot(*(self._held - (event.x, event.y))) > _REACH / 2:
            moved = np.array([self._held, (event.x, event.y)])
            before, after = self.figure.axes[0].transData.inverted().transform(moved)
            self._held, self._dragged = moved[1], True
            self._look_at(self.figure.axes[0].viewLim.get_points() + before - after)

    def _release(self, event: Any) -> None:
        if self._held is not None and not self._dragged:
            node = self._node_at(event)
            choose = self._selection.toggle_taxa if "ctrl" in event.modifiers else self._selection.set_taxa
            choose([] if node is None else self._drawing.taxa[node])
        self._held = None

    def _zoom(self, event: Any) -> None:
        if event.inaxes:
            centre = np.array([event.xdata, event.ydata])
            self._look_at(centre + (event.inaxes.viewLim.get_points() - centre) / _ZOOM_STEP**event.step)


class LinkTable(Table):
    def __init__(self, context: ResultContext) -> None:
        super().__init__(link_table(context.result), "Links", caption="Order 1 is the minimum spanning tree.")
        self._context = context
        self.rows_selected.connect(self._select)

    def _select(self, rows: list[int]) -> None:
        values = self._context.result.values
        nodes = {values["links"][row][end] for row in rows for end in ("one", "other")}
        self._context.selection.set_taxa(name for node in nodes for name in values["nodes"][node])
