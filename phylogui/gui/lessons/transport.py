"""Moving through the steps of one part."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QHBoxLayout, QLabel, QSlider

from phylogui.gui import theme
from phylogui.gui.lessons.stage import Stage
from phylogui.gui.widgets.text import button
from phylogui.lessons.lesson import Step

_PLAY_MILLISECONDS = 2500


class Transport(QFrame):
    """Put further controls in `row`."""

    went_past_end = Signal()

    def __init__(self, stage: Stage) -> None:
        super().__init__()
        self.setProperty("role", "foot")
        self.steps: Sequence[Step] = ()
        self.place = 0
        self._stage, self._has_sequel = stage, False
        self.timer = QTimer(self, interval=_PLAY_MILLISECONDS)
        self.timer.timeout.connect(self._play_on)
        self._back = button("Back", self.back)
        self._play = button("Play", self.toggle_play)
        self._next = button("Next", self.forward)
        self._back.setIcon(theme.icon("chevron-left"))
        self._next.setIcon(theme.icon("chevron-right"))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(1)
        self.slider.setAccessibleName("Step")
        self.slider.valueChanged.connect(self.go_to)
        self._counter = QLabel()
        self._counter.setMinimumWidth(self.fontMetrics().horizontalAdvance("00 of 00"))
        self.predict = QCheckBox("Predict the next step")
        self.predict.toggled.connect(lambda: self.go_to(self.place))
        stage.answered.connect(lambda answer: self.go_to(self.place + 1, answer))
        self.row = QHBoxLayout(self)
        for control in self._back, self._play, self._next, self.slider, self._counter, self.predict:
            self.row.addWidget(control, int(control is self.slider))
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the stage
        for control, keys in (self._back, "Left or Page Up"), (self._play, "Space"), (self._next, "Right or Page Down"):
            control.setToolTip(keys)
        self._next.setMinimumWidth(self._next.sizeHint().width() + self.fontMetrics().horizontalAdvance(" part"))

    def set_steps(self, steps: Sequence[Step], has_sequel: bool = False) -> None:
        """The place is kept, and so is being at the end, so that an edit shows its effect on the step in view."""
        was_at_end = 0 < self.place == len(self.steps) - 1
        self.steps, self._has_sequel = steps, has_sequel
        if not steps:
            self.timer.stop()
        self.go_to(len(steps) if was_at_end else self.place)

    def go_to(self, place: int, answer: str = "") -> None:
        self.place = max(0, min(place, len(self.steps) - 1))
        if self.steps:
            self._stage.show_step(self.steps[self.place], answer)
        if self.is_at_end:
            self.timer.stop()
        elif self.timer.isActive():
            self.timer.start()
        self._update()

    @property
    def is_at_end(self) -> bool:
        return self.place >= len(self.steps) - 1

    def back(self) -> None:
        self.go_to(self.place - (not self._stage.options))

    def forward(self) -> None:
        """A second press passes over a question."""
        if self.is_at_end:
            if self._has_sequel:
                self.went_past_end.emit()
        elif (question := self.steps[self.place + 1].question) and self.predict.isChecked() and not self._stage.options:
            self._stage.ask(question)
        else:
            self.go_to(self.place + 1)

    def toggle_play(self) -> None:
        if self.timer.isActive():
            self.timer.stop()
        elif len(self.steps) > 1:
            self.go_to(0) if self.is_at_end else self._play_on()
            if not self.is_at_end:
                self.timer.start()
        self._update()

    def _play_on(self) -> None:
        if not self._stage.options:
            self.forward()

    def _update(self) -> None:
        count, is_playing = len(self.steps), self.timer.isActive()
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, max(count - 1, 0))
            self.slider.setValue(self.place)
        self._counter.setText(f"{self.place + 1} of {count}" if count else "")
        self._back.setEnabled(self.place > 0)
        self._play.setEnabled(count > 1)
        self._play.setText("Pause" if is_playing else "Play")
        self._play.setIcon(theme.icon("pause" if is_playing else "play"))
        self._next.setEnabled(not self.is_at_end or self._has_sequel)
        self._next.setText("Next part" if self.is_at_end and self._has_sequel else "Next")
