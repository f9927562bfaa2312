"""A dialog that builds a model string from plain choices, and explains one that is typed."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from phylogui.data.alignment import Alignment
from phylogui.gui.editors.plain import ComboBox
from phylogui.gui.widgets.text import label, ok_or_cancel, set_role, tooltip
from phylogui.models.catalog import FAMILIES, PART_SENTENCES, Family
from phylogui.models.sites import KIND_WORDS, require_kind
from phylogui.models.spec import MOST_CATEGORIES, ModelSpec, parse_model
from phylogui.runtime.errors import Refusal

_USUAL = {"dna": "GTR+G", "protein": "LG+G", "standard": "MK+ASC+G"}
_FREQUENCIES = {
    "": "As published with the matrix",
    "F": "Counted from the data (+F)",
    "F3X4": "From the bases at each position (+F3X4)",
    "F1X4": "From the four bases (+F1X4)",
    "F61": "Counted for each codon (+F61)",
    "FO": "Fitted (+FO)",
    "FQ": "Equal (+FQ)",
}
_VARIATION = {"": "The same at all sites", "G": "Gamma distribution (+G)", "R": "Free categories (+R)"}


def model_kinds(alignment: Alignment) -> list[str]:
    kinds = list(dict.fromkeys(str(alphabet.kind) for alphabet in alignment.alphabets))
    return kinds + ["codon"] * ("dna" in kinds)


def _fitting_model(text: str, kinds: list[str]) -> ModelSpec:
    require_kind(spec := parse_model(text), kinds)
    return spec


def _frequency_rules(family: Family) -> list[str]:
    if family.kind == "codon":
        return ["F3X4", "F1X4", "F61", *["FO"] * (family.name == "GY"), "FQ"]
    return [*[""] * (not family.frequencies), "F", "FO", "FQ"]


class ModelDialog(QDialog):
    """The controls and the string always say the same. Values in braces stay with the parts that are not changed."""

    def __init__(self, parent: QWidget | None, text: str, kinds: list[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Model")
        self._kinds = kinds
        self.family, self.frequencies, self.variation = ComboBox(), ComboBox(), ComboBox()
        self.categories = QSpinBox(minimum=2, maximum=MOST_CATEGORIES, value=4, suffix=" categories")
        self.categories.setAccessibleName("Number of rate categories")
        self.invariant = QCheckBox("Some sites never change (+I)")
        self.ascertained = QCheckBox("Constant columns were left out (+ASC)")
        self.ascertained.setToolTip(tooltip(PART_SENTENCES["+ASC"]))
        self.line = QLineEdit()
        self.meaning = label()
        self.buttons = ok_or_cancel(self)
        self._fill()
        self._arrange()
        self._connect()
        try:
            self._adopt(_fitting_model(text, kinds))
        except Refusal:
            self._adopt(parse_model(_USUAL[kinds[0]]))

    def _fill(self) -> None:
        for kind in self._kinds:
            if self.family.count():
                self.family.insertSeparator(self.family.count())
            for family in FAMILIES.values():
                if family.kind == kind:
                    named = family.name if kind == self._kinds[0] else f"{family.name} ({KIND_WORDS[kind]})"
                    self.family.add_choice(named, family.name, family.sentence)
        for key, text in _VARIATION.items():
            self.variation.add_choice(text, key, PART_SENTENCES.get(f"+{key}", ""))

    def _arrange(self) -> None:
        rates = QHBoxLayout()
        rates.addWidget(self.variation, 1)
        rates.addWidget(self.categories)
        self.variation.setAccessibleName("Rates among sites")
        form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("&Substitutions", self.family)
        form.addRow("&Frequencies", self.frequencies)
        form.addRow("Rates among sites", rates)
        form.addRow("", self.invariant)
        form.addRow("", self.ascertained)
        form.addRow("Model s&tring", self.line)
        self.meaning.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.meaning.setMinimumHeight(6 * self.fontMetrics().lineSpacing())
        layout = QVBoxLayout(self)
        layout.addLayout(form)
        layout.addWidget(
            label("The string is IQ-TREE's. Values in braces, as in HKY{2}+G4{0.5}, are held fixed.", "hint")
        )
        layout.addWidget(self.meaning, 1)
        layout.addWidget(self.buttons)
        self.setMinimumWidth(width := self.fontMetrics().horizontalAdvance("n") * 75)
        self.resize(width, self.heightForWidth(width))

    def _connect(self) -> None:
        self.family.activated.connect(self._choose_family)
        self.frequencies.activated.connect(self._choose_frequencies)
        self.variation.activated.connect(self._choose_variation)
        self.categories.valueChanged.connect(self._choose_variation)
        self.invariant.clicked.connect(lambda: self._choose_constants(self.invariant.isChecked(), False))
        self.ascertained.clicked.connect(lambda: self._choose_constants(False, self.ascertained.isChecked()))
        self.line.textEdited.connect(self._read)

    def _choose_family(self) -> None:
        """The frequencies start afresh, since they are all that tells JC from F81."""
        if (name := self.family.currentData()) != self.spec.base:
            self._adopt(replace(self.spec, base=name, values=(), frequencies="", frequency_values=()))

    def _choose_frequencies(self) -> None:
        self._adopt(replace(self.spec, frequencies=self.frequencies.currentData(), frequency_values=()))

    def _choose_variation(self) -> None:
        variation = self.variation.currentData()
        categories = self.categories.value() if variation else 1
        if (variation, categories) != (self.spec.variation, self.spec.categories):
            self._adopt(replace(self.spec, variation=variation, categories=categories, variation_values=()))

    def _choose_constants(self, invariant: bool, ascertained: bool) -> None:
        self._adopt(replace(self.spec, invariant=invariant, invariant_values=(), ascertained=ascertained))

    def _adopt(self, spec: ModelSpec) -> None:
        self.line.setText(str(spec))
        self._read(str(spec))

    def _read(self, text: str) -> None:
        problem = ""
        try:
            self._show(_fitting_model(text, self._kinds))
        except Refusal as refusal:
            problem = str(refusal)
        set_role(self.meaning, "problem" if problem else "")
        self.meaning.setText(problem or "\n".join(self.spec.sentences()))
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(not problem)

    def _show(self, spec: ModelSpec) -> None:
        self.spec = spec
        self.family.setCurrentIndex(self.family.findData(spec.base))
        self.frequencies.clear()
        for rule in _frequency_rules(spec.family):
            self.frequencies.add_choice(_FREQUENCIES[rule], rule, PART_SENTENCES.get(f"+{rule}", ""))
        self.frequencies.setPlaceholderText("As given in braces")
        self.frequencies.setCurrentIndex(
            -1 if spec.frequency_values else self.frequencies.findData(spec.frequency_rule)
        )
        self.variation.setCurrentIndex(self.variation.findData(spec.variation))
        self.categories.setEnabled(bool(spec.variation))
        if spec.variation:
            self.categories.setValue(spec.categories)
        self.invariant.setChecked(spec.invariant)
        self.ascertained.setChecked(spec.ascertained)
