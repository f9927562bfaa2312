import argparse
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from phylogui.analysis.project.file import load_project, save_project
from phylogui.analysis.project.finish import finish, outcome_of
from phylogui.analysis.project.model import Outcome, Queued
from phylogui.analysis.result import Result
from phylogui.cli.analyses import report_of
from phylogui.cli.output import Report
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Listener, Progress

_SAVING_SECONDS = 30
_SAVING_SHARE = 0.05  # of the time, at most


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", type=Path, help="a project file; each result is saved in it as soon as it is ready")


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    file = _ProjectFile(arguments.project)
    pending = file.project.unfinished()
    if pending:
        file.save()  # learn now, and not after hours, if it cannot be written
    outcomes, refusals = [], []
    for number, entry in enumerate(pending):
        if progress.stopping:
            break
        progress.log(f"Running {entry.name} ({number + 1} of {len(pending)})")
        try:
            part = progress.part(number / len(pending), (number + 1) / len(pending))
            keeper = _Keeper(file, entry, progress)
            outcome = keeper.placed(finish(_seeded(entry, arguments.seed), replace(part, listener=keeper)))
        except Refusal as refusal:  # the others need not wait for it
            refusals.append(f"{entry.name}: {refusal}")
        else:
            file.save(outcome)
            outcomes.append(outcome)
    if refusals:
        saved = f" The other results, {len(outcomes)} in all, are saved." if outcomes else ""
        raise Refusal(f"{arguments.project}: {' '.join(refusals)}{saved}")
    reports = [report_of(outcome.result) for outcome in outcomes]
    results = [{"name": outcome.name, **report.values} for outcome, report in zip(outcomes, reports, strict=True)]
    text = "\n\n".join(str(report.text) for report in reports) or "The project has no unfinished analysis."
    return Report({"results": results, "unfinished": len(file.project.unfinished())}, text)


def _seeded(entry: Queued | Outcome, seed: int | None) -> Queued | Outcome:
    if isinstance(entry, Queued) and entry.settings.seed is None:
        return replace(entry, settings=msgspec.structs.replace(entry.settings, seed=seed))
    return entry


class _ProjectFile:
    """A run may take days, so it keeps whatever the user saves in the same file meanwhile."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._seen = self._stamp()
        self.project = load_project(path)

    def save(self, *outcomes: Outcome) -> None:
        if self._stamp() not in (self._seen, None):
            self.project = load_project(self._path)
        self.project = self.project.with_entries(*outcomes)
        save_project(self.project, self._path)
        self._seen = self._stamp()

    def _stamp(self) -> tuple[int, int, int] | None:
        if not self._path.exists():
            return None
        status = self._path.stat()
        return status.st_ino, status.st_mtime_ns, status.st_size


class _Keeper(Listener):
    """Saves the provisional results of a run now and then, so that a crash loses little of it."""

    def __init__(self, file: _ProjectFile, entry: Queued | Outcome, progress: Progress) -> None:
        self._file, self._entry, self._listener = file, entry, progress.listener
        self._id: str | None = None
        self._due = 0.0

    def on_progress(self, fraction: float, status: str) -> None:
        self._listener.on_progress(fraction, status)

    def on_log(self, line: str) -> None:
        self._listener.on_log(line)

    def on_interim(self, value: Any) -> None:
        if isinstance(value, Result) and (began := time.monotonic()) >= self._due:
            try:
                self._file.save(self.placed(outcome_of(self._entry, value)))
            except (OSError, Refusal) as problem:  # no reason to give up the run
                self.on_log(f"The run so far could not be saved: {problem}")
            self._due = began + max(_SAVING_SECONDS, (time.monotonic() - began) / _SAVING_SHARE)

    def placed(self, outcome: Outcome) -> Outcome:
        """Each outcome of this run takes the place of the one before."""
        self._id = self._id or outcome.id
        return replace(outcome, id=self._id)
