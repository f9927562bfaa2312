"""Steps on paper: two to an A4 page."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, cast

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure, SubFigure

from phylogui.formats.atomic import replacing
from phylogui.lessons.lesson import Step
from phylogui.lessons.panels import INCHES, Sheet, styled
from phylogui.plot.colors import Colors
from phylogui.plot.tree.fonts import elided, wrapped
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress

_A4 = (8.27, 11.69)
_ENLARGED = 1.36  # the page is laid out at the size of the pictures, and readers shrink it to the paper
_PAGE = (_A4[0] * _ENLARGED, _A4[1] * _ENLARGED)
_HEAD, _WORDS = 0.7, 2.8
_TYPE, _LEADING = 13, 18


class Slide(NamedTuple):
    heading: str
    step: Step


def slides_of(heading: str, steps: Sequence[Step]) -> list[Slide]:
    return [Slide(f"{heading}, step {place} of {len(steps)}", step) for place, step in enumerate(steps, 1)]


def require_pdf(path: Path) -> None:
    if path.suffix.lower() != ".pdf":
        raise Refusal(f"{path.name}: the name of a handout must end in .pdf.")


def write_handout(path: Path, slides: Sequence[Slide], progress: Progress) -> None:
    require_pdf(path)
    with replacing(path) as file, PdfPages(file) as pdf:
        for first in range(0, len(slides), 2):
            progress.check()
            progress.report(first / len(slides), "Writing the handout")
            with styled(Colors()):
                pdf.savefig(page(slides[first : first + 2]))


def page(slides: Sequence[Slide]) -> Figure:
    figure = Figure(_PAGE)
    side, rows = (_PAGE[0] - INCHES[0]) / 2, [_HEAD, INCHES[1], _WORDS] * 2
    edge = (_PAGE[1] - sum(rows)) / 2
    grid = figure.add_gridspec(8, 3, width_ratios=[side, INCHES[0], side], height_ratios=[edge, *rows, edge])
    for place, slide in enumerate(slides):
        head, picture, words = (figure.add_subfigure(grid[1 + 3 * place + row, 1]) for row in range(3))
        sheet = _sheet(head)
        sheet.text(0, 12, slide.heading, 11, ha="left", color=sheet.colors.muted)
        sheet.text(0, 32, elided(slide.step.title, 17, sheet.width), 16, ha="left", fontweight="bold")
        slide.step.picture(cast(Figure, picture))
        sheet = _sheet(words)
        for row, (line, indent) in enumerate(_lines(slide.step, sheet.width)):
            sheet.text(indent, (row + 0.7) * _LEADING, line, _TYPE, ha="left")
    return figure


def _sheet(area: SubFigure) -> Sheet:
    return Sheet(area.add_axes((0, 0, 1, 1)))


def _lines(step: Step, width: float) -> Iterator[tuple[str, float]]:
    for formula in step.formula.split("\n"):
        yield from ((line, 24) for line in wrapped(formula, _TYPE, width - 24))
    yield "", 0
    yield from ((line, 0) for line in wrapped(step.why, _TYPE, width))
