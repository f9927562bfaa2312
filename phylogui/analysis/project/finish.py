"""Running what a project has left unfinished."""

from phylogui.analysis.project.model import Outcome, Queued
from phylogui.analysis.run import run
from phylogui.runtime.progress import Progress


def finish(entry: Queued | Outcome, progress: Progress) -> Outcome:
    """The entry to put in the project: it takes the place of a queued analysis, and goes beside a stopped one."""
    if isinstance(entry, Queued):
        result, lineage = run(entry.data, entry.settings, progress), {"id": entry.id}
    else:
        result, lineage = run(entry.data, entry.result.settings, progress, entry.result), {"resumes": entry.id}
    return Outcome(name=result.title, parent=entry.parent, style=entry.style, data=entry.data, result=result, **lineage)
