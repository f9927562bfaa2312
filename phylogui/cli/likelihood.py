"""The files that a likelihood result can give beside its tree."""

import argparse
from pathlib import Path

from phylogui.analysis.likelihood.settings import LikelihoodSettings
from phylogui.analysis.result import Result
from phylogui.analysis.settings import Settings
from phylogui.cli.analyses import require_separate, write_trees
from phylogui.data.alignment import Alignment
from phylogui.data.contents import Contents, Data
from phylogui.formats.files import require_writable, write_file
from phylogui.formats.tables import write_csv
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress

_OUTPUTS = {
    "sites": ("", "write each column's log-likelihood and rate as CSV"),
    "ancestors": ("alignment", "write the most probable sequence of each inner node"),
    "ancestor_table": ("", "write the probability of each ancestral state as CSV"),
    "ancestor_tree": ("trees", "write the tree with the names of the ancestors"),
}


def add_outputs(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("more output, for likelihood")
    for name, (_, purpose) in _OUTPUTS.items():
        group.add_argument("--" + name.replace("_", "-"), type=Path, metavar="FILE", help=purpose)


def check_outputs(arguments: argparse.Namespace, settings: Settings, *other_outputs: str) -> None:
    """Those of `add_outputs`, and the tree's."""
    require_separate(arguments, "output", *_OUTPUTS, *other_outputs)
    if arguments.output:
        require_writable(arguments.output, "trees")
    for name, (kind, _) in _OUTPUTS.items():
        if (path := getattr(arguments, name)) and not isinstance(settings, LikelihoodSettings):
            raise Refusal(
                f"--{name.replace('_', '-')} needs likelihood, and this is {settings.title.lower()}. Leave it out."
            )
        if path and kind:
            require_writable(path, kind)


def write_outputs(arguments: argparse.Namespace, result: Result, data: Data, progress: Progress) -> None:
    if arguments.sites:
        from phylogui.analysis.likelihood.site_table import site_table

        write_csv(arguments.sites, *site_table(result))
    if not (arguments.ancestors or arguments.ancestor_table or arguments.ancestor_tree):
        return
    from phylogui.analysis.likelihood.ancestors import TABLE_HEADER, ancestors_of

    assert isinstance(data, Alignment)
    ancestors = ancestors_of(result, data, Progress())
    for remark in (
        write_file(arguments.ancestors, Contents(alignment=ancestors.alignment)) if arguments.ancestors else ()
    ):
        progress.log(remark)
    if arguments.ancestor_table:
        write_csv(arguments.ancestor_table, TABLE_HEADER, ancestors.rows())
    write_trees(arguments.ancestor_tree, [ancestors.tree], progress)
