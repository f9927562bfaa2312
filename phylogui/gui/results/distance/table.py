"""A distance matrix as a table, which formats only the cells in view."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, Qt
from PySide6.QtGui import QAction, QColor, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QTableView, QVBoxLayout, QWidget

from phylogui.data.contents import Contents
from phylogui.data.matrix import DistanceMatrix
from phylogui.formats.files import write_file
from phylogui.formats.outputs import formats_for
from phylogui.formats.tables import csv_text
from phylogui.gui import theme
from phylogui.gui.selection import Selection
from phylogui.gui.widgets.files import export
from phylogui.gui.widgets.table import Index
from phylogui.gui.widgets.text import button, label, tooltip
from phylogui.gui.workers import notices
from phylogui.methods.distance.triangle import between

Role = Qt.ItemDataRole
_TOP = QModelIndex()
_WIDEST_NAME = 160
_MOST_COPIED = 250_000


def _decimals(values: np.ndarray) -> int:
    """Enough for four digits of a typical value; none for counts."""
    sample = values[:: len(values) // 10_000 + 1]
    sample = sample[np.isfinite(sample) & (sample > 0)]
    return int(np.clip(3 - np.floor(np.log10(np.median(sample))), 1, 9)) if (sample % 1).any() else 0


class _Model(QAbstractTableModel):
    def __init__(self, parent: QWidget, matrix: DistanceMatrix, errors: np.ndarray | None) -> None:
        super().__init__(parent)
        self.matrix, self.order = matrix, np.arange(0)
        self.marked: frozenset[str] = frozenset()
        self._triangles = [(values, _decimals(values)) for values in (matrix.values, errors) if values is not None]

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.order)

    columnCount = rowCount

    def name(self, place: int) -> str:
        return self.matrix.names[self.order[place]]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role == Role.ToolTipRole:
            return tooltip(self.name(section))
        return self.name(section) if role == Role.DisplayRole else None

    def text(self, one: int, other: int) -> str:
        decimals = self._triangles[0][1]
        return " ± ".join(
            f"{between(values, one, other):.{decimals or min(own, 1)}f}" for values, own in self._triangles
        )

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, column = index.row(), index.column()
        if role == Role.DisplayRole:
            return "–" if row == column else self.text(self.order[row], self.order[column])
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role == Role.BackgroundRole and (marks := sum(self.name(place) in self.marked for place in (row, column))):
            tint = QColor(theme.colors().accent)
            tint.setAlpha(75 if marks == 2 else 22)
            return tint
        return None


class MatrixTable(QWidget):
    def __init__(self, matrix: DistanceMatrix, errors: np.ndarray | None, unit: str, selection: Selection) -> None:
        super().__init__()
        self._selection, self._clickable = selection, True
        self._model = _Model(self, matrix, errors)
        self.view = self._new_view()
        self.view.selectionModel().selectionChanged.connect(self._select)
        footer = QHBoxLayout()
        footer.setContentsMargins(8, 0, 8, 6)
        footer.addWidget(label(unit.capitalize() + " ± standard error" * (errors is not None), "hint"), 1)
        if errors is not None:
            error_matrix = DistanceMatrix(matrix.names, errors)
            footer.addWidget(button("Export errors…", lambda: self._export("standard errors", error_matrix)))
        footer.addWidget(button("Export matrix…", lambda: self._export("distances", matrix)))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.view, 1)
        layout.addLayout(footer)

    def _new_view(self) -> QTableView:
        view, metrics = QTableView(wordWrap=False), self.fontMetrics()
        view.setAccessibleName("Distances")
        view.setTabKeyNavigation(False)
        view.setFrameShape(QTableView.Shape.NoFrame)
        view.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        view.setModel(self._model)
        names = self._model.matrix.names
        name_width = min(metrics.horizontalAdvance(max(names, key=len)) + 20, _WIDEST_NAME)
        cell_width = metrics.horizontalAdvance(self._model.text(0, len(names) - 1)) + 32
        view.verticalHeader().setFixedWidth(name_width)
        view.verticalHeader().setDefaultSectionSize(metrics.height() + 8)
        view.horizontalHeader().setDefaultSectionSize(max(cell_width, min(name_width, 90)))
        for header in view.horizontalHeader(), view.verticalHeader():
            header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
            header.setHighlightSections(False)
            header.setResizeContentsPrecision(0)
        copy = QAction("Copy", view, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.triggered.connect(self._copy)
        view.addAction(copy)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        return view

    def show_taxa(self, order: np.ndarray, clickable: bool) -> None:
        model, self._clickable = self._model, clickable
        if not np.array_equal(order, model.order):
            model.beginResetModel()
            model.order = order
            model.endResetModel()
        model.marked = self._selection.taxa if clickable else frozenset()
        if clickable and model.marked != self._chosen_names():  # it was selected in another view
            self.view.selectionModel().reset()
            first = next((place for place in range(len(order)) if model.name(place) in model.marked), None)
            if first is not None:
                self.view.selectionModel().setCurrentIndex(
                    model.index(first, first), QItemSelectionModel.SelectionFlag.NoUpdate
                )
                self.view.horizontalScrollBar().setValue(first)
                self.view.verticalScrollBar().setValue(first)
        self.view.viewport().update()

    def _chosen(self) -> tuple[range, range]:
        for span in self.view.selectionModel().selection().toList():
            return range(span.top(), span.bottom() + 1), range(span.left(), span.right() + 1)
        return range(0), range(0)

    def _chosen_names(self) -> set[str]:
        """Whole rows or columns stand for their own taxa alone."""
        return {self._model.name(place) for side in self._partial_sides() for place in side}

    def _partial_sides(self) -> list[range]:
        sides = self._chosen()
        return [side for side in sides if len(side) < len(self._model.order)] or list(sides)

    def _select(self) -> None:
        if self._clickable:
            self._selection.set_taxa(self._chosen_names())

    def _copy(self) -> None:
        model, (rows, columns) = self._model, self._chosen()
        if len(rows) * len(columns) > _MOST_COPIED:
            notices.said.emit(f"At most {_MOST_COPIED:,} distances can be copied. Export the matrix instead.")
            return
        cells = between(model.matrix.values, model.order[rows, None], model.order[columns]).tolist()
        named = ([model.name(row), *values] for row, values in zip(rows, cells, strict=True))
        QGuiApplication.clipboard().setText(csv_text(["", *map(model.name, columns)], named))

    def _export(self, name: str, matrix: DistanceMatrix) -> None:
        formats = {each.label: each.extensions[0] for each in formats_for("distances")}
        export(self, f"Export {name}", name, formats, lambda path: write_file(path, Contents(matrix=matrix)))
