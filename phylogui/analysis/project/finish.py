"""Running what a project has left unfinished."""

from dataclasses import replace

from phylogui.analysis.project.model import Outcome, Queued
from phylogui.analysis.result import Result
from phylogui.analysis.run import run
from phylogui.runtime.progress import Progress


def finish(entry: Queued | Outcome, progress: Progress) -> Outcome:
    if isinstance(entry, Queued):
        return outcome_of(entry, run(entry.data, entry.settings, progress))
    return outcome_of(entry, run(entry.data, entry.result.settings, progress, entry.result))


def outcome_of(entry: Queued | Outcome, result: Result) -> Outcome:
    """The entry to put in the project: it takes the place of a queued analysis, and goes beside a stopped one."""
    outcome = Outcome(name=result.title, parent=entry.parent, style=entry.style, data=entry.data, result=result)
    return replace(outcome, id=entry.id) if isinstance(entry, Queued) else replace(outcome, resumes=entry.id)
