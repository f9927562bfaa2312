"""The dialog in which the costs of Sankoff parsimony are edited."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from phylogui.analysis.parsimony import ParsimonyScore, ParsimonySettings
from phylogui.data.alignment import Alignment
from phylogui.formats.atomic import replacing
from phylogui.formats.files import read_text
from phylogui.gui.widgets.files import ask_open_paths, export
from phylogui.gui.widgets.text import button, label, ok_or_cancel, set_role
from phylogui.gui.workers import in_background
from phylogui.methods.parsimony.costs import (
    CostMatrix,
    alphabet_for,
    checked,
    cost_in,
    parse_costs,
    presets_for,
    transversion_costs,
)
from phylogui.runtime.errors import Refusal

_KINDS = {"dna": "DNA", "protein": "Protein", "standard": "Morphology"}
_HELP = "Select a cell and type its cost. A change costs the same in both directions."
_OWN = "Your own"


class CostDialog(QDialog):
    def __init__(self, parent: QWidget, alignment: Alignment, settings: ParsimonySettings | ParsimonyScore) -> None:
        super().__init__(parent)
        self.setWindowTitle("Cost matrix")
        self._alphabets, self._gap = alignment.alphabets, "-" * (settings.gaps == "state")
        self._transversion = settings.transversion_cost
        self.kind, self.preset, self.table = QComboBox(), QComboBox(), QTableWidget()
        self.kind.addItems([_KINDS[alphabet.kind] for alphabet in self._alphabets])
        self.message = label(_HELP, "hint")
        self.buttons = ok_or_cancel(self)
        self._save_button = button("Save…", self._save)
        self._arrange()
        self.kind.activated.connect(self._start_afresh)
        self.preset.activated.connect(self._take_preset)
        self.table.itemChanged.connect(self._mirror)
        self._start_afresh()
        if settings.costs:
            self._take_text(settings.costs)
        side = max(len(alphabet.states) for alphabet in self._alphabets) + 2
        self.resize(max(460, 40 * side), max(340, 170 + 22 * side))

    def _arrange(self) -> None:
        for widget, name in (self.kind, "Type of data"), (self.preset, "Preset"), (self.table, "Costs"):
            widget.setAccessibleName(name)
        for header in self.table.horizontalHeader(), self.table.verticalHeader():
            header.setMinimumSectionSize(self.fontMetrics().height() + 2)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.setTabKeyNavigation(False)
        top, load = QHBoxLayout(), button("Load…", self._load)
        for control in self.kind, self.preset, load, self._save_button:
            top.addWidget(control, int(control is self.preset))
        for push in load, self._save_button:
            push.setAutoDefault(False)
        layout = QVBoxLayout(self)
        layout.addLayout(top)
        for part in self.table, self.message, self.buttons:
            layout.addWidget(part, int(part is self.table))
        self.kind.setVisible(len(self._alphabets) > 1)

    def text(self) -> str:
        """Nothing, if the costs are all 1 and no other option says otherwise."""
        matrix = self._matrix()
        is_plain = np.array_equal(matrix.values, 1 - np.eye(len(matrix.states))) and self._transversion == 1
        return "" if is_plain else matrix.text()

    def _start_afresh(self) -> None:
        alphabet = self._alphabets[self.kind.currentIndex()]
        self._states = alphabet.states + self._gap
        self._presets = {name: matrix.covering(self._states) for name, matrix in presets_for(alphabet).items()}
        self.preset.clear()
        self.preset.addItems([*self._presets, _OWN])
        first = next(iter(self._presets.values()))
        self._show(transversion_costs(self._transversion).covering(self._states) if alphabet.kind == "dna" else first)

    def _take_preset(self) -> None:
        if matrix := self._presets.get(self.preset.currentText()):
            self._show(matrix)

    def _take_text(self, text: str) -> None:
        try:
            matrix = parse_costs(text)
            alphabet = alphabet_for(matrix, self._alphabets)
            matrix = matrix.covering(alphabet.states + self._gap)
        except Refusal as refusal:
            self._tell(str(refusal))
            return
        self.kind.setCurrentIndex(self._alphabets.index(alphabet))
        self._start_afresh()
        self._show(matrix)

    def _show(self, matrix: CostMatrix) -> None:
        size, names = len(matrix.states), ["gap" if state == "-" else state for state in matrix.states]
        with QSignalBlocker(self.table):
            self.table.setRowCount(size)
            self.table.setColumnCount(size)
            self.table.setHorizontalHeaderLabels(names)
            self.table.setVerticalHeaderLabels(names)
            for (row, column), cost in np.ndenumerate(matrix.values):
                item = QTableWidgetItem(f"{cost:g}")
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                if row == column:
                    item.setFlags(Qt.ItemFlag.NoItemFlags)
                self.table.setItem(row, column, item)
        self._check()

    def _cell(self, row: int, column: int) -> QTableWidgetItem:
        item = self.table.item(row, column)
        assert item
        return item

    def _mirror(self, item: QTableWidgetItem) -> None:
        self._cell(item.column(), item.row()).setText(item.text())
        self._check()

    def _matrix(self) -> CostMatrix:
        states = self._states
        values = [
            [cost_in(self._cell(row, column).text().replace(",", "."), state) for column in range(len(states))]
            for row, state in enumerate(states)
        ]
        return checked(CostMatrix(states, np.array(values)))

    def _check(self) -> None:
        try:
            values, problem = self._matrix().values, ""
        except Refusal as refusal:
            values, problem = np.empty(0), str(refusal)
        same = (name for name, preset in self._presets.items() if np.array_equal(preset.values, values))
        self.preset.setCurrentText(next(same, _OWN))
        self._tell(problem)
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(not problem)
        self._save_button.setEnabled(not problem)

    def _tell(self, problem: str) -> None:
        self.message.setText(problem or _HELP)
        set_role(self.message, "problem" if problem else "hint")

    def _load(self) -> None:
        for path in ask_open_paths(self, "Load a cost matrix", many=False):
            self._read(path)

    def _read(self, path: Path) -> None:
        in_background(self, lambda _: read_text(path), self._take_text, lambda failure: self._tell(failure.message))

    def _save(self) -> None:
        content = f"{self._matrix().text()}\n".encode()

        def write(path: Path) -> None:
            with replacing(path) as file:
                file.write(content)

        export(self, "Save the cost matrix", "costs", {"Text": ".txt"}, write)
