import argparse
from pathlib import Path

from phylogui.analysis.catalog import TREE_METHODS
from phylogui.analysis.run import run
from phylogui.cli.analyses import about, report_of
from phylogui.cli.options import add_settings, settings_from
from phylogui.cli.output import Report
from phylogui.data.alignment import Alignment
from phylogui.data.contents import Contents
from phylogui.formats.files import read_data, require_writable, write_file
from phylogui.runtime.progress import Progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="an alignment or a distance matrix")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="write the tree; the extension sets the format"
    )
    add_settings(parser, dict.fromkeys(TREE_METHODS.values()))


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    data = read_data(arguments.file)
    method = arguments.method or ("ml" if isinstance(data, Alignment) else "bionj")
    settings = settings_from(arguments, TREE_METHODS[method], method=method)
    if arguments.output:
        require_writable(arguments.output, "trees", inputs=[arguments.file])
    with about(arguments.file):
        result = run(data, settings, progress)
    if arguments.output and result.tree:
        for remark in write_file(arguments.output, Contents(trees=(result.tree,))):
            progress.log(remark)
    return report_of(result)
