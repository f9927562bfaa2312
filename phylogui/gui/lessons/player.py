"""The lesson window: the choice of part and its input on the left, and the steps on the right."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QHBoxLayout, QListWidget, QScrollArea, QSplitter, QVBoxLayout, QWidget

from phylogui.data.contents import Contents
from phylogui.gui.editors.plain import ComboBox
from phylogui.gui.lessons.form import Form
from phylogui.gui.lessons.stage import Stage
from phylogui.gui.lessons.transport import Transport
from phylogui.gui.selection import Selection
from phylogui.gui.start_page import application_icon
from phylogui.gui.widgets.files import ask_save_path
from phylogui.gui.widgets.layout import stacked
from phylogui.gui.widgets.notice import Notice
from phylogui.gui.widgets.text import button, label
from phylogui.gui.workers import Failure, Task, in_background, notices
from phylogui.lessons.catalog import LESSONS, Lesson, find_lesson
from phylogui.lessons.inputs import DataInput, Input
from phylogui.lessons.lesson import Part, Step
from phylogui.lessons.own_data import own_texts

_USUAL_SIZE = QSize(1400, 800)
_TYPING_MILLISECONDS, _SLIDING_MILLISECONDS = 450, 60


class Player(QWidget):
    """`shown()` gives the data and the tree that the project shows."""

    def __init__(self, shown: Callable[[], Contents], selection: Selection) -> None:
        super().__init__()
        self._shown, self._selection = shown, selection
        self.lesson: Lesson = LESSONS[0]
        self.part: Part | None = None
        self._edits: dict[tuple[str, str, str | float], str] = {}
        self._task: Task | None = None
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._build)
        self.stage, self.notice, self.remark = Stage(), Notice("Problem"), label(role="hint")
        self.transport = Transport(self.stage)
        self.lesson_box, self.part_list = ComboBox(), QListWidget()
        self.form = Form((), {})
        self._own = button("Use my data", self._use_own_data)
        self._present = button("Present", self._toggle_presenting)
        self._handout = button("Handout…", self._export)
        self._arrange()
        self._connect()

    def open(self, address: str) -> None:
        """At a lesson or a part of one, as `find_lesson` names them."""

        def show(found: tuple[Lesson, tuple[Part, ...]]) -> None:
            self._list_parts(found[0])
            self.part_list.setCurrentRow(found[0].parts.index(found[1][0]))

        self._clear()
        self._start(lambda progress: find_lesson(address), show)  # the first import of its methods takes a while
        if not self.isVisible():
            self.stage.setFocus()
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    @property
    def is_busy(self) -> bool:
        return self._pause.isActive() or self._task is not None

    def _arrange(self) -> None:
        self.setWindowIcon(application_icon())
        self.resize(_USUAL_SIZE.boundedTo(self.screen().availableSize() - QSize(0, 30)))
        self.lesson_box.setAccessibleName("Lesson")
        self.part_list.setAccessibleName("Part")
        self.lesson_box.addItems([lesson.heading for lesson in LESSONS])
        self.part_list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.part_list.setSpacing(1)
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setFrameShape(QFrame.Shape.NoFrame)
        self._own.setToolTip("Take the taxa and columns that are selected in the project")
        self._present.setToolTip("Full screen with large type: F5. Esc ends it")
        self._handout.setToolTip("Write these steps as a PDF")
        self._reset_button = button("Reset", self._reset)
        self._reset_button.setToolTip("Go back to the lesson's own example")
        buttons = QHBoxLayout()
        buttons.addWidget(self._own)
        buttons.addWidget(self._reset_button)
        self._side = QWidget()
        side = QVBoxLayout(self._side)
        for widget in self.lesson_box, self.part_list, self._scroller, self.remark:
            side.addWidget(widget, int(widget is self._scroller))
        side.addLayout(buttons)
        for control in self._present, self._handout:
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.transport.row.addWidget(control)
        right = stacked(self.notice, self.stage)
        right.layout().addWidget(self.transport)  # type: ignore[union-attr]
        splitter = QSplitter(childrenCollapsible=False)
        splitter.addWidget(self._side)
        splitter.addWidget(right)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([self.fontMetrics().horizontalAdvance("n") * 38, self.width()])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(splitter)

    def _connect(self) -> None:
        self.lesson_box.activated.connect(lambda place: self.open(LESSONS[place].name))
        self.part_list.currentRowChanged.connect(self._show_part)
        for chosen in self.lesson_box.activated, self.part_list.clicked, self._own.clicked, self._reset_button.clicked:
            chosen.connect(lambda: self.stage.setFocus())  # so that the arrow keys step
        self.transport.went_past_end.connect(lambda: self.part_list.setCurrentRow(self.part_list.currentRow() + 1))
        QShortcut(QKeySequence("F5"), self, self._toggle_presenting)
        QShortcut(QKeySequence.StandardKey.Close, self, self.close)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Only keys that the control in focus has no use for arrive here."""
        transport, key = self.transport, Qt.Key
        actions: dict[int, Callable[[], object]] = {
            **dict.fromkeys((key.Key_Right, key.Key_PageDown), transport.forward),
            **dict.fromkeys((key.Key_Left, key.Key_PageUp), transport.back),
            key.Key_Home: lambda: transport.go_to(0),
            key.Key_End: lambda: transport.go_to(len(transport.steps)),
            key.Key_Space: transport.toggle_play,
            key.Key_Escape: self._toggle_presenting if self.isFullScreen() else self.stage.setFocus,
        }
        actions.get(event.key(), event.ignore)()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._pause.stop()
        self._stop()
        if self.transport.timer.isActive():
            self.transport.toggle_play()
        if self.isFullScreen():
            self._toggle_presenting()
        event.accept()

    def _toggle_presenting(self) -> None:
        presenting = not self.isFullScreen()
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
        self._side.setVisible(not presenting)
        self._handout.setVisible(not presenting)
        self._present.setText("End presentation" if presenting else "Present")
        self.stage.set_large(presenting)
        self.stage.setFocus()

    def _clear(self) -> None:
        self.transport.set_steps(())
        self.stage.show_message("Working…")
        self._handout.setEnabled(False)
        self.notice.tell("")

    def _list_parts(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.setWindowTitle(f"{lesson.title} – PhyloGUI lessons")
        self.lesson_box.setCurrentIndex(LESSONS.index(lesson))
        with QSignalBlocker(self.part_list):
            self.part_list.clear()
            self.part_list.addItems([part.title for part in lesson.parts])
        self.part_list.setFixedHeight((self.part_list.sizeHintForRow(0) + 2) * len(lesson.parts) + 6)

    def _show_part(self, row: int) -> None:
        self.part = self.lesson.parts[row]
        self._own.setEnabled(any(isinstance(field, DataInput) for field in self.part.inputs))
        self._clear()
        self._fill_form()

    def _key(self, field: Input) -> tuple[str, str, str | float]:
        """Parts that start from the same example share the user's changes to it."""
        return self.lesson.name, field.name, field.default

    def _texts(self, part: Part) -> dict[str, str]:
        return {field.name: self._edits.get(self._key(field), str(field.default)) for field in part.inputs}

    def _fill_form(self, remark: str = "") -> None:
        assert self.part
        self.form = Form(self.part.inputs, self._texts(self.part))
        self.form.typed.connect(lambda field, text: self._edit(field, text, _TYPING_MILLISECONDS))
        self.form.chosen.connect(lambda field, text: self._edit(field, text, _SLIDING_MILLISECONDS))
        self._scroller.setWidget(self.form)
        for first, second in pairwise([self.part_list, *self.form.controls.values(), self._own]):
            self.setTabOrder(first, second)
        self.remark.setText(remark)
        self._build()

    def _edit(self, field: Input, text: str, milliseconds: int) -> None:
        """Typing waits for a pause, but a slider is followed while it moves."""
        self._edits[self._key(field)] = text
        if milliseconds == _TYPING_MILLISECONDS or not self._pause.isActive():
            self._pause.start(milliseconds)

    def _reset(self) -> None:
        if self.part:
            for field in self.part.inputs:
                self._edits.pop(self._key(field), None)
            self._fill_form()

    def _use_own_data(self) -> None:
        if not (part := self.part):
            return
        source = self._shown(), self._selection.taxa, self._selection.columns

        def fill(found: tuple[dict[str, str], str]) -> None:
            texts, remark = found
            self._edits |= {self._key(field): texts[field.name] for field in part.inputs if field.name in texts}
            self._fill_form(remark)

        self._start(lambda progress: own_texts(part.inputs, *source), fill)

    def _build(self) -> None:
        part = self.part
        assert part
        texts = self._texts(part)
        self._start(lambda progress: part.steps(texts, progress), self._show_steps)

    def _show_steps(self, steps: tuple[Step, ...]) -> None:
        self.notice.tell("")
        self._handout.setEnabled(True)
        self.transport.set_steps(steps, self.part_list.currentRow() < self.part_list.count() - 1)

    def _start(self, work: Callable[..., object], done: Callable[..., object]) -> None:
        """In place of any earlier work."""

        def finish(outcome: object) -> None:
            self._task = None
            done(outcome)

        self._pause.stop()
        self._stop()
        self._task = in_background(self, work, finish, self._explain)
        self._task.progressed.connect(self._show_progress)

    def _stop(self) -> None:
        if self._task:
            self._task.progressed.disconnect(self._show_progress)
            self._task.stop()
            self._task = None

    def _show_progress(self, fraction: float, status: str) -> None:
        if self._task and self._task.isRunning():
            self.stage.verdict.setText(f"Working… {fraction:.0%}" if fraction else "Working…")

    def _explain(self, failure: Failure) -> None:
        self._task = None
        self.stage.verdict.clear()
        if not self.transport.steps:
            self.stage.show_message("")
        self.notice.tell(failure.message + " The steps below are for the earlier input." * bool(self.transport.steps))
        if failure.details:
            notices.failed.emit(failure)

    def _export(self) -> None:
        from phylogui.lessons.handout import slides_of, write_handout  # the PDF writer is slow to load

        assert self.part
        heading = f"{self.lesson.title}: {self.part.title}"
        slides = slides_of(heading, self.transport.steps)
        if path := ask_save_path(self, "Export handout", self.part.title, {"PDF": ".pdf"}):
            task = Task(lambda progress: write_handout(path, slides, progress))
            task.succeeded.connect(lambda: self._wrote(path))
            task.failed.connect(lambda failure: self.notice.tell(failure.message))
            task.begin()
            self.remark.setText(f"Writing {path.name}…")
            notices.writing.emit(task, f"Writing {path.name}")

    def _wrote(self, path: Path) -> None:
        self.remark.setText(f"Wrote {path.name}.")
        notices.said.emit(f"Wrote {path}")
