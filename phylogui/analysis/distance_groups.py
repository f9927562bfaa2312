"""Groups of taxa, and the mean distances within and between them."""

import csv
import io
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from phylogui.data.matrix import DistanceMatrix
from phylogui.formats.tables import csv_text, original_text
from phylogui.methods.distance.triangle import pairs_before, span
from phylogui.runtime.errors import Refusal, listed
from phylogui.runtime.progress import Progress

MOST_GROUPS = 500


def parse_groups(text: str, names: Sequence[str], others_allowed: bool = False) -> dict[str, str]:
    """Each listed taxon's group, from the first two columns of a table. Rows before the first taxon are headings."""
    known = set(names)
    rows = max((_rows(text, separator) for separator in ",\t;"), key=lambda rows: _named(rows, known).count(True))
    if not any(named := _named(rows, known)):
        raise Refusal(
            "Groups: no row starts with the name of a taxon and then its group. Give a table with those two columns, "
            "separated by commas, tabs or semicolons."
        )
    above, rows = rows[: named.index(True)], rows[named.index(True) :]
    titles = {title for row in rows for title in row[1:2] if title}
    rows = [row for row in above if titles.intersection(row[1:2])] + rows  # no heading, but a mistyped taxon
    rows = [row for row in rows if row[0] in known or not others_allowed]
    if unknown := [row[0] for row in rows if row[0] not in known]:
        raise Refusal(f"Groups: the data has no taxon named {listed(unknown)}. Check the spelling.")
    groups: dict[str, str] = {}
    for name, *others in rows:
        if others and others[0] and groups.setdefault(name, others[0]) != others[0]:
            raise Refusal(f"Groups: '{name}' is in both '{groups[name]}' and '{others[0]}'. Keep one of them.")
    return groups


def _rows(text: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        rows = [[original_text(cell.strip()) for cell in row] for row in reader]
    except csv.Error:  # an endless cell: this is no table
        return []
    return [row for row in rows if any(row)]


def _named(rows: list[list[str]], known: set[str]) -> list[bool]:
    return [len(row) > 1 and row[0] in known for row in rows]


def groups_text(groups: Mapping[str, str]) -> str:
    return csv_text(("taxon", "group"), groups.items())


def group_means(matrix: DistanceMatrix, groups: Mapping[str, str], progress: Progress) -> list[dict[str, Any]]:
    """A row for each group with itself, then for each two. `net` is the mean between two groups, less the average of
    the means within them (Nei and Li 1979). A group of one has no mean, and counts as 0 there."""
    titles = list(dict.fromkeys(groups.values()))
    if len(titles) > MOST_GROUPS:
        raise Refusal(f"There are {len(titles):,} groups, but at most {MOST_GROUPS} can be compared. Merge some.")
    number = {title: place for place, title in enumerate(titles)}
    group = np.array([number[groups[name]] if name in groups else len(titles) for name in matrix.names])
    sums = np.zeros((len(titles) + 1,) * 2)
    for row in range(1, len(group)):
        progress.check()
        sums[group[row]] += np.bincount(group[:row], matrix.values[span(range(row, row + 1))], len(sums))
    sizes = np.bincount(group, minlength=len(sums)).tolist()
    within = [float(sums[own, own]) / pairs_before(size) if size > 1 else None for own, size in enumerate(sizes)]
    rows = [_row(title, title, pairs_before(sizes[own]), within[own], None) for own, title in enumerate(titles)]
    for one, other in combinations(range(len(titles)), 2):
        pairs = sizes[one] * sizes[other]
        mean = float(sums[one, other] + sums[other, one]) / pairs
        net = mean - ((within[one] or 0) + (within[other] or 0)) / 2
        rows.append(_row(titles[one], titles[other], pairs, mean, net))
    return rows


def _row(group: str, other: str, pairs: int, mean: float | None, net: float | None) -> dict[str, Any]:
    return {"group": group, "with": other, "pairs": pairs, "mean": mean, "net": net}
