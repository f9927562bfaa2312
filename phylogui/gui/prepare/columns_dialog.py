"""Choosing the columns to leave out, with a count that follows the choices."""

from PySide6.QtWidgets import QCheckBox, QLabel, QLineEdit, QSpinBox, QWidget

from phylogui.data.alignment import Alignment
from phylogui.data.regions import CLASS_NAMES
from phylogui.gui.prepare.dialogs import FormDialog, frame_choice, in_a_row
from phylogui.gui.workers import Task, in_background
from phylogui.methods.prepare.columns import ColumnChoice
from phylogui.runtime.words import counted


class ColumnsDialog(FormDialog):
    def __init__(self, parent: QWidget, alignment: Alignment) -> None:
        super().__init__(parent, "Leave Out Columns", "A column goes if any of these applies to it.", "Leave out")
        self._alignment = alignment
        self._task: Task | None = None
        self.by_gaps = QCheckBox("&more than")
        self.by_gaps.setChecked(True)
        self.percent = QSpinBox(minimum=0, maximum=100, value=50, singleStep=10, suffix="%")
        self.percent.setAccessibleName("Share of gaps")
        self.listed = QLineEdit(placeholderText=", ".join(["such as 1-40, 97", *list(alignment.charsets)[:1]]))
        self.positions = {number: QCheckBox(text) for number, text in enumerate(("&1st", "&2nd", "&3rd"), 1)}
        self.frame = frame_choice()
        self.classes = {name: QCheckBox(name) for name in CLASS_NAMES}
        self.form.addRow("Gaps", in_a_row(self.by_gaps, self.percent, QLabel("gaps and unknowns"), None))
        self.form.addRow("&Columns", self.listed)
        if any(alphabet.kind == "dna" for alphabet in alignment.alphabets):
            self.form.addRow("Codon positions", in_a_row(*self.positions.values(), None))
            self.form.addRow("&First codon starts in", self.frame)
        self.form.addRow("Region classes", in_a_row(*self.classes.values(), None))
        for box in (self.by_gaps, *self.positions.values(), *self.classes.values()):
            box.toggled.connect(self._count)
        for signal in (self.percent.valueChanged, self.listed.textChanged, self.frame.currentIndexChanged):
            signal.connect(self._count)
        self.tell("Counting…")
        self._count()

    @property
    def choice(self) -> ColumnChoice:
        return ColumnChoice(
            drop=self.listed.text(),
            most_gaps=self.percent.value() if self.by_gaps.isChecked() else None,
            positions=[number for number, box in self.positions.items() if box.isChecked()],
            frame=self.frame.currentData(),
            classes=[name for name, box in self.classes.items() if box.isChecked()],
        )

    def _count(self) -> None:
        alignment, choice = self._alignment, self.choice
        self.percent.setEnabled(self.by_gaps.isChecked())
        self.frame.setEnabled(bool(choice.positions))
        if self._task:
            self._task.stop()
        self._task = in_background(
            self,
            lambda progress: int(choice.unwanted(alignment, progress).sum()),
            self._show_count,
            lambda failure: self.tell(failure.message, is_problem=True),
        )

    def _show_count(self, count: int) -> None:
        total = self._alignment.column_count
        if count == total:
            self.tell("That would leave no columns.", is_problem=True)
        else:
            self.tell(f"{count:,} of {counted(total, 'column')} will go, leaving {total - count:,}.")
