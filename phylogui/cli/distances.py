"""What the commands on distances share."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from phylogui.analysis.result import Result
from phylogui.analysis.settings import Settings
from phylogui.cli.analyses import about, require_separate
from phylogui.cli.options import add_settings, settings_from
from phylogui.cli.reporting import run_reported
from phylogui.data.contents import Contents, Data
from phylogui.data.matrix import DistanceMatrix
from phylogui.formats.figures import figure_format
from phylogui.formats.files import read_data, write_file
from phylogui.formats.outputs import chosen_format
from phylogui.runtime.progress import Progress

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def add_input(parser: argparse.ArgumentParser, kind: type[Settings]) -> None:
    parser.add_argument("file", type=Path, help="an alignment or a distance matrix")
    add_settings(parser, [kind])


def add_figure(parser: argparse.ArgumentParser, flag: str, what: str) -> None:
    parser.add_argument(flag, type=Path, metavar="FIGURE", help=f"draw {what}, as .svg, .pdf or .png")


def require_outputs(
    arguments: argparse.Namespace, matrices: Sequence[str] = (), figures: Sequence[str] = (), others: Sequence[str] = ()
) -> None:
    """Refuse before the work what could not be written after it. Outputs are given by the names of their options."""
    require_separate(arguments, *matrices, *figures, *others)
    for path in filter(None, (getattr(arguments, name) for name in matrices)):
        chosen_format(path, ("distances",))
    for path in filter(None, (getattr(arguments, name) for name in figures)):
        figure_format(path)


def analyse(arguments: argparse.Namespace, kind: type[Settings], progress: Progress) -> tuple[Data, Result]:
    data, settings = read_data(arguments.file, progress), settings_from(arguments, kind)
    with about(arguments.file):
        return data, run_reported(arguments, data, settings, progress)


def write_matrix(path: Path, matrix: DistanceMatrix, progress: Progress) -> None:
    for remark in write_file(path, Contents(matrix=matrix)):
        progress.log(remark)


def write_figure(path: Path, draw: Callable[["Figure"], object], inches: tuple[float, float] = (7, 5)) -> None:
    from phylogui.plot.chart import on_paper, save_chart

    save_chart(on_paper(draw, inches), path)
