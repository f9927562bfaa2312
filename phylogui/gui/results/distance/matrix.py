"""A matrix as a heat map, a table and group means, in the order of the tree and linked to the selection."""

from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QTabWidget, QWidget

from phylogui.data.matrix import DistanceMatrix
from phylogui.gui.results.context import DataContext, ResultContext
from phylogui.gui.results.distance.groups import GroupMeans
from phylogui.gui.results.distance.heat_map import HeatMap
from phylogui.gui.results.distance.table import MatrixTable
from phylogui.gui.widgets.deferred import Deferred
from phylogui.gui.widgets.layout import stacked
from phylogui.runtime.progress import Progress


class Shown(NamedTuple):
    """`order` serves while no tree of these taxa is in view."""

    matrix: DistanceMatrix
    order: np.ndarray
    unit: str = ""
    errors: np.ndarray | None = None


def result_matrix(context: ResultContext) -> QWidget:
    result, data = context.result, context.data

    def work(progress: Progress) -> Shown:
        from phylogui.analysis.distance_checks import tree_order
        from phylogui.analysis.distance_source import matrix_of

        matrix = matrix_of(result, data, progress)
        order = np.arange(data.taxon_count) if result.tree else tree_order(matrix, progress)
        return Shown(matrix, order, result.values.get("length_unit", ""), result.arrays.get("standard_errors"))

    return Deferred(work, lambda shown: MatrixPage(context, shown), "Measuring distances…")


def loaded_matrix(context: DataContext) -> QWidget:
    matrix = context.data
    assert isinstance(matrix, DistanceMatrix)
    return MatrixPage(context, Shown(matrix, np.arange(matrix.taxon_count)))


def ultrametric(context: ResultContext) -> QWidget:
    result, data = context.result, context.data

    def work(progress: Progress) -> Shown:
        from phylogui.analysis.distance_network import induced_ultrametric
        from phylogui.analysis.distance_source import matrix_of

        matrix = induced_ultrametric(matrix_of(result, data, progress), progress)
        return Shown(matrix, np.arange(matrix.taxon_count), result.values.get("length_unit", ""))

    hint = "For each pair, the longest link on its path in the spanning tree."
    return Deferred(work, lambda shown: MatrixPage(context, shown, hint))


class MatrixPage(QTabWidget):
    """Given the `meaning` of a matrix that is derived from the distances, it says so and offers no groups."""

    def __init__(self, context: DataContext, shown: Shown, meaning: str = "") -> None:
        super().__init__(documentMode=True)
        self._context, self._shown = context, shown
        self._row_of = {name: row for row, name in enumerate(shown.matrix.names)}
        self.heat_map = HeatMap(shown.matrix, shown.unit, context.selection, meaning)
        self.table = MatrixTable(shown.matrix, shown.errors, shown.unit, context.selection)
        self.addTab(self.heat_map, "Heat map")
        self.addTab(self.table, "Table")
        if not meaning:
            self.groups = GroupMeans(context, shown.matrix)
            self.addTab(self.groups, "Groups")
            self.setCurrentIndex(2 if self.groups.named else 0)
        self.only_selected = QCheckBox("Selected taxa only")
        corner = stacked(self.only_selected)
        corner.setContentsMargins(0, 0, 8, 4)
        self.setCornerWidget(corner)
        self.only_selected.toggled.connect(self._refresh)
        self.currentChanged.connect(self._refresh)
        context.selection.taxa_changed.connect(self._refresh)
        context.tree_view.tree_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _refresh(self) -> None:
        """Only the view in sight follows, so that hidden ones cost nothing."""
        view = self.currentWidget()
        self.only_selected.setEnabled(not isinstance(view, GroupMeans))
        if self.isVisible() and isinstance(view, GroupMeans):
            view.refresh()
        elif self.isVisible() and isinstance(view, HeatMap | MatrixTable):
            view.show_taxa(self._order(), clickable=not self.only_selected.isChecked())

    def _order(self) -> np.ndarray:
        tree, names, order = self._context.tree_view.tree, self._shown.matrix.names, self._shown.order
        if tree and len(tree.tips) == len(names) and self._row_of.keys() == set(tree.tip_names):
            order = np.array([self._row_of[name] for name in tree.tip_names])
        chosen = order[[names[taxon] in self._context.selection.taxa for taxon in order.tolist()]]
        return chosen if self.only_selected.isChecked() and len(chosen) > 1 else order
