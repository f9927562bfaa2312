"""The usual controls for choices, switches, numbers and text."""

from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit

from phylogui.analysis.settings import Field
from phylogui.gui.choices import allowed
from phylogui.gui.editors.base import Editor, EditorContext
from phylogui.gui.widgets.text import tooltip


class ComboBox(QComboBox):
    """Fits a narrow panel, and is not changed by a wheel that only passes over it."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.setMaxVisibleItems(24)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 600))
        super().showPopup()

    def add_choice(self, text: str, value: Any, explanation: str = "") -> None:
        self.addItem(text, value)
        self.setItemData(self.count() - 1, tooltip(explanation), Qt.ItemDataRole.ToolTipRole)


class ChoiceEditor(Editor):
    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self.box = ComboBox()
        self.box.activated.connect(lambda: self.edited.emit(self.box.currentData()))
        self.add(self.box)

    def display(self, value: Any, context: EditorContext) -> None:
        self.box.clear()
        choices: list[str | None] = [
            *([None] if self.field.default is None else []),
            *allowed(self.field, context.data),
        ]
        for choice in choices:
            text, explanation = ("Automatic", "") if choice is None else self.field.option.choices[choice]
            self.box.add_choice(text, choice, explanation)
        self.box.setCurrentIndex(choices.index(value) if value in choices else -1)


class SwitchEditor(Editor):
    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self.box = QCheckBox(field.option.label)
        self.box.clicked.connect(lambda: self.edited.emit(self.box.isChecked()))
        self.add(self.box)

    def display(self, value: Any, context: EditorContext) -> None:
        self.box.setChecked(bool(value))


class TextEditor(Editor):
    """Text or a number. Left empty, it means the default."""

    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self.line = self._add_line()
        self.line.setPlaceholderText("Not set" if field.default in (None, "") else str(field.default))
        self.line.editingFinished.connect(self._accept)
        (self.focusProxy() or self.line).installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Unless the user is typing here, Undo and Redo are the project's, which a line of text would swallow."""
        if event.type() != QEvent.Type.ShortcutOverride or self.line.isModified():
            return False
        keys = QKeySequence.StandardKey
        return isinstance(event, QKeyEvent) and (event.matches(keys.Undo) or event.matches(keys.Redo))

    def _add_line(self) -> QLineEdit:
        self.add(line := QLineEdit())
        return line

    def display(self, value: Any, context: EditorContext) -> None:
        self.line.setText("" if value is None else f"{value:.12g}" if isinstance(value, float) else str(value))

    def _accept(self) -> None:
        if self.line.isModified():
            self.line.setModified(False)
            self._emit_text()

    def _emit_text(self) -> None:
        try:
            value = self._value(self.line.text().strip())
        except ValueError as error:
            self.refused.emit(str(error))
        else:
            self.edited.emit(value)

    def _value(self, text: str) -> Any:
        option = self.field.option
        if not text:
            return self.field.default
        if self.field.type is str:
            return text
        try:
            number = self.field.type(text)
        except ValueError:
            wanted = "a whole number, such as 1000" if self.field.type is int else "a number, such as 2.5"
            raise ValueError(f"{option.label} is '{text}', but must be {wanted}.") from None
        if option.least is not None and not number >= option.least:
            raise ValueError(f"{option.label} must be at least {option.least:,}.")
        if option.most is not None and not number <= option.most:
            raise ValueError(f"{option.label} must be at most {option.most:,}.")
        return number


class SuggestionEditor(TextEditor):
    """Free text with a list of usual values."""

    def _add_line(self) -> QLineEdit:
        self.box = ComboBox()
        self.box.setLineEdit(line := QLineEdit())
        self.box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.box.setCompleter(None)  # type: ignore[arg-type]  # it would turn a typed "GTR" into "GTR+G"
        self.box.activated.connect(lambda: self._emit_text())
        self.add(self.box)
        return line

    def display(self, value: Any, context: EditorContext) -> None:
        assert self.field.option.suggest
        with QSignalBlocker(self.box):
            self.box.clear()
            self.box.addItems(self.field.option.suggest(context.settings, context.data))
            self.box.setCurrentIndex(self.box.findText(str(value), Qt.MatchFlag.MatchFixedString))
        super().display(self.box.currentText() or value, context)
