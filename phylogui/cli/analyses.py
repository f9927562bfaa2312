"""What the subcommands that run an analysis share."""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from phylogui.analysis.result import Result
from phylogui.analysis.run import exclusion_remark
from phylogui.cli.output import Report
from phylogui.data.alignment import Alignment
from phylogui.data.contents import Contents
from phylogui.data.tree import Tree
from phylogui.formats.files import read_alignment, require_free, write_file
from phylogui.formats.newick import to_newick
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress


@contextmanager
def about(*paths: Path | str) -> Iterator[None]:
    """Name the file in a refusal from a layer that sees only its data."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{', '.join(map(str, paths))}: {refusal}") from None


def require_separate(arguments: argparse.Namespace, *output_names: str) -> None:
    """Refuse before the work an output that cannot be written, or that would replace another file of this command."""
    given = dict(vars(arguments))
    outputs = [path for name in output_names if (path := given.pop(name, None))]
    values = (entry for value in given.values() for entry in (value if isinstance(value, list) else [value]))
    inputs = [value for value in values if isinstance(value, Path)]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise Refusal("Two outputs have the same name, so one would be lost. Give each a name of its own.")
    for path in outputs:
        require_free(path, inputs)


def read_used_columns(path: Path, progress: Progress) -> Alignment:
    """For commands that look at columns without going through `run`."""
    alignment = read_alignment(path, progress)
    if alignment.is_excluded.any():
        progress.log(exclusion_remark(alignment))
    return alignment.blanked()


def add_tree_output(parser: argparse.ArgumentParser, what: str = "the tree") -> None:
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help=f"write {what}; the extension sets the format"
    )


def write_trees(path: Path | None, trees: Sequence[Tree | None], progress: Progress) -> None:
    for remark in write_file(path, Contents(trees=tuple(filter(None, trees)))) if path else ():
        progress.log(remark)


def report_of(result: Result) -> Report:
    newick = {"newick": to_newick(result.tree)} if result.tree else {}
    facts = {"seed": result.settings.seed, "seconds": round(result.seconds, 3), "stopped_early": result.stopped_early}
    heading = result.title + (" (stopped early)" if result.stopped_early else "")
    lines = [heading, *result.summary, f"Seed: {result.settings.seed}", *newick.values()]
    return Report({**newick, **result.values, **facts}, "\n".join(lines))
