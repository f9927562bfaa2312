"""Saving the project, asking before work is lost, and keeping a copy against a crash."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from phylogui.analysis.project.file import EXTENSION, save_project
from phylogui.analysis.project.model import Project
from phylogui.analysis.project.recovery import Recovery, abandoned_work
from phylogui.gui.analyses import Analyses
from phylogui.gui.document import Document
from phylogui.gui.jobs import Jobs
from phylogui.gui.preferences import remember_file
from phylogui.gui.widgets.files import ask_save_path
from phylogui.gui.widgets.notice import Notice
from phylogui.gui.workers import Failure, Task, in_background, notices

_COPY_DELAY_MILLISECONDS = 1500
_RUN_COPY_MILLISECONDS = 30_000
_Button = QMessageBox.StandardButton


class Saving(QObject):
    def __init__(self, window: QWidget, document: Document, analyses: Analyses, jobs: Jobs) -> None:
        super().__init__(window)
        self._window, self._document, self._analyses, self._jobs = window, document, analyses, jobs
        self.offer = Notice("Unsaved work")
        self._abandoned: list[Recovery] = []
        self._recovery = Recovery()
        self._seen_at = 0.0  # when the project's file was last changed, as far as this window knows
        self._copied: Project | None = None
        self._writing: Task | None = None
        self._copying: Task | None = None
        self._timer = QTimer(self, singleShot=True, interval=_COPY_DELAY_MILLISECONDS)
        self._timer.timeout.connect(self._update_copy)
        self._run_pause = QTimer(self, singleShot=True, interval=_RUN_COPY_MILLISECONDS)
        document.changed.connect(self._copy_soon)
        analyses.changed.connect(self._copy_soon)
        analyses.improved.connect(self._copy_run)

    def save(self) -> None:
        if path := self._target():
            self._write(path)

    def save_as(self) -> None:
        if path := self._ask_path():
            self._write(path)

    def then_leave(self, leave: Callable[[], object]) -> None:
        """Call `leave` once the project is saved or the user has given it up; never if they cancel or saving fails."""
        if self._writing:
            self._writing.ended.connect(lambda: self.then_leave(leave))
            return
        answer = self._ask_about_saving() if self.has_work_to_lose else _Button.Discard
        if answer == _Button.Discard:
            self._analyses.halt()
            leave()
        elif answer == _Button.Save and (path := self._target()):
            self._analyses.halt(then=lambda: self._write(path, lambda: self.then_leave(leave)))

    @property
    def has_work_to_lose(self) -> bool:
        return self._document.is_modified or bool(self._analyses.running or self._analyses.batch or self._writing)

    def load(self, project: Project, path: Path, seen_at: float) -> None:
        self._seen_at = seen_at
        self._document.load(project, path)

    def offer_abandoned_work(self) -> None:
        self._abandoned = abandoned_work()
        self._offer_next()

    def shut_down(self) -> None:
        """Call this once the workers have ended and the work is saved or given up."""
        self._timer.stop()
        self._recovery.discard()
        for copy in self._abandoned:
            copy.release()

    def _target(self) -> Path | None:
        """The project's own file, unless that would undo what another window or `phylogui run` has put there."""
        path = self._document.path
        if path is None:
            return self._ask_path()
        if self._writing or changed_at(path) <= self._seen_at:
            return path
        answer = self._ask(
            f"{path.name} has been changed by another program or window.",
            "Replacing it would lose those changes.",
            {_Button.Save: "Save &As…", _Button.Discard: "&Replace"},
        )
        return self._ask_path() if answer == _Button.Save else path if answer == _Button.Discard else None

    def _ask_path(self) -> Path | None:
        document = self._document
        name = document.path.stem if document.path else document.project.entries[0].name
        return ask_save_path(self._window, "Save project", name, {"PhyloGUI project": EXTENSION})

    def _ask_about_saving(self) -> int:
        running = "An analysis is running. Saving stops it and keeps it, to be resumed later."
        return self._ask(
            "Save the project first?",
            running if self._analyses.running or self._analyses.batch else "Otherwise your latest work will be lost.",
            {_Button.Save: "&Save", _Button.Discard: "&Don't Save"},
        )

    def _ask(self, question: str, stakes: str, answers: Mapping[_Button, str]) -> int:
        box = QMessageBox(QMessageBox.Icon.Question, "PhyloGUI", question, _Button.Cancel, self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setInformativeText(stakes)
        for answer, text in answers.items():
            box.addButton(answer).setText(text)
        box.setDefaultButton(_Button.Save)
        chosen = box.exec()
        box.deleteLater()
        return chosen

    def _write(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        if self._writing:  # or the earlier project might reach the disk last
            self._writing.ended.connect(lambda: self._write(path, then))
            return
        project, with_run = self._document.project, self._analyses.project_so_far
        self._writing = task = Task(lambda progress: save_project(with_run, path))
        task.succeeded.connect(lambda: self._saved(project, path))
        task.succeeded.connect(lambda: QTimer.singleShot(0, self, then))
        task.failed.connect(notices.failed)
        task.ended.connect(lambda: setattr(self, "_writing", None))
        task.begin()
        self._jobs.watch_writing(task, f"Saving {path.name}")

    def _saved(self, project: Project, path: Path) -> None:
        self._seen_at = changed_at(path)
        self._document.mark_saved(project, path)
        remember_file(path)
        notices.said.emit(f"Saved {path}")

    def _copy_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _copy_run(self) -> None:
        if self._analyses.live and not self._run_pause.isActive():
            self._run_pause.start()
            self._copy_soon()

    def _update_copy(self) -> None:
        project = self._analyses.project_so_far if self._document.is_modified or self._analyses.live else None
        if self._copying:
            self._timer.start()
        elif project is not self._copied:
            self._copied, recovery, origin = project, self._recovery, self._document.path
            self._copying = Task(lambda progress: recovery.keep(project, origin) if project else recovery.discard())
            self._copying.failed.connect(_warn_of_no_copy)
            self._copying.ended.connect(lambda: setattr(self, "_copying", None))
            self._copying.begin()

    def _offer_next(self) -> None:
        if not self._abandoned:
            self.offer.tell("")
            return
        copy = self._abandoned[0]
        work = f"unsaved changes to {copy.origin.name}" if copy.origin else "unsaved work"
        self.offer.tell(
            f"PhyloGUI did not close normally, but it kept your {work} from {copy.time.day} {copy.time:%B, %H:%M}.",
            {"Restore": lambda: self._restore(copy), "Delete": lambda: self._delete(copy), "Later": self.offer.hide},
        )

    def _restore(self, copy: Recovery) -> None:
        self.offer.setEnabled(False)
        task = in_background(
            self, lambda progress: copy.load(), lambda project: self.then_leave(lambda: self._adopt(copy, project))
        )
        task.ended.connect(lambda: self.offer.setEnabled(True))

    def _adopt(self, copy: Recovery, project: Project) -> None:
        """The copy becomes this window's own, so the work is never without one."""
        if self._copying:
            self._copying.wait()
        self._recovery.discard()
        self._recovery, self._copied = copy, project
        self._abandoned.remove(copy)
        self._seen_at = copy.time.timestamp()
        self._document.load(project, copy.origin, is_saved=False)
        notices.said.emit("Restored the unsaved work")
        self._offer_next()

    def _delete(self, copy: Recovery) -> None:
        question = "Delete the unsaved work? This cannot be undone."
        if QMessageBox.question(self._window, "Unsaved work", question, defaultButton=_Button.No) == _Button.Yes:
            self._abandoned.remove(copy)
            copy.discard()
            self._offer_next()


def changed_at(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:  # reading or writing it will say why
        return 0.0


def _warn_of_no_copy(failure: Failure) -> None:
    message = f"No copy could be kept against a crash, so save your work. {failure.message}"
    notices.failed.emit(Failure(message, failure.details))
