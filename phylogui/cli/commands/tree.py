import argparse
from pathlib import Path

from phylogui.analysis.catalog import TREE_METHODS
from phylogui.analysis.run import run
from phylogui.cli.analyses import about, add_tree_output, report_of, write_trees
from phylogui.cli.likelihood import add_outputs, check_outputs, write_outputs
from phylogui.cli.options import add_settings, settings_from
from phylogui.cli.output import Report
from phylogui.data.alignment import Alignment
from phylogui.formats.files import read_data
from phylogui.runtime.progress import Progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="an alignment or a distance matrix")
    add_tree_output(parser)
    add_settings(parser, dict.fromkeys(TREE_METHODS.values()))
    add_outputs(parser)


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    data = read_data(arguments.file)
    method = arguments.method or ("ml" if isinstance(data, Alignment) else "bionj")
    settings = settings_from(arguments, TREE_METHODS[method], method=method)
    check_outputs(arguments, settings)
    with about(arguments.file):
        result = run(data, settings, progress)
    write_trees(arguments.output, [result.tree], progress)
    write_outputs(arguments, result, data, progress)
    return report_of(result)
