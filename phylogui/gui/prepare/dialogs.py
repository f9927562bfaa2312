"""The small dialogs of the Data menu."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from phylogui.analysis.project.model import Dataset
from phylogui.data.genetic_code import genetic_codes
from phylogui.gui.widgets.text import label, ok_or_cancel, set_role
from phylogui.methods.prepare.align import AlignOptions
from phylogui.runtime.words import counted


class FormDialog(QDialog):
    """A sentence of help, a form, and a line that says what OK would do or why it cannot."""

    def __init__(self, parent: QWidget, title: str, explanation: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(64 * self.fontMetrics().horizontalAdvance("n"))
        self.form = QFormLayout()
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.outcome = label()
        self.outcome.hide()
        buttons = ok_or_cancel(self)
        self.ok = buttons.button(QDialogButtonBox.StandardButton.Ok)
        self.ok.setText(verb)
        layout = QVBoxLayout(self)
        layout.setSpacing(10)
        layout.addWidget(label(explanation, "hint"))
        layout.addLayout(self.form, 1)
        layout.addWidget(self.outcome)
        layout.addWidget(buttons)
        self.finished.connect(self.deleteLater)

    def tell(self, text: str, is_problem: bool = False) -> None:
        self.outcome.setText(text)
        self.outcome.show()
        set_role(self.outcome, "problem" if is_problem else "")
        self.ok.setEnabled(not is_problem)


def in_a_row(*widgets: QWidget | None) -> QHBoxLayout:
    """None takes up the spare room."""
    row = QHBoxLayout()
    for widget in widgets:
        if widget:
            row.addWidget(widget)
        else:
            row.addStretch()
    return row


def choice(labels: Mapping[Any, str]) -> QComboBox:
    box = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(14)
    for value, text in labels.items():
        box.addItem(text, value)
    return box


def code_choice() -> QComboBox:
    return choice({None: "The one that fits"} | {number: str(code) for number, code in genetic_codes().items()})


def frame_choice() -> QComboBox:
    return choice({None: "Work it out"} | {frame: f"Column {frame}" for frame in (1, 2, 3)})


class AlignDialog(FormDialog):
    def __init__(self, parent: QWidget, title: str, explanation: str, is_dna: bool) -> None:
        super().__init__(parent, title, explanation, "Align")
        self.by = choice({"auto": "Codons, if the DNA looks coding", "codons": "Codons", "residues": "Single bases"})
        self.code = code_choice()
        self.strategy = choice({"auto": "As accurate as the size allows", "fast": "Fast", "accurate": "Most accurate"})
        self.turn = QCheckBox("&Turn round sequences from the other strand")
        self.turn.setChecked(True)
        self.form.addRow("&Strategy", self.strategy)
        if is_dna:
            self.form.addRow("Align &by", self.by)
            self.form.addRow("&Genetic code", self.code)
            self.form.addRow(self.turn)
        self.by.currentIndexChanged.connect(self._enable_code)

    def _enable_code(self) -> None:
        self.code.setEnabled(self.by.currentData() != "residues")

    @property
    def options(self) -> AlignOptions:
        by, code, strategy = (box.currentData() for box in (self.by, self.code, self.strategy))
        return AlignOptions(by, code, strategy, self.turn.isChecked())


class TranslateDialog(FormDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(
            parent, "Translate", "The proteins become new data in the project; the DNA stays.", "Translate"
        )
        self.code, self.frame = code_choice(), frame_choice()
        self.form.addRow("&Genetic code", self.code)
        self.form.addRow("&First codon starts in", self.frame)


class ConcatenateDialog(FormDialog):
    def __init__(self, parent: QWidget, genes: Sequence[Dataset]) -> None:
        explanation = (
            "The ticked genes are joined by taxon name, each as a partition, with ? where a taxon lacks one. "
            "Drag them to change their order. To add a gene, open its file first."
        )
        super().__init__(parent, "Concatenate Genes", explanation, "Concatenate")
        self._genes = {gene.id: gene for gene in genes}
        self.list = QListWidget()
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.setAccessibleName("Genes")
        for gene in genes:
            item = QListWidgetItem(f"{gene.name}  ({counted(gene.data.taxon_count, 'taxon', 'taxa')})", self.list)
            item.setData(Qt.ItemDataRole.UserRole, gene.id)
            item.setCheckState(Qt.CheckState.Checked)
        self.form.addRow(self.list)
        self.list.itemChanged.connect(self._count)
        self._count()

    @property
    def chosen(self) -> list[Dataset]:
        items = map(self.list.item, range(self.list.count()))
        ticked = (item for item in items if item.checkState() == Qt.CheckState.Checked)
        return [self._genes[item.data(Qt.ItemDataRole.UserRole)] for item in ticked]

    def _count(self) -> None:
        if len(chosen := self.chosen) < 2:
            self.tell("Tick at least two genes.", is_problem=True)
        else:
            self.tell(f"{len(chosen):,} genes will become new data in the project.")
