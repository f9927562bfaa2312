"""Running an analysis, and writing its methods paragraph and its report where they are asked for."""

import argparse
from functools import partial
from pathlib import Path

from phylogui.analysis.project.model import Outcome
from phylogui.analysis.result import Result
from phylogui.analysis.run import run
from phylogui.analysis.settings import Settings
from phylogui.cli.analyses import require_separate
from phylogui.data.contents import Data
from phylogui.formats.atomic import replacing
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress


def require_html(path: Path | None) -> None:
    if path and path.suffix.lower() not in (".html", ".htm"):
        raise Refusal(f"{path}: a report's name must end in .html.")


def run_reported(arguments: argparse.Namespace, data: Data, settings: Settings, progress: Progress) -> Result:
    require_html(arguments.report)
    require_separate(arguments, "methods_text", "report")
    result = run(data, settings, progress)
    if arguments.methods_text or arguments.report:
        arguments.afterwards.append(partial(_write_up, arguments, result, data))  # so that a failure costs no result
    return result


def _write_up(arguments: argparse.Namespace, result: Result, data: Data) -> None:
    """The command is the user's own, with the seed and the length of run that it came to have."""
    from phylogui.analysis.writeup.paragraph import methods_of

    methods = methods_of(result, data)
    seed = ("--seed", str(result.settings.seed)) * (arguments.seed is None)
    command = methods.command._replace(words=(*arguments.words, *seed))
    if "rounds" in result.values and (result.stopped_early or arguments.time_limit):
        methods = methods._replace(
            caveat=f"To repeat it exactly, give --rounds {result.values['rounds']} and no time limit."
        )
    methods = methods._replace(command=command)
    if arguments.methods_text:
        with replacing(arguments.methods_text) as file:
            file.write(methods.text.encode())
    if arguments.report:
        from phylogui.plot.report import Section, write_report

        section = Section.of(Outcome(name=result.title, data=data, result=result))
        write_report(arguments.report, [section._replace(methods=methods)])
