"""The controls for a lesson's inputs."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from phylogui.gui.editors.plain import ComboBox
from phylogui.gui.widgets.text import label
from phylogui.lessons.inputs import Choice, DataInput, Input, Newick, Number


class Form(QWidget):
    """`controls` holds the main control of each input, by its name."""

    typed = Signal(object, str)  # the input and its text, which may be half done
    chosen = Signal(object, str)

    def __init__(self, inputs: Sequence[Input], texts: Mapping[str, str]) -> None:
        super().__init__()
        self.controls: dict[str, QWidget] = {}
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(3)
        for field in inputs:
            control = self.controls[field.name] = self._add(field, texts[field.name])
            control.setAccessibleName(field.label)
            self._column.addSpacing(5)
        self._column.addStretch()

    def _add(self, field: Input, text: str) -> QWidget:
        if isinstance(field, Number):
            return self._add_slider(field, float(text))
        control: QWidget
        if isinstance(field, DataInput):
            control = self._text_box(field, text)
        elif isinstance(field, Choice):
            control = box = ComboBox()
            box.addItems(list(field.options))
            box.setCurrentText(text)
            box.currentTextChanged.connect(lambda text: self.chosen.emit(field, text))
        else:
            control = line = QLineEdit(text)
            line.textEdited.connect(lambda text: self.typed.emit(field, text))
        self._column.addWidget(label(field.label, "heading"))
        self._column.addWidget(control)
        return control

    def _text_box(self, field: DataInput, text: str) -> QPlainTextEdit:
        box = QPlainTextEdit(text, tabChangesFocus=True)
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF())
        box.setFont(font)
        lines = min(max(text.count("\n") + 2, 3), 9)
        box.setFixedHeight(box.fontMetrics().lineSpacing() * lines + 14)
        if not isinstance(field, Newick):
            box.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        elif field.optional:
            box.setPlaceholderText("Left empty, a tree is built from the sequences.")
        box.textChanged.connect(lambda: self.typed.emit(field, box.toPlainText()))
        return box

    def _add_slider(self, field: Number, value: float) -> QDoubleSpinBox:
        decimals = 0 if isinstance(field.step, int) else len(f"{field.step:f}".rstrip("0").partition(".")[2])
        box = QDoubleSpinBox(decimals=decimals, singleStep=field.step)
        box.setKeyboardTracking(False)
        box.setRange(field.least, field.most)
        box.setValue(value)
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setMaximum(round((field.most - field.least) / field.step))
        slider.setAccessibleName(f"{field.label}, slider")
        slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the arrow keys work in the box

        def follow() -> None:
            with QSignalBlocker(slider):
                slider.setValue(round((box.value() - field.least) / field.step))

        follow()
        slider.valueChanged.connect(lambda place: box.setValue(field.least + place * field.step))
        box.valueChanged.connect(follow)
        box.valueChanged.connect(lambda value: self.chosen.emit(field, f"{value:.{decimals}f}"))
        row = QHBoxLayout()
        row.addWidget(label(field.label, "heading"), 1)
        row.addWidget(box)
        self._column.addLayout(row)
        self._column.addWidget(slider)
        return box
