"""What the audience sees: one step, or a question about the next."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from phylogui.gui.lessons.canvas import Canvas
from phylogui.gui.widgets.text import button, label, set_role
from phylogui.lessons.lesson import Question, Step

_LINES = 7  # under the picture, whatever the step has, so that the picture stays put


class Stage(QWidget):
    answered = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Step")
        self.canvas = Canvas()
        self.title, self.verdict, self.prompt = label(role="heading"), label(), label()
        self.formula, self.why = label(), label()
        self.options: list[QPushButton] = []
        self._is_large = False
        self._arrange()

    def _arrange(self) -> None:
        self.verdict.setWordWrap(False)
        head = QHBoxLayout()
        head.addWidget(self.title, 1)
        head.addWidget(self.verdict)
        self._quiz, below = QWidget(), QWidget()
        self._option_grid = QGridLayout()
        quiz = QVBoxLayout(self._quiz)
        quiz.setContentsMargins(0, 0, 0, 0)
        quiz.addWidget(self.prompt)
        quiz.addLayout(self._option_grid)
        quiz.addStretch()
        words = QHBoxLayout(below)
        words.setContentsMargins(0, 8, 0, 0)
        words.setSpacing(20)
        for part, share in (self.formula, 11), (self.why, 9), (self._quiz, 9):
            words.addWidget(part, share)
        for text in self.title, self.formula, self.why, self.prompt:
            text.setAlignment(Qt.AlignmentFlag.AlignTop)
            text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setFrameShape(QFrame.Shape.NoFrame)
        self.scroller.setBackgroundRole(QPalette.ColorRole.Base)
        self.scroller.setWidget(below)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(18, 10, 18, 2)
        layout.addLayout(head)
        layout.addWidget(self.canvas, 1)
        layout.addWidget(QFrame(frameShape=QFrame.Shape.HLine, frameShadow=QFrame.Shadow.Sunken))
        layout.addWidget(self.scroller)

    def show_step(self, step: Step, answer: str = "") -> None:
        """With the verdict on an `answer` to its question."""
        self._show(step.title, step.formula, step.why)
        self.canvas.show_picture(step.picture)
        if answer and step.question:
            is_right = answer in step.question.right
            tie = " It is a tie." * (len(step.question.right) > 1)
            self.verdict.setText(f"✓ {answer}: right.{tie}" if is_right else f"✗ {answer}: not so.")
            set_role(self.verdict, "heading" if is_right else "problem")

    def show_message(self, message: str) -> None:
        self._show(message, "", "")
        self.canvas.show_picture(None)

    def _show(self, title: str, formula: str, why: str) -> None:
        for text, words in (self.title, title), (self.formula, formula), (self.why, why), (self.verdict, ""):
            text.setText(words)
        self.setAccessibleDescription("\n".join([title, formula, why]))
        if any(option.hasFocus() for option in self.options):
            self.setFocus()
        for option in self.options:
            option.hide()
            option.deleteLater()
        self.options = []
        self._quiz.hide()
        self.why.show()

    def ask(self, question: Question) -> None:
        """The step before stays in view, since the answer follows from it."""
        self.verdict.clear()
        self.prompt.setText(question.prompt)
        self.options = [button(option, partial(self.answered.emit, option)) for option in question.options]
        for place, option in enumerate(self.options):
            option.setFont(self.why.font())
            self._option_grid.addWidget(option, *divmod(place, 2))
        for first, second in pairwise([self, *self.options]):
            self.setTabOrder(first, second)
        self.why.hide()
        self._quiz.show()
        self.setFocus()

    def set_large(self, is_large: bool) -> None:
        self._is_large = is_large
        self._size_type()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._size_type()

    def _size_type(self) -> None:
        """Type grows with the stage, as it does in the picture."""
        font = QFont(QApplication.font())
        fitting = min(self.width() / 68, self.height() / (35 if self._is_large else 44))
        least = self.fontInfo().pixelSize() * (1.3 if self._is_large else 1)
        font.setPixelSize(round(max(least, fitting)))
        for text in (self.formula, self.why, self.prompt, self.verdict, *self.options):
            text.setFont(font)
        self.scroller.setFixedHeight(QFontMetrics(font).lineSpacing() * _LINES + 14)
        font.setPixelSize(round(font.pixelSize() * 1.35))
        font.setWeight(QFont.Weight.DemiBold)
        self.title.setFont(font)
