"""What the subcommands that run an analysis share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from phylogui.analysis.result import Result
from phylogui.cli.output import Report
from phylogui.formats.newick import to_newick
from phylogui.runtime.errors import Refusal


@contextmanager
def about(path: Path) -> Iterator[None]:
    """Name the file in a refusal from a layer that sees only its data."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from None


def report_of(result: Result) -> Report:
    newick = {"newick": to_newick(result.tree)} if result.tree else {}
    facts = {"seed": result.settings.seed, "seconds": round(result.seconds, 3), "stopped_early": result.stopped_early}
    heading = result.title + (" (stopped early)" if result.stopped_early else "")
    lines = [heading, *result.summary, f"Seed: {result.settings.seed}", *newick.values()]
    return Report({**newick, **result.values, **facts}, "\n".join(lines))
