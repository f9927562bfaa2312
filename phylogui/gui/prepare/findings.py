"""The findings of the data check, above the alignment, each with its repair."""

from collections import Counter
from functools import partial
from weakref import WeakKeyDictionary

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QLabel, QPushButton, QScrollArea, QVBoxLayout, QWidget

from phylogui.data.alignment import Alignment
from phylogui.gui import theme
from phylogui.gui.alignment.view import AlignmentView
from phylogui.gui.prepare.editing import Editing
from phylogui.gui.selection import Selection
from phylogui.gui.widgets.text import button, label, set_role, tooltip
from phylogui.gui.workers import Task, in_background
from phylogui.methods.prepare.check import PROBLEMS, Finding, findings, repaired
from phylogui.runtime.progress import Progress
from phylogui.runtime.words import counted

_ICONS = {"problem": "alert-octagon", "warning": "alert-outline", "note": "information-outline"}
_MOST_LINES, _LONGEST_NAME = 14, 36
_STEPS = {
    "names": "Number the repeated names",
    "symbols": "Replace unknown symbols",
    "empty": "Leave out empty sequences",
    "reversed": "Turn sequences round",
    "unaligned": "Align",
    "frame": "Restore the reading frame",
    "stops": "Mask stop codons",
    "excluded": "Use the excluded columns",
    "disjoint": "Leave out sequences that do not overlap",
}


class FindingsPanel(QFrame):
    def __init__(self, editing: Editing, selection: Selection, view: AlignmentView) -> None:
        super().__init__()
        self.setAccessibleName("Data check")
        self._editing, self._selection, self._view = editing, selection, view
        self._checked: Alignment | None = None
        self._dataset_id = ""
        self._known: WeakKeyDictionary[Alignment, list[Finding]] = WeakKeyDictionary()
        self._task: Task | None = None
        self._buttons: list[QPushButton] = []
        self._is_open: dict[str, bool] = {}  # for each dataset, once the user has chosen
        self.findings: list[Finding] = []
        self.summary = label(role="heading")
        self._repair_all = button("Repair all", self._repair_problems, "primary")
        self._toggle = button("", self._toggle_details, "link")
        self._details = QScrollArea(widgetResizable=True)
        self._details.setFrameShape(QFrame.Shape.NoFrame)
        self._details.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._details.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        header = QHBoxLayout()
        header.addWidget(self.summary, 1)
        header.addWidget(self._toggle)
        header.addWidget(self._repair_all)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 3, 8, 4)
        layout.setSpacing(3)
        layout.addLayout(header)
        layout.addWidget(self._details)
        self.hide()
        editing.state_changed.connect(self._follow)

    def _follow(self) -> None:
        alignment, dataset = self._editing.alignment, self._editing.dataset
        if alignment is not self._checked:
            if self._task:
                self._task.stop()
            was_shown, self._dataset_id = self._dataset_id, dataset.id if dataset else ""
            self._checked, self._task = alignment, None
            if alignment is None or alignment in self._known or was_shown != self._dataset_id:
                self._show(self._known.get(alignment, []) if alignment else [])
            else:  # the old findings hold their place, so that the alignment does not jump while the user types
                self._retire_buttons()
            if alignment and alignment not in self._known:
                self._check(alignment)
        for each in self._buttons:
            each.setEnabled(self._editing.is_free)
        self._fit()

    def _check(self, alignment: Alignment) -> None:
        def work(progress: Progress) -> list[Finding]:
            found = []
            for finding in findings(alignment, progress):
                found.append(finding)
                progress.show(list(found))
            return found

        def done(found: list[Finding]) -> None:
            self._known[alignment] = found
            self._show(found)

        task = self._task = in_background(self, work, done)
        task.improved.connect(lambda found: None if task.stopping else self._show(found))

    def _retire_buttons(self) -> None:
        for each in self._buttons:
            each.setEnabled(False)
            each.setObjectName("")
        self._buttons = []

    def _show(self, found: list[Finding]) -> None:
        if found and found == self.findings and self._buttons:
            return
        self._retire_buttons()
        self.findings = found
        levels: Counter[str] = Counter(finding.level for finding in found)
        tally = ", ".join(counted(levels[level], level) for level in _ICONS if levels[level])
        self.summary.setText(f"Data check: {tally}")
        set_role(self, "notice" if levels["problem"] else "strip")
        self._repair_all.setVisible(levels["problem"] > 1)
        if levels["problem"] > 1:
            self._offer(self._repair_all, "repair-all")
        self._details.setWidget(self._rows(found))
        for widget in (self._details.viewport(), self._details.widget()):
            assert widget
            widget.setAutoFillBackground(False)
        self.setVisible(bool(found))
        self._fit()

    def _rows(self, found: list[Finding]) -> QWidget:
        rows = QWidget()
        grid = QGridLayout(rows)
        grid.setContentsMargins(0, 0, 4, 2)
        grid.setColumnStretch(1, 1)
        long_names = [name for name in self._checked.names if len(name) > _LONGEST_NAME] if self._checked else []
        for place, finding in enumerate(found):
            sign = QLabel(pixmap=theme.icon(_ICONS[finding.level]).pixmap(18))
            sign.setToolTip(finding.level.capitalize())
            sign.setAccessibleName(finding.level)
            message = label(_with_short_names(finding.message, long_names))
            message.setToolTip(tooltip(finding.message) if message.text() != finding.message else "")
            message.setMinimumWidth(1)  # a long name must not push the buttons out of sight
            show = self._offer(button("Show", partial(self._point_out, finding), "link"), f"show-{finding.kind}")
            for column, widget in enumerate((sign, message, show)):
                grid.addWidget(widget, place, column)
            if finding.repair:
                repair = button(finding.action, partial(self._editing.apply, _STEPS[finding.kind], finding.repair))
                repair.setAccessibleDescription(finding.message)
                grid.addWidget(self._offer(repair, f"repair-{finding.kind}"), place, 3)
        return rows

    def _offer(self, offered: QPushButton, name: str) -> QPushButton:
        offered.setObjectName(name)
        offered.setEnabled(self._editing.is_free)
        self._buttons.append(offered)
        return offered

    def _repair_problems(self) -> None:
        self._editing.apply("Repair all problems", lambda data, progress: repaired(data, PROBLEMS, progress))

    def _point_out(self, finding: Finding) -> None:
        if alignment := self._checked:
            self._selection.set_taxa(alignment.names[row] for row in finding.rows)
            self._selection.set_columns([] if finding.column is None else [finding.column])
            self._view.show_cell(finding.rows[0], finding.column)

    def _toggle_details(self) -> None:
        self._is_open[self._dataset_id] = self._details.isHidden()
        self._fit()

    def _fit(self) -> None:
        urgent = ("problem",) if self._editing.shows_result else ("problem", "warning")  # a tree needs the room
        needs_attention = any(finding.level in urgent for finding in self.findings)
        is_open = self._is_open.get(self._dataset_id, needs_attention)
        self._toggle.setText("Hide details" if is_open else "Details")
        self._details.setVisible(is_open)
        if rows := self._details.widget():
            wanted = rows.heightForWidth(self.width() - 18)
            self._details.setFixedHeight(max(min(wanted, _MOST_LINES * self.fontMetrics().lineSpacing()), 0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit()


def _with_short_names(message: str, long_names: list[str]) -> str:
    for name in long_names:
        message = message.replace(f"'{name}'", f"'{name[: _LONGEST_NAME - 4].rstrip()}…'")
    return message
