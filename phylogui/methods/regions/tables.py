"""The regions of a subset as tables and as files. Columns count from 1 here, except in BED, which counts from 0."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from phylogui.data.alphabet import Alphabet
from phylogui.data.regions import CLASS_NAMES, GAPS_ONLY, Regions
from phylogui.formats.atomic import replacing
from phylogui.formats.tables import write_csv
from phylogui.runtime.errors import Refusal

FORMATS = {"CSV": ".csv", "BED": ".bed"}

_CLASS_NAMES = np.array(CLASS_NAMES, object)


class RegionTable(NamedTuple):
    """Each row of `columns` is about the alignment's columns from `start` up to `stop`, which BED calls `kinds`."""

    columns: Mapping[str, Sequence[Any] | np.ndarray]
    start: np.ndarray
    stop: np.ndarray
    kinds: np.ndarray


def run_table(regions: Regions) -> RegionTable:
    runs = regions.runs
    columns = {
        "First": runs.start + 1,
        "Last": runs.stop,
        "Length": runs.stop - runs.start,
        "Class": _CLASS_NAMES[runs.kind],
        "Gaps only": runs.count_marked(regions.classes == GAPS_ONLY),
        "Diagnostic": runs.count_marked(regions.diagnostic),
    }
    return RegionTable(columns, runs.start, runs.stop, _CLASS_NAMES[runs.kind])


def diagnostic_table(regions: Regions) -> RegionTable:
    found = np.flatnonzero(regions.diagnostic)
    columns = {"Column": found + 1, "State": shared_symbols(regions)[found]}
    return RegionTable(columns, found, found + 1, np.full(len(found), "diagnostic", object))


def modulus_table(regions: Regions) -> RegionTable:
    """The shared symbol of each stable or insertion column, and each taxon's own symbol in the unstable ones."""
    every, classes = np.arange(regions.alignment.column_count), _CLASS_NAMES[regions.classes]
    columns: dict[str, Any] = {"Column": every + 1, "Class": classes, "Shared": shared_symbols(regions)}
    for row in regions.rows.tolist():
        heading = regions.alignment.names[row]
        while heading in columns:
            heading += " (taxon)"
        columns[heading] = _OwnSymbols(regions, row)
    return RegionTable(columns, every, every + 1, classes)


TABLES: dict[str, Callable[[Regions], RegionTable]] = {
    "regions": run_table,
    "diagnostic": diagnostic_table,
    "modulus": modulus_table,
}


class _OwnSymbols(Sequence[str]):
    """One taxon's symbols in the unstable columns. They are looked up on demand, since there may be millions."""

    def __init__(self, regions: Regions, row: int) -> None:
        self._alignment, self._unstable = regions.alignment, regions.unstable
        self._cells = regions.alignment.cells[row]

    def __len__(self) -> int:
        return len(self._cells)

    def __getitem__(self, column: Any) -> Any:
        return self._alignment.alphabet_at(column).symbol(self._cells[column]) if self._unstable[column] else ""


def shared_symbols(regions: Regions) -> np.ndarray:
    """For each column, the symbol for what all its cells share; "" if it is unstable."""
    symbols = np.empty(regions.alignment.column_count, object)
    for alphabet, columns in regions.alignment.typed_columns():
        keys = regions.shared[columns].astype(np.uint64) << 8 | regions.consensus[columns]
        distinct, places = np.unique(keys, return_inverse=True)
        symbols[columns] = np.array([_symbol(alphabet, *divmod(key, 256)) for key in distinct.tolist()], object)[places]
    return symbols


def _symbol(alphabet: Alphabet, mask: int, commonest: int) -> str:
    """The data's own spelling where it fits, so that RNA keeps its U."""
    if not mask:
        return ""
    for code in (commonest, *np.flatnonzero(alphabet.masks == mask).tolist()):
        if code and alphabet.masks[code] == mask:
            return alphabet.symbol(code)
    return "{" + "".join(state for bit, state in enumerate(alphabet.states + "-") if mask >> bit & 1) + "}"


def table_rows(table: RegionTable) -> Iterator[tuple[Any, ...]]:
    return zip(
        *(each.tolist() if isinstance(each, np.ndarray) else each for each in table.columns.values()), strict=True
    )


def require_table_format(path: Path) -> None:
    if path.suffix.lower() not in FORMATS.values():
        raise Refusal(f"{path.name}: the name of a table of regions must end in .csv or .bed.")


def write_table(path: Path, table: RegionTable) -> None:
    """As CSV or BED, by the extension. In BED the word "alignment" stands where a chromosome would."""
    require_table_format(path)
    if path.suffix.lower() == ".csv":
        write_csv(path, list(table.columns), table_rows(table))
        return
    with replacing(path) as file:
        for start, stop, kind in zip(table.start.tolist(), table.stop.tolist(), table.kinds, strict=True):
            file.write(f"alignment\t{start}\t{stop}\t{kind.replace(' ', '_')}\n".encode())
