"""What each change of state costs: the presets, and the table as people write it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from phylogui.data.alphabet import Alphabet
from phylogui.runtime.errors import Refusal, listed

DECIMALS, DEAREST = 3, 100
_EXAMPLE = "Give a line of state symbols, then a line for each state with its symbol and its costs."


@dataclass(frozen=True, eq=False)
class CostMatrix:
    """`values[i, j]` is the cost of a change between `states[i]` and `states[j]`."""

    states: str
    values: np.ndarray

    def covering(self, states: str) -> "CostMatrix":
        """The costs among these states. A gap that has no costs of its own is as dear as the dearest change."""
        if absent := [state for state in states if state not in self.states + "-"]:
            raise Refusal(f"The cost matrix has no state {listed(absent)}, which the data has. Add a row and a column.")
        places = [self.states.find(state) for state in states]
        values = np.pad(self.values, (0, 1), constant_values=self.values.max())[np.ix_(places, places)]
        np.fill_diagonal(values, 0)
        return CostMatrix(states, values)

    def text(self) -> str:
        rows = [[state, *(f"{cost:g}" for cost in row)] for state, row in zip(self.states, self.values, strict=True)]
        return "\n".join("\t".join(row) for row in [["", *self.states], *rows])


def equal_costs(states: str) -> CostMatrix:
    return CostMatrix(states, 1 - np.eye(len(states)))


def transversion_costs(transversion: float, transition: float = 1) -> CostMatrix:
    is_purine = np.array([base in "AG" for base in "ACGT"])
    return CostMatrix("ACGT", np.where(is_purine[:, None] == is_purine, transition, transversion) * (1 - np.eye(4)))


def ordered_costs(states: str) -> CostMatrix:
    """One step between neighbours in the order 0 to 9, then A to Z, whether or not the data has the states between."""
    ranks = np.array([int(state, 36) if state.isalnum() else -1 for state in states])
    if (ranks < 0).any():  # such as + and ~, whose only order is that of the file
        ranks = np.arange(len(states))
    return CostMatrix(states, np.abs(ranks[:, None] - ranks).astype(float))


def presets_for(alphabet: Alphabet) -> dict[str, CostMatrix]:
    presets = {"Equal costs": equal_costs(alphabet.states)}
    if alphabet.kind == "dna":
        presets |= {f"Transitions 1, transversions {cost}": transversion_costs(cost) for cost in (2, 2.5, 5)}
        presets["Transversions only"] = transversion_costs(1, transition=0)
    if alphabet.kind == "standard":
        presets["Ordered states"] = ordered_costs(alphabet.states)
    return presets


def alphabet_for(matrix: CostMatrix, alphabets: Sequence[Alphabet]) -> Alphabet:
    """In mixed data, a cost matrix is for the type whose states are most like its own."""
    return min(alphabets, key=lambda alphabet: len(set(alphabet.states) ^ set(matrix.states)))


def parse_costs(text: str) -> CostMatrix:
    """From a square table or its lower half, after any title. The rows need not be named."""
    rows = [cells for line in text.upper().splitlines() if (cells := _cells(line))]
    starts = (place for place, row in enumerate(rows) if _states_of(row, len(rows) - place - 1))
    if (start := next(starts, None)) is None:
        raise Refusal(f"The cost matrix has no line of states with as many lines of costs below it. {_EXAMPLE}")
    states = _states_of(rows[start], len(rows) - start - 1)
    values = _square(states, rows[start + 1 :])
    return checked(CostMatrix(states.replace("U", "T") if set(states) - {"-"} == set("ACGU") else states, values))


def _cells(line: str) -> list[str]:
    """Commas part cells, unless something else does and they stand between digits, as decimal signs."""
    if re.search(r"[;\t]|[^,\s] +[^,\s]", line.strip()):
        line = re.sub(r"(?<=\d),(?=\d)", ".", line)
    return re.findall(r"[^\s,;\"'\[\]]+", line)


def _states_of(row: list[str], count: int) -> str:
    """The states of a heading, whose corner may hold a word, or nothing if this is not the heading of `count` rows."""
    symbols = row[-count:] if count > 1 and len(row) >= count else []
    return "".join(symbols) if all(len(symbol) == 1 for symbol in symbols) and len(set(symbols)) == count else ""


def _square(states: str, rows: list[list[str]]) -> np.ndarray:
    size = len(states)
    named = sorted(row[0] for row in rows) == sorted(states) and len(rows[-1]) != size
    named |= not states[0].isdigit() and rows[0][0] in states
    if named:
        if absent := sorted(set(states) - {row[0] for row in rows}):
            raise Refusal(f"The cost matrix has no row for {listed(absent)}. {_EXAMPLE}")
        rows = [row[1:] for row in sorted(rows, key=lambda row: states.index(row[0]))]
    lengths = [len(row) for row in rows]
    is_half = lengths in (list(range(size)), list(range(1, size + 1)))
    values = np.zeros((size, size))
    for place, row in enumerate(rows):
        if not is_half and len(row) != size:
            raise Refusal(f"Row {states[place]} of the cost matrix has {len(row)} costs, but needs {size}. {_EXAMPLE}")
        for other, cell in enumerate(row):
            values[place, other] = 0 if other == place and cell in (".", "-") else cost_in(cell, states[place])
    return values + np.tril(values, -1).T if is_half else values


def cost_in(cell: str, state: str) -> float:
    try:
        return float(cell)
    except ValueError:
        raise Refusal(f"Row {state} of the cost matrix holds '{cell}'. Write a number there.") from None


def checked(matrix: CostMatrix) -> CostMatrix:
    """Rounded to `DECIMALS`, and refused unless the length of a tree is the same from every root and resolution."""
    states, values = matrix.states, matrix.values.round(DECIMALS)
    for one, two in np.argwhere(~((values >= 0) & (values <= DEAREST))):
        raise Refusal(f"{states[one]} to {states[two]} costs {values[one, two]:g}. Use costs from 0 to {DEAREST}.")
    for one in np.flatnonzero(values.diagonal()):
        raise Refusal(f"{states[one]} to {states[one]} costs {values[one, one]:g}, but is no change. Make it 0.")
    for one, two in np.argwhere(values != values.T):
        raise Refusal(
            f"{states[one]} to {states[two]} costs {values[one, two]:g}, but the way back costs {values[two, one]:g}. "
            "Make them equal, since the trees have no root."
        )
    if not values.any():
        raise Refusal("Every cost is 0, so all trees would be equally short. Give some change a cost.")
    detours = values[:, :, None] + values
    for one, two in np.argwhere(detours.min(axis=1) < values - 1e-9):
        between = detours[one, :, two].argmin()
        raise Refusal(
            f"{states[one]} to {states[two]} costs {values[one, two]:g}, but only {detours[one, between, two]:g} by "
            f"way of {states[between]}. No change may cost more than a detour: lower it, or raise the others."
        )
    return CostMatrix(states, values)
