import argparse
from dataclasses import replace
from pathlib import Path

import msgspec

from phylogui.analysis.project.file import load_project, save_project
from phylogui.analysis.project.finish import finish
from phylogui.analysis.project.model import Outcome, Queued
from phylogui.cli.analyses import report_of
from phylogui.cli.output import Report
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress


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
            outcome = finish(_seeded(entry, arguments.seed), part)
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
