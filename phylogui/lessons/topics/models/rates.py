"""The rate matrix Q, and the probabilities P(t) = exp(Qt), under HKY."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

from phylogui.data.alphabet import DNA
from phylogui.lessons.lesson import Step, ask, ask_number, number
from phylogui.lessons.panels import Panel, beside, chart, theme
from phylogui.lessons.processes import differing_share
from phylogui.lessons.topics.models.bases import BASES, base_table, frequency_line, frequency_part, without_diagonal
from phylogui.methods.simulate import model_without_data
from phylogui.models.process import Process, eigen, transition_matrices
from phylogui.plot.colors import state_colors
from phylogui.runtime.progress import Progress

_A_TO_G = (0, 2)
_DIAGONAL = [(base, base) for base in range(4)]
_FIRST_ROW = [(0, base) for base in range(4)]
_LONG = 50


def _curves(process: Process, length: float, longest: float) -> Panel:
    def plot(axes: Axes) -> None:
        system, lengths = eigen(process), np.linspace(0, longest, 300)
        rows, here = (transition_matrices(system, each)[..., 0, :] for each in (lengths, length))
        for base, (color, dashes) in enumerate(zip(state_colors(DNA), ("-", "--", "-.", ":"), strict=True)):
            axes.plot(lengths, rows[:, base], dashes, color=color, label=f"to {BASES[base]}")
            axes.plot(length, here[base], "o", color=color, clip_on=False)
        axes.axvline(length, color=theme().muted, linewidth=0.8)
        axes.set(xlim=(0, longest), ylim=(0, 1))
        axes.legend(loc="upper right", ncols=2)

    return chart(plot, "t: substitutions per site", "probability", "From A")


def steps(progress: Progress, kappa: float, gc: float, length: float) -> Iterator[Step]:
    model = model_without_data(f"HKY{{{kappa}}}{frequency_part(gc)}")
    process = model.process()
    yield from _building(process, model.substitution.exchange(model.x, process.frequencies), kappa)
    yield from _running(process, length)


def _building(process: Process, exchange: np.ndarray, kappa: float) -> Iterator[Step]:
    shares = process.frequencies
    unit = process.q[0, 1] / (exchange[0, 1] * shares[1])
    raw = process.q / unit
    exchanges = base_table(without_diagonal(exchange), "Exchange rates r", [_A_TO_G])
    yield Step(
        "Two things set the rate of a change",
        beside(exchanges),
        f"r = κ = {number(kappa)} for transitions, and 1 for transversions\n{frequency_line(shares)}",
        "This is the HKY model. r says how readily two bases exchange, and π how common each base is in the long run. "
        "It is a Markov model: what happens next depends only on the present base.",
    )
    yield Step(
        "Rate = exchange rate × frequency of the new base",
        beside(exchanges, base_table(without_diagonal(raw), "r × π", [_A_TO_G])),
        f"A to G: {number(kappa)} × {number(shares[2])} = {number(raw[0, 2])}\n"
        f"G to A: {number(kappa)} × {number(shares[0])} = {number(raw[2, 0])}\n"
        f"flow each way: {number(shares[0])} × {number(raw[0, 2])} = {number(shares[2])} × {number(raw[2, 0])}",
        "As many sites go from A to G as from G to A. So the model is reversible: it looks the same backwards in time, "
        "and cannot tell where a tree's root is.",
        ask_number(
            "The rate is r times π of the new base. What is it from A to G?", raw[0, 2], raw[2, 0], raw[0, 1], kappa
        ),
    )
    yield Step(
        "Each row adds up to 0",
        beside(exchanges, base_table(raw, "With the diagonal", _DIAGONAL)),
        f"A to A: −({' + '.join(map(number, raw[0, 1:]))}) = {number(raw[0, 0])}",
        "The diagonal is minus the rate of leaving a base: what flows into the other bases flows out of this one.",
        ask_number("What must stand at A to A, for its row to add up to 0?", raw[0, 0], -raw[0, 0], 1 + raw[0, 0], 0),
    )
    leaving = " + ".join(
        f"{number(share)} × {number(-rate)}" for share, rate in zip(shares, raw.diagonal(), strict=True)
    )
    yield Step(
        "Scale Q to one substitution per unit of time",
        beside(base_table(raw, "Unscaled", [_A_TO_G]), base_table(process.q, "Q", [_A_TO_G])),
        f"mean rate = {leaving} = {number(1 / unit)}\n"
        f"Q(A, G) = {number(raw[0, 2])} / {number(1 / unit)} = {number(process.q[0, 2])}",
        "Sequences show only rate × time. With the mean rate set to 1, a branch length t is the expected number of "
        "substitutions per site.",
    )


def _running(process: Process, length: float) -> Iterator[Step]:
    system, t = eigen(process), number(length)
    chances, twice, at_last = transition_matrices(system, np.array([length, 2 * length, _LONG]))
    first, second = (np.linalg.matrix_power(process.q * length, power)[_A_TO_G] for power in (1, 2))
    table = base_table(chances, f"P({t})", [_A_TO_G])
    yield Step(
        "P(t) = exp(Qt)",
        beside(base_table(process.q, "Q", [_A_TO_G]), table),
        f"exp(Qt) = I + Qt + (Qt)²/2 + …\n"
        f"A to G: 0 + {number(first)} {'−+'[int(second >= 0)]} {number(abs(second) / 2)} + … "
        f"= {number(chances[_A_TO_G])}",
        "P(t) is the chance of ending in each base, by any number of changes on the way. On a very short branch, "
        "I + Qt is enough. The further terms allow for multiple hits.",
    )
    yield Step(
        "Each row of P(t) is a forecast",
        beside(base_table(chances, f"P({t})", _FIRST_ROW), _curves(process, length, 3)),
        f"from A: {' + '.join(f'{chance:.3f}' for chance in chances[0])} = 1\n"
        f"sites that differ after {t} substitutions per site: {number(float(differing_share(process, length)), 3)}",
        "At t = 0 nothing has changed. As t grows, the starting base matters less and less. Move the sliders: κ sets "
        "how soon G catches up, and the frequencies set where the curves end.",
        ask("What does each row of P(t) add up to?", "1", ("0", "t")),
        chances,
    )
    ways = [f"{chances[0, via]:.3f} × {chances[via, 2]:.3f}" for via in range(4)]
    yield Step(
        "Two branches in a row multiply",
        beside(
            base_table(chances, f"P({t})", [*_FIRST_ROW, *((via, 2) for via in range(4))]),
            base_table(twice, f"P({number(2 * length)})", [_A_TO_G]),
        ),
        f"P(2t) = P(t) × P(t)\nA to G: {' + '.join(ways)} = {twice[_A_TO_G]:.3f}",
        "To get from A to G, a site passes through one of the four bases halfway. Summing over an unseen base in this "
        "way is also how the likelihood of a tree is found.",
    )
    yield Step(
        "In the long run, the start is forgotten",
        beside(base_table(at_last, f"P({_LONG})"), _curves(process, length, 10)),
        frequency_line(process.frequencies),
        "Every row approaches π, the stationary frequencies. After a very long branch, a base says nothing about its "
        "ancestor.",
        ask("What does the row of A approach, on a very long branch?", "π", ("1, 0, 0, 0", "0, 0, 0, 0")),
    )
