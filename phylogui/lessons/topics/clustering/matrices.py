"""Distance matrices as panels."""

from collections.abc import Iterable, Sequence

import numpy as np

from phylogui.data.matrix import DistanceMatrix
from phylogui.lessons.lesson import number
from phylogui.lessons.panels import Panel
from phylogui.lessons.tables import table_panel
from phylogui.lessons.words import lettered


def square_cells(square: np.ndarray) -> list[list[str]]:
    return [
        [number(value) if row != column else "·" for column, value in enumerate(line)]
        for row, line in enumerate(square)
    ]


def both_ways(pairs: Iterable[Sequence[int]]) -> set[tuple[int, int]]:
    return {cell for one, other in pairs for cell in ((one, other), (other, one))}


def matrix_panel(matrix: DistanceMatrix, title: str = "Distances", pairs: Iterable[Sequence[int]] = ()) -> Panel:
    letters, labels = lettered(matrix.names)
    return table_panel(square_cells(matrix.square()), labels, letters, title, both_ways(pairs))
