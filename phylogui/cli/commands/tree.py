import argparse
from pathlib import Path

from phylogui.analysis.bayes import BayesTree
from phylogui.analysis.catalog import TREE_METHODS
from phylogui.analysis.settings import Settings
from phylogui.cli.analyses import about, add_tree_output, report_of, write_trees
from phylogui.cli.likelihood import add_outputs, check_outputs, write_outputs
from phylogui.cli.options import add_settings, settings_from
from phylogui.cli.output import Report
from phylogui.cli.reporting import run_reported
from phylogui.data.alignment import Alignment
from phylogui.formats.files import read_data, require_free, require_writable
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="an alignment or a distance matrix")
    add_tree_output(parser)
    add_settings(parser, dict.fromkeys(TREE_METHODS.values()))
    add_outputs(parser)
    parser.add_argument("--samples", metavar="PREFIX", help="Bayes: write PREFIX.run1.p, PREFIX.run1.t and so on")
    parser.add_argument("--all-trees", type=Path, metavar="FILE", help="write every tree that the method keeps")


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    data = read_data(arguments.file, progress)
    method = arguments.method or ("ml" if isinstance(data, Alignment) else "bionj")
    settings = settings_from(arguments, TREE_METHODS[method], method=method)
    check_outputs(arguments, settings, "all_trees")
    _check_more_outputs(arguments, settings)
    with about(arguments.file):
        result = run_reported(arguments, data, settings, progress)
    write_trees(arguments.output, [result.tree], progress)
    write_outputs(arguments, result, data, progress)
    write_trees(arguments.all_trees, result.trees or [result.tree], progress)
    if arguments.samples:
        from phylogui.analysis.bayes.samples import write_samples

        for remark in write_samples(result, data.names, arguments.samples):
            progress.log(remark)
    return report_of(result)


def _check_more_outputs(arguments: argparse.Namespace, settings: Settings) -> None:
    if arguments.all_trees:
        require_writable(arguments.all_trees, "trees")
    if arguments.samples:
        if not isinstance(settings, BayesTree):
            raise Refusal("--samples needs --method bayes. Leave it out.")
        require_free(f"{arguments.samples}.run1.t", [arguments.file])
