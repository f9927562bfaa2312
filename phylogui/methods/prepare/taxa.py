"""Renaming, reordering and leaving out taxa."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from phylogui.data.alignment import Alignment, repeated
from phylogui.data.alphabet import PAD
from phylogui.data.matrix import DistanceMatrix
from phylogui.data.soundness import is_ragged
from phylogui.runtime.errors import Refusal, listed

Taxa = TypeVar("Taxa", bound=Alignment | DistanceMatrix)


def rows_named(names: Sequence[str], wanted: Iterable[str]) -> list[int]:
    """Every row with one of the wanted names, in the order wanted."""
    rows: dict[str, list[int]] = {}
    for row, name in enumerate(names):
        rows.setdefault(name, []).append(row)
    wanted = dict.fromkeys(wanted)
    if unknown := [name for name in wanted if name not in rows]:
        raise Refusal(f"There is no taxon named {listed(unknown)}. Check the spelling.")
    return [row for name in wanted for row in rows[name]]


def with_rows(data: Taxa, rows: Sequence[int]) -> Taxa:
    """These taxa, in this order."""
    if not rows:
        raise Refusal("That would leave no taxa. Keep at least one.")
    if list(rows) == list(range(data.taxon_count)):
        return data
    names = tuple(data.names[row] for row in rows)
    if isinstance(data, DistanceMatrix):
        return replace(data, names=names, values=data.square()[np.ix_(rows, rows)][np.tri(len(rows), k=-1, dtype=bool)])
    cells = data.cells[list(rows)]
    if is_ragged(data):  # the longest sequence may have gone
        cells = np.ascontiguousarray(cells[:, : np.count_nonzero(cells.max(axis=0) != PAD)])
    return replace(data, names=names, cells=cells)


def without_rows(data: Taxa, rows: Iterable[int]) -> Taxa:
    return with_rows(data, sorted(set(range(data.taxon_count)) - set(rows)))


def with_first(data: Taxa, rows: Sequence[int]) -> Taxa:
    return with_rows(data, list(dict.fromkeys([*rows, *range(data.taxon_count)])))


def sorted_by_name(data: Taxa) -> Taxa:
    """In the order that people expect: case is ignored, and t2 comes before t10."""

    def key(row: int) -> list[tuple[int, str]]:
        parts = re.split(r"0*([0-9]+)", data.names[row].casefold())
        return [(len(part) if place % 2 else 0, part) for place, part in enumerate(parts)]

    return with_rows(data, sorted(range(data.taxon_count), key=key))


def moved(data: Taxa, rows: Iterable[int], up: bool) -> Taxa:
    """With these taxa one place up or down, as far as there is room."""
    moving, order = set(rows), list(range(data.taxon_count))[:: 1 if up else -1]
    for place in range(1, len(order)):
        if order[place] in moving and order[place - 1] not in moving:
            order[place - 1], order[place] = order[place], order[place - 1]
    return with_rows(data, order[:: 1 if up else -1])


def with_names(data: Taxa, names: Iterable[str]) -> Taxa:
    """Names that were repeated before may stay so, but no new clash is allowed."""
    names = tuple(
        old if new == old else " ".join(new.splitlines()).strip() for old, new in zip(data.names, names, strict=True)
    )
    changed = [(old, new) for old, new in zip(data.names, names, strict=True) if old != new]
    if lost := [old for old, new in changed if not new]:
        raise Refusal(f"{listed(lost)} would have no name. Give every taxon a name.")
    if clashes := sorted(set(repeated(names)) & {new for _, new in changed}):
        raise Refusal(f"More than one taxon would be named {listed(clashes)}. Give each a name of its own.")
    return replace(data, names=names) if changed else data


def edited_name(name: str, replacements: Iterable[Sequence[str]], first_words: int | None = None) -> str:
    """With each (old, new) text replaced, and then cut after so many words."""
    for old, new in replacements:
        name = name.replace(old, new) if old else name
    return name if first_words is None else " ".join(name.split()[: max(first_words, 0)])
