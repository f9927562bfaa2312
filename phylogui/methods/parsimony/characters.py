"""The columns of an alignment as parsimony sees them, and what can be said of each without a tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import Alphabet
from phylogui.data.patterns import column_patterns
from phylogui.data.symbol_counts import count_symbols
from phylogui.methods.parsimony.costs import DECIMALS, CostMatrix

_MOST_STATES_TO_SPAN = 12  # the cheapest way to link some states is found by trying every subset


@dataclass(frozen=True, eq=False)
class Block:
    """Columns of one type with the same costs, which are whole numbers.

    `cells` are their distinct patterns (taxa × patterns), and `masks` gives the states that each cell code allows.
    """

    columns: np.ndarray
    pattern_of_column: np.ndarray
    cells: np.ndarray
    alphabet: Alphabet
    states: str
    masks: np.ndarray
    costs: np.ndarray

    @cached_property
    def has_equal_costs(self) -> bool:
        return bool((self.costs + np.eye(len(self.costs)) * self.costs.max() == self.costs.max()).all())

    @cached_property
    def allowed(self) -> np.ndarray:
        """Whether each cell code allows each state."""
        return self.masks[:, None].astype(np.int64) >> np.arange(len(self.states)) & 1 == 1

    @cached_property
    def tip_costs(self) -> np.ndarray:
        """For each cell code and state, the cheapest way from that state to the cell."""
        return np.where(self.allowed[:, None, :], self.costs, self.costs.max()).min(axis=2)

    @cached_property
    def _counts(self) -> tuple[np.ndarray, np.ndarray]:
        """The codes that occur, and how often in each pattern."""
        counts = count_symbols(self.cells)
        return np.array(list(counts)), np.array(list(counts.values()), np.int64)

    @cached_property
    def most(self) -> np.ndarray:
        """For each pattern, its length on the star tree, which no tree exceeds."""
        codes, counts = self._counts
        return (self.tip_costs[codes].T @ counts).min(axis=0)

    @cached_property
    def fewest(self) -> np.ndarray:
        """For each pattern, its length on the tree that suits it best; −1 where that is too hard to find."""
        codes, counts = self._counts
        if self.has_equal_costs:
            return (_fewest_states(self.masks[codes].astype(np.int64), counts > 0) - 1) * self.costs.max()
        if len(self.states) > _MOST_STATES_TO_SPAN:
            return np.where(self.most == 0, 0, -1)
        kinds, _, kind_of_pattern = column_patterns(counts > 0)
        misses = np.arange(1 << len(self.states))[:, None] & self.masks[codes].astype(np.int64) == 0
        spans = _spanning_costs(self.costs)[:, None]
        return np.where(misses @ kinds, self.most.max(), spans).min(axis=0)[kind_of_pattern]

    @cached_property
    def informative(self) -> np.ndarray:
        """Which patterns can favour one tree over another."""
        return self.most > self.fewest

    def weights(self, column_weights: np.ndarray | None = None) -> np.ndarray:
        """How often each pattern counts."""
        own = None if column_weights is None else column_weights[self.columns]
        return np.bincount(self.pattern_of_column, own).astype(np.int64)


@dataclass(frozen=True, eq=False)
class Characters:
    """Lengths are counted in whole numbers of `unit`, so that equally short trees are exactly equal."""

    names: tuple[str, ...]
    blocks: tuple[Block, ...]
    unit: float

    @property
    def column_count(self) -> int:
        return sum(len(block.columns) for block in self.blocks)

    def by_column(self, by_pattern: Sequence[np.ndarray]) -> np.ndarray:
        """From an array for the patterns of each block."""
        values = np.empty(self.column_count, by_pattern[0].dtype)
        for block, part in zip(self.blocks, by_pattern, strict=True):
            values[block.columns] = part[block.pattern_of_column]
        return values

    @cached_property
    def informative(self) -> np.ndarray:
        return self.by_column([block.informative for block in self.blocks])

    @cached_property
    def most(self) -> np.ndarray:
        return self.by_column([block.most for block in self.blocks])

    @cached_property
    def fewest(self) -> np.ndarray:
        return self.by_column([block.fewest for block in self.blocks])

    def length(self, units: int) -> float:
        length = round(int(units) * self.unit, DECIMALS)
        return int(length) if length == int(length) else length

    def whole_length(self, searched: int) -> float:
        """Searches leave out the columns that are as long on every tree."""
        return self.length(searched + self.most[~self.informative].sum())


def characters_of(alignment: Alignment, parts: Sequence[tuple[np.ndarray, CostMatrix]]) -> Characters:
    """Each part is some columns of one type, with costs for just its states, and for the gap last if that is one."""
    parts = [(columns, costs) for columns, costs in parts if len(columns)]
    whole = [np.rint(costs.values * 10**DECIMALS).astype(np.int64) for _, costs in parts]
    divisor = int(np.gcd.reduce(np.concatenate([values.ravel() for values in whole]))) or 1
    blocks = []
    for (columns, costs), values in zip(parts, whole, strict=True):
        alphabet = alignment.alphabet_at(columns[0])
        masks = alphabet.masks if len(costs.states) > alphabet.size else alphabet.state_masks
        cells, _, pattern_of_column = column_patterns(alignment.cells.take(columns, axis=1))
        blocks.append(Block(columns, pattern_of_column, cells, alphabet, costs.states, masks, values // divisor))
    return Characters(alignment.names, tuple(blocks), divisor / 10**DECIMALS)


def _fewest_states(masks: np.ndarray, present: np.ndarray) -> np.ndarray:
    """For each pattern, the fewest states among which every cell finds one of its own."""

    @cache
    def needed(cells: frozenset[int]) -> int:
        if not cells:
            return 0
        narrowest = min(cells, key=int.bit_count)
        bits = (1 << state for state in range(narrowest.bit_length()) if narrowest >> state & 1)
        return 1 + min(needed(frozenset(cell for cell in cells if not cell & bit)) for bit in bits)

    definite = np.bitwise_or.reduce(present * np.where(np.bitwise_count(masks) == 1, masks, 0)[:, None])
    unmet = present & (masks[:, None] & definite == 0)
    fewest = np.bitwise_count(definite).astype(np.int64)
    for pattern in np.flatnonzero(unmet.any(axis=0)):
        fewest[pattern] += needed(frozenset(masks[unmet[:, pattern]].tolist()))
    return fewest


def _spanning_costs(costs: np.ndarray) -> np.ndarray:
    """For each subset of the states, the cost of its minimum spanning tree, which is a smaller one's plus a leaf."""
    subsets = np.arange(1 << len(costs))
    members = subsets[:, None] >> np.arange(len(costs)) & 1 == 1
    spans = np.where(members.sum(axis=1) > 1, costs.sum(), 0)
    for size in range(2, len(costs) + 1):
        for leaf in range(len(costs)):
            chosen = subsets[members[:, leaf] & (members.sum(axis=1) == size)]
            rest = chosen ^ 1 << leaf
            link = np.where(members[rest], costs[leaf], costs.max()).min(axis=1)
            spans[chosen] = np.minimum(spans[chosen], spans[rest] + link)
    return spans


def fit_indices(steps: np.ndarray, fewest: np.ndarray, most: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The consistency index and the retention index; NaN where they are undefined."""
    with np.errstate(invalid="ignore", divide="ignore"):
        known = np.where(fewest < 0, np.nan, fewest)
        return known / steps, (most - steps) / (most - known)
