"""Dayhoff's PAM matrices, as powers of the first."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from scipy.optimize import brentq

from phylogui.data.alphabet import PROTEIN
from phylogui.lessons.lesson import Step, ask, number
from phylogui.lessons.panels import Panel, Sheet, beside, chart, theme
from phylogui.lessons.processes import differing_share, process_of
from phylogui.lessons.tables import table_panel
from phylogui.lessons.words import raised
from phylogui.models.process import eigen, transition_matrices
from phylogui.plot.colors import BLUE, VERMILION
from phylogui.runtime.progress import Progress

_GROUPED = "CSTPAGNDEQHRKMILVFYW"  # Dayhoff's order, which puts similar amino acids together
_SCORED = "CDEKRILFYW"
_STOPS = (2, 10, 40, 120)
_DARKEST = 0.3
_LAST_DRAWN = 400
_place = PROTEIN.states.index


def _heat_map(chances: np.ndarray, title: str) -> Panel:
    def draw(axes: Axes) -> None:
        sheet, order = Sheet(axes, title), [_place(letter) for letter in _GROUPED]
        cell = min(sheet.width, sheet.height) / 22.5
        left, top = sheet.width / 2 - 10 * cell, 1.1 * cell
        shades = LinearSegmentedColormap.from_list("", [sheet.colors.paper, sheet.colors.accent])
        edges = cell * np.arange(21)
        axes.pcolormesh(
            left + edges, top + edges, np.sqrt(chances[np.ix_(order, order)] / _DARKEST), cmap=shades, vmin=0, vmax=1
        )
        for letter, middle in zip(_GROUPED, edges + cell / 2, strict=False):
            sheet.text(left + middle, top - 0.6 * cell, letter, 9.5)
            sheet.text(left - 0.7 * cell, top + middle, letter, 9.5)
        key = f"from row to column; full colour at {_DARKEST:.0%} or more"
        sheet.text(sheet.width / 2, top + 20.8 * cell, key, 10, color=sheet.colors.muted)

    return draw


def steps(progress: Progress, pam: int) -> Iterator[Step]:
    process = process_of("Dayhoff")
    unit = brentq(lambda length: differing_share(process, length) - 0.01, 0.01, 0.02)
    first = transition_matrices(eigen(process), unit)

    def identity_at(count: int) -> Panel:
        def plot(axes: Axes) -> None:
            counts = np.arange(_LAST_DRAWN + 1)
            identity = 100 * (1 - differing_share(process, counts * unit))
            axes.plot(counts, identity)
            axes.plot(count, identity[count], "o", color=theme().ink, clip_on=False)
            axes.set(xlim=(0, _LAST_DRAWN), ylim=(0, 100))

        return chart(plot, "PAM", "identical sites, %")

    w, n = _place("W"), _place("N")
    yield Step(
        "PAM1: one site in a hundred has changed",
        beside(_heat_map(first, "PAM1"), identity_at(1)),
        f"PAM1 = exp(Q × {number(unit)})\nidentical sites = {process.frequencies @ first.diagonal():.1%}\n"
        f"W stays W: {first[w, w]:.4f}\nN stays N: {first[n, n]:.4f}",
        "Dayhoff and her colleagues (1978) counted the changes between close relatives, where multiple hits are rare. "
        "A PAM is one accepted point mutation per hundred sites. Some amino acids change far more readily than others.",
    )
    for count in (*(stop for stop in _STOPS if stop < pam), pam):
        power = np.linalg.matrix_power(first, count)
        identity = process.frequencies @ power.diagonal()
        slips = max(1 - count / 100, 0), identity / 2, identity - 0.1, (1 + identity) / 2
        guesses = (f"{share:.0%}" for share in slips if abs(share - identity) > 0.04)
        yield Step(
            f"PAM{count} is PAM1 to the power {count}",
            beside(_heat_map(power, f"PAM{count}"), identity_at(count)),
            f"PAM{count} = PAM1{raised(count)} = exp(Q × {number(unit * count)})\nidentical sites = {identity:.1%}\n"
            f"W stays W: {power[w, w]:.4f}\nN stays N: {power[n, n]:.4f}",
            "Multiplying the matrix by itself sums over every path of changes, so it allows for multiple hits. Blocks "
            "appear along the diagonal: amino acids mostly turn into chemically similar ones.",
            ask(f"What share of the sites is identical after {count} PAM?", f"{identity:.0%}", guesses),
            power,
        )
    yield _scores(power, process.frequencies, pam)


def _scores(power: np.ndarray, frequencies: np.ndarray, pam: int) -> Step:
    scores, order = 10 * np.log10(np.maximum(power, 1e-99) / frequencies), [_place(letter) for letter in _SCORED]
    shown = scores[np.ix_(order, order)].round()
    tints = {
        (row, column): BLUE if score > 0 else VERMILION
        for (row, column), score in np.ndenumerate(shown)
        if score > 0 or score < -4
    }
    lines = [
        f"{one} with {other}: 10 log₁₀({power[_place(one), _place(other)]:.4f} / {frequencies[_place(other)]:.4f}) = "
        f"{number(scores[_place(one), _place(other)], 2)}"
        for one, other in ("WW", "DE", "DF")
    ]
    return Step(
        "From probabilities to alignment scores",
        beside(
            table_panel(
                [[number(score) for score in row] for row in shown],
                _SCORED,
                _SCORED,
                f"PAM{pam} scores of ten amino acids",
                tints=tints,
            )
        ),
        "\n".join(["score = 10 log₁₀(chance by descent / chance by accident)", *lines]),
        "A positive score means that the pair is commoner in related proteins than in unrelated ones. Aligners add up "
        "such scores. Tree methods use Q itself, and today mostly newer estimates of it, such as LG.",
        outcome=power,
    )
