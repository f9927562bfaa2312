"""The names and cells of an alignment, with their scrolling, zoom, selection and typing."""

from typing import Literal

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip

from phylogui.gui.alignment.metrics import CELL_SIZES, USUAL_ZOOM, Metrics, RowPlaces, header_height
from phylogui.gui.alignment.painting import PADDING, SheetPainter
from phylogui.gui.alignment.sheet import Sheet
from phylogui.gui.selection import Selection
from phylogui.gui.view_parts import colors_of
from phylogui.gui.widgets.text import tooltip

Key, Modifier = Qt.Key, Qt.KeyboardModifier
Part = Literal["names", "header", "cells", "divider", "nothing"]

_NARROWEST_NAMES, _SHARE_FOR_NAMES = 84, 0.32
_WHEEL_NOTCH = 120


class Grid(QAbstractScrollArea):
    """Here a row is a place in the order shown, except in `cell_typed`."""

    moved = Signal()
    zoomed = Signal()
    cell_typed = Signal(int, int, str)
    advised = Signal(str)
    rows_scrolled = Signal(float)  # by this many pixels, which whoever places the rows has to carry out

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self.sheet: Sheet | None = None
        self.current: tuple[int, int] | None = None
        self.typing = False
        self.zoom_level = USUAL_ZOOM
        self._selection = selection
        self._widest_name = 0
        self._divider: int | None = None  # where the user has dragged it
        self._anchor = 0, 0
        self._dragging: Part = "nothing"
        self._kept: tuple[frozenset[str], frozenset[int]] = frozenset(), frozenset()  # what a Ctrl+drag adds to
        self._wheel_turn = 0
        self._places: RowPlaces | None = None
        self._is_refreshing = False
        self.setFrameShape(self.Shape.NoFrame)
        self.setAccessibleName("Alignment")
        self.setAccessibleDescription("Arrows move the cursor. Space selects its row. Enter starts typing over cells.")
        self.viewport().setMouseTracking(True)

    def show_sheet(self, sheet: Sheet | None) -> None:
        """An edited alignment keeps the place in view, and the cursor too if its names are the same."""
        earlier, self.sheet = self.sheet, sheet
        if not (sheet and earlier and sheet.alignment.names == earlier.alignment.names):
            self.current, self._anchor, self._dragging = None, (0, 0), "nothing"
            self._set_typing(False)
        if not (sheet and earlier and set(sheet.alignment.names) & set(earlier.alignment.names)):
            self.horizontalScrollBar().setValue(0)
            self.verticalScrollBar().setValue(0)
        longest = sorted(sheet.alignment.names, key=len)[-30:] if sheet else []
        self._widest_name = max((self.fontMetrics().horizontalAdvance(name[:200]) for name in longest), default=0)
        self.refresh()

    @property
    def metrics(self) -> Metrics:
        assert self.sheet is not None
        width, height, scale = self.viewport().width(), self.viewport().height(), self.devicePixelRatioF()
        shape, top = self.sheet.alignment.cells.shape, header_height(len(self.sheet.tracks))
        left = self._divider or min(self._widest_name + 2 * PADDING + 2, int(width * _SHARE_FOR_NAMES))
        left = max(min(left, width - 40), _NARROWEST_NAMES)
        cell_width, cell_height = CELL_SIZES[self.zoom_level]
        cell_height = max(
            cell_height, min(CELL_SIZES[USUAL_ZOOM][1], (height - top) // shape[0])
        )  # few rows keep names
        sizes = [max(round(size * scale), 1) / scale for size in (cell_width, cell_height)]
        first_row, first_column = self.verticalScrollBar().value(), self.horizontalScrollBar().value()
        shift = 0.0
        if places := self._places:
            first_row, sizes[1] = min(max(int((top - places.start) / places.height), 0), shape[0] - 1), places.height
            shift = places.start + first_row * places.height - top
        return Metrics(
            width, height, left, top, sizes[0], sizes[1], first_row, first_column, (shape[0], shape[1]), shift
        )

    def place_rows(self, places: RowPlaces | None) -> None:
        """Have the rows lie where another view says or, for None, follow the zoom and the scroll bar again."""
        if places != self._places:
            self._places = places
            self.refresh()

    def refresh(self) -> None:
        pages, shape, self._is_refreshing = (1, 1), (0, 0), True
        if self.sheet:
            metrics = self.metrics
            pages, shape = (metrics.whole_rows, metrics.whole_columns), metrics.shape
        for bar, page, count in zip((self.verticalScrollBar(), self.horizontalScrollBar()), pages, shape, strict=True):
            bar.setRange(0, max(count - page, 0))
            bar.setPageStep(page)
            bar.setSingleStep(max(page // 30, 1))
        if self._places and self.sheet:
            self.verticalScrollBar().setValue(self.metrics.first_row + (self.metrics.shift < -1))
        self._is_refreshing = False
        self.scrollContentsBy(0, 0)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        if dy and self._places and self.sheet and not self._is_refreshing:
            self.rows_scrolled.emit(self.metrics.y(self.verticalScrollBar().value()) - self.metrics.top)
        self.viewport().update()
        self.moved.emit()

    def zoom(self, level: int, about: QPointF | None = None) -> None:
        if self.sheet:
            before = self.metrics
            about = about or QPointF(before.left, before.top)
            x, y = max(about.x() - before.left, 0), max(about.y() - before.top, 0)
            self.zoom_level = min(max(level, 0), len(CELL_SIZES) - 1)
            self.refresh()
            after = self.metrics
            self.horizontalScrollBar().setValue(
                round(before.first_column + x / before.cell_width - x / after.cell_width)
            )
            self.verticalScrollBar().setValue(round(before.first_row + y / before.cell_height - y / after.cell_height))
            self.zoomed.emit()

    def reveal(self, row: int | None, column: int | None, centred: bool = True) -> None:
        """Scroll to a row or a column, unless it is in view."""
        for bar, place in ((self.verticalScrollBar(), row), (self.horizontalScrollBar(), column)):
            first, page = bar.value(), bar.pageStep()
            if place is not None and not first <= place < first + page:
                bar.setValue(place - page // 2 if centred else place if place < first else place - page + 1)

    def move_cursor(self, row: int, column: int) -> None:
        self.current = self.metrics.clamped(row, column)
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.sheet:
            with QPainter(self.viewport()) as painter:
                frame = SheetPainter(painter, self.sheet, self.metrics, colors_of(self))
                frame.paint()
                if self.current:
                    frame.cursor(*self.current, self.typing)

    def _part_at(self, point: QPointF) -> Part:
        if not self.sheet:
            return "nothing"
        metrics, x, y = self.metrics, point.x(), point.y()
        if -5 <= x - metrics.left < 0:
            return "divider"
        if x >= metrics.x(metrics.shape[1]) or y >= metrics.y(metrics.shape[0]):
            return "nothing"
        if y < metrics.top:
            return "header" if x >= metrics.left else "nothing"
        return "cells" if x >= metrics.left else "names"

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), tooltip(self.describe(QPointF(event.pos()))), self)
            return True
        if event.type() == QEvent.Type.Resize:
            self.refresh()
        return super().viewportEvent(event)

    def describe(self, point: QPointF) -> str:
        part = self._part_at(point)
        if not self.sheet or part in ("nothing", "divider"):
            return ""
        place, column = self.metrics.nearest_cell(point.x(), point.y())
        row = int(self.sheet.order[place])
        if part == "names":
            return self.sheet.alignment.names[row]
        return self.sheet.describe_column(column) if part == "header" else self.sheet.describe_cell(row, column)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Modifier.ControlModifier:
            self._wheel_turn += event.angleDelta().y()
            notches = int(self._wheel_turn / _WHEEL_NOTCH)
            self._wheel_turn -= notches * _WHEEL_NOTCH
            self.zoom(self.zoom_level + notches, event.position())
        elif event.modifiers() & Modifier.ShiftModifier or not self.verticalScrollBar().maximum():
            bar, turn = self.horizontalScrollBar(), event.angleDelta().y() or event.angleDelta().x()
            bar.setValue(bar.value() - round(turn / _WHEEL_NOTCH * 3 * bar.singleStep()))
        else:
            super().wheelEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        self._set_typing(False)
        part = self._dragging = self._part_at(event.position())
        if part == "nothing":
            self._selection.clear()
        if part in ("nothing", "divider"):
            return
        cell = self.metrics.nearest_cell(event.position().x(), event.position().y())
        adding = event.modifiers() & Modifier.ControlModifier
        self._kept = (self._selection.taxa, self._selection.columns) if adding else (frozenset(), frozenset())
        if not event.modifiers() & Modifier.ShiftModifier:
            self._anchor = cell
        self._select_to(cell, part)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._dragging == "nothing":
            over_divider = self._part_at(point) == "divider"
            self.viewport().setCursor(Qt.CursorShape.SplitHCursor if over_divider else Qt.CursorShape.ArrowCursor)
        elif self._dragging == "divider":
            self._divider = max(round(point.x()), _NARROWEST_NAMES)
            self.refresh()
        else:
            row, column = self.metrics.nearest_cell(point.x(), point.y())
            self._select_to((row, column), self._dragging)
            self.reveal(
                None if self._dragging == "header" else row, None if self._dragging == "names" else column, False
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragging = "nothing"

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        self._set_typing(self._dragging == "cells")

    def _select_to(self, cell: tuple[int, int], part: Part) -> None:
        """Select from the anchor to this cell. Within one row only columns are selected, so the regions stay."""
        assert self.sheet is not None
        (top, bottom), (left, right) = np.sort([self.metrics.clamped(*self._anchor), cell], axis=0).T.tolist()
        if part == "names" or (part == "cells" and top < bottom):
            names = {self.sheet.alignment.names[row] for row in self.sheet.order[top : bottom + 1].tolist()}
            taxa = self._kept[0]
            self._selection.set_taxa(taxa - names if names <= taxa else taxa | names)
        if part != "names":
            span, columns = set(range(left, right + 1)), self._kept[1]
            self._selection.set_columns(columns - span if span <= columns else columns | span)
        self.current = cell if part == "cells" else None
        self.viewport().update()

    def _set_typing(self, typing: bool) -> None:
        self.typing = typing
        self.advised.emit("Type over the cells. Enter or Esc ends it." if typing else "")
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.sheet:
            return
        key, text = event.key(), event.text()
        if (target := self._target_of(event)) is not None:
            self._step_to(target, bool(event.modifiers() & Modifier.ShiftModifier))
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self._selection.set_taxa(self.sheet.alignment.names)
        elif key in (Key.Key_Return, Key.Key_Enter):
            self._set_typing(not self.typing and self.current is not None)
        elif key == Key.Key_Escape:
            self._set_typing(False) if self.typing else self._selection.clear()
        elif key == Key.Key_Space and self.current:
            self._selection.toggle_taxa([self.sheet.alignment.names[self.sheet.order[self.current[0]]]])
        elif self.current and text.strip() and text.isprintable() and not event.modifiers() & Modifier.ControlModifier:
            self._type(text.upper(), *self.current)
        else:
            event.ignore()

    def _type(self, symbol: str, row: int, column: int) -> None:
        assert self.sheet is not None
        if not self.typing:  # a stray key must not change the data
            self.advised.emit("To correct this cell, press Enter and then type.")
            return
        self.cell_typed.emit(int(self.sheet.order[row]), column, symbol)
        if self.current:  # the edit may have put the rows in another order
            self._step_to((self.current[0], column + 1), extending=False)

    def _target_of(self, event: QKeyEvent) -> tuple[int, int] | None:
        metrics = self.metrics
        row, column = self.current or (metrics.first_row, metrics.first_column)
        step = int(self.current is not None)
        across = metrics.whole_columns if event.modifiers() & Modifier.ControlModifier else step
        targets: dict[int, tuple[int, int]] = {
            Key.Key_Left: (row, column - across),
            Key.Key_Right: (row, column + across),
            Key.Key_Up: (row - step, column),
            Key.Key_Down: (row + step, column),
            Key.Key_PageUp: (row - metrics.whole_rows, column),
            Key.Key_PageDown: (row + metrics.whole_rows, column),
            Key.Key_Home: (row, 0),
            Key.Key_End: (row, metrics.shape[1]),
        }
        return targets.get(event.key())

    def _step_to(self, target: tuple[int, int], extending: bool) -> None:
        cell = self.metrics.clamped(*target)
        if not extending:
            self._anchor = cell
        self._kept = frozenset(), frozenset()
        self._select_to(cell, "cells")
        self.reveal(*cell, centred=False)
