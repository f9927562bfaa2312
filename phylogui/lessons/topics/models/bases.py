"""What the lessons on nucleotide models share."""

from collections.abc import Collection, Mapping

import numpy as np

from phylogui.lessons.lesson import number
from phylogui.lessons.panels import Panel
from phylogui.lessons.tables import Cell, table_panel

BASES = "ACGT"


def frequency_part(gc: float) -> str:
    """For a model string."""
    weak, strong = (1 - gc) / 2, gc / 2
    return f"+F{{{weak:.4g},{strong:.4g},{strong:.4g},{weak:.4g}}}"


def frequency_line(frequencies: np.ndarray) -> str:
    return ", ".join(f"π({base}) = {number(share)}" for base, share in zip(BASES, frequencies, strict=True))


def base_table(
    values: np.ndarray, title: str, marked: Collection[Cell] = (), tints: Mapping[Cell, str] | None = None
) -> Panel:
    """From the row's base to the column's. NaN is left blank."""
    cells = [["·" if np.isnan(value) else f"{value:z.3f}".replace("-", "−") for value in row] for row in values]
    return table_panel(
        cells, [f"from {base}" for base in BASES], [f"to {base}" for base in BASES], title, marked, tints
    )


def without_diagonal(values: np.ndarray) -> np.ndarray:
    return np.where(np.eye(len(values), dtype=bool), np.nan, values)
