"""Running what a project has left unfinished."""

from functools import partial

from phylogui.analysis.project.model import Outcome, Queued
from phylogui.analysis.run import run
from phylogui.runtime.progress import Progress


def finish(entry: Queued | Outcome, progress: Progress) -> Outcome:
    """The entry to put in the project: it takes the place of a queued analysis, and goes beside a stopped one."""
    outcome = partial(Outcome, parent=entry.parent, style=entry.style, data=entry.data)
    if isinstance(entry, Queued):
        result = run(entry.data, entry.settings, progress)
        return outcome(name=result.title, result=result, id=entry.id)
    result = run(entry.data, entry.result.settings, progress, entry.result)
    return outcome(name=result.title, result=result, resumes=entry.id)
