"""The faults that make an alignment unfit for any analysis."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from phylogui.data.alignment import Alignment, repeated
from phylogui.data.alphabet import PAD, Alphabet
from phylogui.runtime.errors import Refusal, listed

_KIND_NAMES = {"dna": "DNA", "protein": "protein", "standard": "these morphological characters"}


class Fault(NamedTuple):
    """`problem` names the culprits, which are `rows`, and `column` is where to look in the first of them."""

    kind: str
    problem: str
    remedy: str
    rows: Sequence[int]
    column: int | None = None


def require_sound(alignment: Alignment) -> None:
    if not alignment.taxon_count:
        raise Refusal("There are no sequences.")
    if found := faults(alignment):
        raise Refusal(" ".join(f"{fault.problem} {fault.remedy}" for fault in found))


def faults(alignment: Alignment) -> list[Fault]:
    """In the order in which they are best repaired."""
    found = (name_fault(alignment), empty_fault(alignment), symbol_fault(alignment), length_fault(alignment))
    return [fault for fault in found if fault]


def name_fault(alignment: Alignment) -> Fault | None:
    names = repeated(name for name in alignment.names if name.strip())
    nameless = [row for row, name in enumerate(alignment.names) if not name.strip()]
    problems = [f"More than one sequence is named {listed(names)}."] if names else []
    if nameless:
        others = f", like {len(nameless) - 1:,} more," if len(nameless) > 1 else ""
        problems.append(f"Sequence {nameless[0] + 1:,}{others} has no name.")
    if not problems:
        return None
    shared = set(names)
    rows = [row for row, name in enumerate(alignment.names) if name in shared] + nameless
    return Fault("names", " ".join(problems), "Give each a name of its own.", rows)


def empty_fault(alignment: Alignment) -> Fault | None:
    if not (rows := empty_rows(alignment)):
        return None
    names = listed([alignment.names[row] for row in rows])
    if len(rows) == 1:
        return Fault("empty", f"{names} is empty, or holds only gaps and unknowns.", "Leave it out.", rows)
    return Fault("empty", f"{names} are empty, or hold only gaps and unknowns.", "Leave them out.", rows)


def symbol_fault(alignment: Alignment) -> Fault | None:
    if not (rows := _rows_with_unknowns(alignment)):
        return None
    cells = alignment.cells[rows[0]]
    column = int(unknown_cells(alignment, rows[0]).argmax())
    symbol = chr(cells[column])
    shown = f"'{symbol}'" if symbol.isascii() and symbol.isprintable() else f"a character with code {cells[column]}"
    problem = (
        f"'{alignment.names[rows[0]]}' has {shown} in column {column + 1:,}, "
        f"which is not a symbol of {_KIND_NAMES[alignment.alphabet_at(column).kind]}."
    )
    if rows[1:]:
        problem += f" There are also unknown symbols in {listed([alignment.names[row] for row in rows[1:]], 3)}."
    return Fault("symbols", problem, "Correct it, or replace it with '?'.", rows, column)


def length_fault(alignment: Alignment) -> Fault | None:
    if not is_ragged(alignment):
        return None
    lengths = {row: len(alignment.sequence(row)) for row in _rows_with_data(alignment)}
    if len(tally := Counter(lengths.values())) < 2:
        return None
    usual = max(tally, key=lambda length: (tally[length], length))
    odd = sorted((row for row in lengths if lengths[row] != usual), key=lambda row: -abs(lengths[row] - usual))
    example = next(row for row in lengths if lengths[row] == usual)
    culprits = ", ".join(f"'{alignment.names[row]}' has {lengths[row]:,}" for row in odd[:2])
    more = f", and {len(odd) - 2:,} more differ" if odd[2:] else ""
    problem = (
        f"The sequences differ in length: '{alignment.names[example]}' has {usual:,} symbols, but {culprits}{more}."
    )
    return Fault("unaligned", problem, "They must be aligned first (phylogui align).", odd)


def is_ragged(alignment: Alignment) -> bool:
    return bool((alignment.cells[:, -1:] == PAD).any())


def empty_rows(alignment: Alignment) -> list[int]:
    return sorted(set(range(alignment.taxon_count)) - set(_rows_with_data(alignment)))


def unknown_cells(alignment: Alignment, row: int) -> np.ndarray:
    unknown = np.zeros(alignment.column_count, bool)
    for alphabet, columns in alignment.typed_columns():
        unknown[columns] = alphabet.masks[alignment.cells[row, columns]] == 0
    return unknown


def blank_codes(alphabet: Alphabet) -> np.ndarray:
    """For each code, whether it says nothing: a gap, or a symbol that allows every state."""
    return (alphabet.state_masks == alphabet.any_state) & (alphabet.indices < 0)


def _rows_with_data(alignment: Alignment) -> list[int]:
    return _rows_with_others(alignment, blank_codes, bytes.lstrip)  # which ends at the first datum


def _rows_with_unknowns(alignment: Alignment) -> list[int]:
    return _rows_with_others(alignment, lambda alphabet: alphabet.masks, lambda row, known: row.translate(None, known))


def _rows_with_others(
    alignment: Alignment, usual: Callable[[Alphabet], np.ndarray], remove: Callable[[bytes, bytes], bytes]
) -> list[int]:
    """The rows that have something left once the usual codes are removed. Bytes do this faster than NumPy."""
    found: set[int] = set()
    for alphabet, columns in alignment.typed_columns():
        codes = bytes(np.flatnonzero(usual(alphabet)).tolist())
        found.update(row for row, cells in enumerate(alignment.cells) if remove(cells[columns].tobytes(), codes))
    return sorted(found)
