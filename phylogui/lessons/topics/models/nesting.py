"""The classic nucleotide models, each a special case of the next."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from phylogui.lessons.lesson import Step, ask_number, number
from phylogui.lessons.panels import Panel, Sheet, beside
from phylogui.lessons.topics.models.bases import base_table, frequency_line, frequency_part, without_diagonal
from phylogui.methods.simulate import model_without_data
from phylogui.models.catalog import BASE_PAIRS, FAMILIES
from phylogui.plot.colors import CATEGORIES
from phylogui.runtime.progress import Progress


class Classic(NamedTuple):
    """`simpler` says how it turns into each model that it holds. `values` give example rates, from κ."""

    place: tuple[float, float]
    simpler: dict[str, str]
    values: tuple[float, ...]
    why: str


_EQUAL = "π is equal"
CLASSICS = {
    "JC": Classic((0, 1), {}, (), "Jukes and Cantor (1969): one rate for all changes, and equal base frequencies."),
    "K80": Classic((1, 0.5), {"JC": "κ = 1"}, (1,), "Kimura (1980) gives transitions a rate of their own."),
    "K81": Classic(
        (2, 0), {"K80": "AT = CG = 1"}, (1, 0.125), "Kimura (1981) also divides the transversions into two kinds."
    ),
    "SYM": Classic(
        (4, 0),
        {"K81": "AC = GT, AG = CT, AT = CG"},
        (0.375, 1, 0.125, 0.1875, 1.5),
        "Zharkikh (1994) gives each pair of bases its own rate, and keeps the frequencies equal.",
    ),
    "F81": Classic(
        (1, 1.5), {"JC": _EQUAL}, (), "Felsenstein (1981) frees the base frequencies. Three count, as they add up to 1."
    ),
    "HKY": Classic(
        (2, 1),
        {"K80": _EQUAL, "F81": "κ = 1"},
        (1,),
        "Hasegawa, Kishino and Yano (1985) combine the transition bias with unequal frequencies.",
    ),
    "F84": Classic(
        (2, 2),
        {"K80": _EQUAL, "F81": "k = 0"},
        (0.5,),
        "Felsenstein (1984) does the same in another way: a transition's rate is 1 + k / π(purines), or likewise for "
        "pyrimidines. It equals HKY only if those two are equally common, as they are here.",
    ),
    "TN": Classic(
        (3, 1.5),
        {"HKY": "AG = CT", "F84": "AG and CT follow from one k"},
        (1, 1.5),
        "Tamura and Nei (1993) give each of the two transitions its own rate.",
    ),
    "GTR": Classic(
        (5, 1),
        {"TN": "the four transversions are equal", "SYM": _EQUAL},
        (0.375, 1, 0.125, 0.1875, 1.5),
        "The general time-reversible model (Tavaré 1986) holds all the others. A richer model never fits worse, but "
        "has more to estimate, so model choice weighs the gain against the parameters.",
    ),
}


def _map(current: str) -> Panel:
    def draw(axes: Axes) -> None:
        sheet = Sheet(axes, "Each arrow frees something")
        place = {
            name: 32 + np.divide(entry.place, (5, 2)) * (sheet.width - 64, sheet.height - 64)
            for name, entry in CLASSICS.items()
        }
        for name, entry in CLASSICS.items():
            color = sheet.colors.accent if name == current else sheet.colors.muted
            arrow = {
                "arrowstyle": "-|>",
                "color": color,
                "shrinkA": 23,
                "shrinkB": 23,
                "lw": 2.4 if name == current else 1,
            }
            for simpler in entry.simpler:
                axes.annotate("", tuple(place[name]), tuple(place[simpler]), arrowprops=arrow)
            sheet.badge(place[name][0], place[name][1], name, 14, sheet.colors.accent * (name == current))

    return draw


def steps(progress: Progress, kappa: float, gc: float) -> Iterator[Step]:
    for name, entry in CLASSICS.items():
        family = FAMILIES[name]
        is_unequal = family.frequencies == "F"
        values = "{" + ",".join(f"{share * kappa:g}" for share in entry.values) + "}" if entry.values else ""
        model = model_without_data(name + values + frequency_part(gc) * is_unequal)
        process, rates = model.process(), len(family.parameters)
        exchange, free = model.substitution.exchange(model.x, process.frequencies), rates + 3 * is_unequal
        pairs = list(zip(combinations(range(4), 2), family.classes, strict=True))
        tints = {cell: CATEGORIES[kind - 1] for pair, kind in pairs if kind for cell in (pair, pair[::-1])}
        yield Step(
            f"{name}: {free} free parameter{'s' * (free != 1)}",
            beside(
                _map(name),
                base_table(without_diagonal(process.q), "Q; one colour for each free rate", tints=tints),
                widths=(5, 4),
            ),
            "\n".join(
                [
                    "r: "
                    + ", ".join(
                        f"{text} = {number(exchange[pair], 3)}"
                        for text, (pair, _) in zip(BASE_PAIRS, pairs, strict=True)
                    ),
                    frequency_line(process.frequencies),
                    f"free: {rates} for the rates + {3 * is_unequal} for the frequencies",
                    *(f"it is {simpler} if {how}" for simpler, how in entry.simpler.items()),
                ]
            ),
            entry.why,
            ask_number(f"{name}. {family.sentence} How many free parameters?", free, free + 1, free + 2, abs(free - 1)),
            process,
        )
