"""Bringing files and pasted text into the project."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from phylogui.analysis.project.file import is_project, load_project
from phylogui.analysis.project.model import Dataset, Project, entries_for
from phylogui.data.contents import Contents
from phylogui.data.tree import Tree
from phylogui.formats.files import read_file, read_pasted
from phylogui.gui.describe import describe_entry
from phylogui.gui.document import Document, unused_name
from phylogui.gui.jobs import Jobs
from phylogui.gui.preferences import remember_file
from phylogui.gui.saving import Saving, changed_at
from phylogui.gui.start_page import RESOURCES
from phylogui.gui.widgets.files import ask_open_paths
from phylogui.gui.workers import Failure, Task, notices
from phylogui.methods.compare.taxa import spelled_as
from phylogui.runtime.progress import Progress

Source = Path | str  # a file, or pasted text
_TABLES = ".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods"


class _SavedProject(NamedTuple):
    project: Project
    path: Path
    changed_at: float


class Opening(QObject):
    """Sources are read one after another, so that they enter the project in the order given."""

    began = Signal()
    table_offered = Signal(object, object)  # a file that may hold traits, and why it is nothing else

    def __init__(self, window: QWidget, document: Document, jobs: Jobs, saving: Saving) -> None:
        super().__init__(window)
        self._window, self._document, self._jobs, self._saving = window, document, jobs, saving
        self._sources: deque[Source] = deque()
        self._is_reading = False

    def browse(self) -> None:
        self.open(ask_open_paths(self._window, "Open"))

    def open(self, paths: Iterable[Path | str]) -> None:
        self._queue(map(Path, paths))

    def paste(self) -> None:
        self.take(QGuiApplication.clipboard().mimeData())

    def take(self, offer: QMimeData | None) -> None:
        """Open the files or the text of a drop or of the clipboard."""
        if offer and (paths := [url.toLocalFile() for url in offer.urls() if url.isLocalFile()]):
            self.open(paths)
        elif offer and offer.text().strip():
            self._queue([offer.text()])
        else:
            notices.failed.emit(Failure("There is no text to paste. Copy sequences, a tree or a file first."))

    def _queue(self, sources: Iterable[Source]) -> None:
        self._sources.extend(sources)
        if self._sources and not self._is_reading:
            self.began.emit()
            self._read_next()

    def _read_next(self) -> None:
        self._is_reading = bool(self._sources)
        if not self._sources:
            return
        source = self._sources.popleft()
        task = Task(lambda progress: _read(source, progress))
        task.succeeded.connect(lambda found: None if task.stopping else self._accept(source, found))
        is_table = isinstance(source, Path) and source.suffix.lower() in _TABLES
        task.failed.connect(partial(self.table_offered.emit, source) if is_table else notices.failed)
        task.ended.connect(lambda: self._sources.clear() if task.stopping else None)
        task.ended.connect(self._read_next)
        task.begin()
        self._jobs.watch(task, f"Reading {source.name if isinstance(source, Path) else 'the pasted text'}")

    def _accept(self, source: Source, found: _SavedProject | Contents) -> None:
        if isinstance(source, Path) and RESOURCES not in source.parents:
            remember_file(source)
        if isinstance(found, Contents):
            self._add(source, found)
        else:
            self._saving.then_leave(lambda: self._load(found))

    def _load(self, found: _SavedProject) -> None:
        if changed_at(found.path) != found.changed_at:  # as by the save that the user asked for on the way
            self.open([found.path])
        else:
            self._saving.load(*found)
            notices.said.emit(f"Opened the project {found.path}")

    def _add(self, source: Source, contents: Contents) -> None:
        is_file = isinstance(source, Path)
        name = Path(Path(source).name.removesuffix(".gz")).stem if is_file else "Pasted"
        only_trees = not (contents.alignment or contents.matrix)
        home = self._dataset_with(contents.trees[0]) if only_trees else None
        parent = home.id if home else None
        if home and not set(contents.trees[0].tip_names) <= set(home.data.names):
            trees = tuple(spelled_as(tree, home.data.names) for tree in contents.trees)
            remark = f"Blanks and underscores in the names now follow those of {home.name}."
            contents = replace(contents, trees=trees, remarks=(*contents.remarks, remark))
        name = unused_name(name, {entry.name for entry in self._document.project.under(parent)})
        first, *others = entries_for(contents, name)
        entries = [replace(first, parent=parent), *others]
        self._document.add(*entries, from_file=is_file)
        held = "; ".join(map(describe_entry, entries))
        notices.said.emit("\n".join([f"Opened {name}: {held}", *contents.remarks]))

    def _dataset_with(self, tree: Tree) -> Dataset | None:
        """A tree goes under the data that has all its taxa, so that the two are shown side by side."""
        home = self._document.home
        datasets = [*([home] if home else []), *reversed(self._document.project.of_kind(Dataset))]
        fitting = (
            each for each in datasets if set(spelled_as(tree, each.data.names).tip_names) <= set(each.data.names)
        )
        return next(fitting, None)


def _read(source: Source, progress: Progress) -> _SavedProject | Contents:
    if isinstance(source, str):
        return read_pasted(source)
    if not is_project(source):
        return read_file(source, progress)
    time = changed_at(source)
    return _SavedProject(load_project(source), source.absolute(), time)
