from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox

from phylogui.gui.editors.model_dialog import ModelDialog


def opened(qtbot, text, kinds=("dna", "codon")):
    qtbot.addWidget(dialog := ModelDialog(None, text, list(kinds)))
    return dialog


def choose(box, value):
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())


def can_accept(dialog):
    return dialog.buttons.button(QDialogButtonBox.StandardButton.Ok).isEnabled()


def test_the_controls_write_the_string_and_keep_the_values_of_untouched_parts(qtbot):
    dialog = opened(qtbot, "hky{2}+i+g8{0.5}")
    assert dialog.line.text() == "HKY{2}+I+G8{0.5}"
    choose(dialog.frequencies, "FO")
    dialog.ascertained.click()
    assert dialog.line.text() == "HKY{2}+FO+ASC+G8{0.5}" and not dialog.invariant.isChecked()
    choose(dialog.family, "MG")
    choose(dialog.variation, "R")
    dialog.categories.setValue(3)
    assert str(dialog.spec) == "MG+ASC+R3" and dialog.frequencies.findData("FO") < 0


def test_a_typed_string_sets_the_controls_or_says_what_is_wrong(qtbot):
    dialog = opened(qtbot, "Auto", ["protein"])
    assert dialog.line.text() == "LG+G4"
    dialog.line.selectAll()
    qtbot.keyClicks(dialog.line, "wag+r6")
    assert (dialog.family.currentText(), dialog.categories.value(), dialog.line.text()) == ("WAG", 6, "wag+r6")
    assert "Whelan" in dialog.meaning.text() and can_accept(dialog)
    qtbot.keyClick(dialog.line, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClicks(dialog.line, "GTR")
    assert "the data is protein" in dialog.meaning.text() and not can_accept(dialog)
