"""Stable, unstable and insertion regions (Shen and Tuszynski 2008): the classes of the columns for a set of taxa."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from phylogui.data.alignment import Alignment, Indices
from phylogui.data.alphabet import GAP, MISSING, PAD, Alphabet
from phylogui.data.symbol_counts import SymbolCounts, count_symbols, without
from phylogui.data.tree import Tree

STABLE, UNSTABLE, INSERTION, GAPS_ONLY = range(4)  # the last is a shade of UNSTABLE
CLASS_NAMES = ("stable", "unstable", "insertion", "gaps only")


class Runs(NamedTuple):
    """The regions: maximal runs of one class, each from `start` up to `stop`."""

    start: np.ndarray
    stop: np.ndarray
    kind: np.ndarray

    def count_marked(self, marked: np.ndarray) -> np.ndarray:
        """How many of the marked columns each run has."""
        before = np.concatenate([[0], np.cumsum(marked)])
        return before[self.stop] - before[self.start]


@dataclass(frozen=True, eq=False)
class Regions:
    """For each column over these `rows`: its class, the mask that all cells share, whether it is diagnostic, and the
    code of the commonest cell."""

    alignment: Alignment
    rows: np.ndarray
    classes: np.ndarray
    shared: np.ndarray
    diagnostic: np.ndarray
    consensus: np.ndarray

    @cached_property
    def unstable(self) -> np.ndarray:
        return self.shared == 0

    @cached_property
    def counts(self) -> dict[str, int]:
        """Columns by class. The unstable ones include those that are `gaps_only`."""
        stable, unstable, insertion, gaps_only = np.bincount(self.classes, minlength=4).tolist()
        return {"stable": stable, "unstable": unstable + gaps_only, "insertion": insertion, "gaps_only": gaps_only}

    @cached_property
    def runs(self) -> Runs:
        kinds = np.where(self.unstable, UNSTABLE, self.classes).astype(int)
        edges = np.flatnonzero(np.diff(kinds, prepend=-1, append=-1))
        return Runs(edges[:-1], edges[1:], kinds[edges[:-1]])

    @property
    def scope(self) -> str:
        count, total = len(self.rows), self.alignment.taxon_count
        return f"{count:,} of {total:,} taxa" if count < total else f"all {total:,} taxa" if total > 1 else "1 taxon"

    def describe(self) -> str:
        stable, unstable, insertion, gaps_only = self.counts.values()
        through_gaps = f" ({gaps_only:,} only through gaps)" if gaps_only else ""
        return f"{stable:,} stable, {unstable:,} unstable{through_gaps}, {insertion:,} insertion"


class RegionFinder:
    """The regions of any subset of one alignment's rows, for a pass over at most half of them."""

    def __init__(self, alignment: Alignment) -> None:
        self.alignment = alignment

    @cached_property
    def _all_counts(self) -> SymbolCounts:
        return count_symbols(self.alignment.cells)

    def find(self, rows: Indices | None = None, gaps_as_missing: bool = False) -> Regions:
        """The regions of these rows, or of all. A stable column is diagnostic if no other taxon can have any of the
        states that they share; with no other taxon, none is."""
        alignment = self.alignment
        chosen = np.zeros(alignment.taxon_count, bool)
        chosen[slice(None) if rows is None else np.asarray(rows, np.intp)] = True
        inside, outside = self._counts_of(chosen)
        classes, diagnostic = np.zeros(alignment.column_count, np.uint8), np.zeros(alignment.column_count, bool)
        shared = np.zeros(alignment.column_count, mask_type(alignment))
        for alphabet, columns in alignment.typed_columns():
            masks = cell_masks(alphabet, gaps_as_missing)
            common = shared[columns] = _shared(inside, columns, masks)
            but_for_gaps = _shared(inside, columns, cell_masks(alphabet, True)) & alphabet.any_state
            cases = [(common & alphabet.gap_bit) > 0, common > 0, but_for_gaps > 0]
            classes[columns] = np.select(cases, [INSERTION, STABLE, GAPS_ONLY], UNSTABLE)
            diagnostic[columns] = (common & ~_shared(outside, columns, ~masks)) == 0
        diagnostic &= (classes == STABLE) & ~chosen.all()
        consensus = _consensus(inside, alignment.column_count)
        return Regions(alignment, np.flatnonzero(chosen), classes, shared, diagnostic, consensus)

    def settled_on(self, tree: Tree, node: int, gaps_as_missing: bool = False) -> np.ndarray:
        """The columns that become stable on a branch: unstable in the parent's clade, but not in the node's."""

        def unstable(clade: int) -> np.ndarray:
            return self.find(self.alignment.rows_named(tree.clade_names(clade)), gaps_as_missing).unstable

        return ~unstable(node) & (unstable(tree.parent[node]) if node else True)

    def _counts_of(self, chosen: np.ndarray) -> tuple[SymbolCounts, SymbolCounts]:
        few = 2 * chosen.sum() <= len(chosen)
        smaller = count_symbols(self.alignment.cells, np.flatnonzero(chosen == few))
        larger = without(self._all_counts, smaller)
        return (smaller, larger) if few else (larger, smaller)


def find_regions(alignment: Alignment, rows: Indices | None = None, gaps_as_missing: bool = False) -> Regions:
    return RegionFinder(alignment).find(rows, gaps_as_missing)


def cell_masks(alphabet: Alphabet, gaps_as_missing: bool) -> np.ndarray:
    """Each code's set of states and gap. An unknown symbol, which only the window lets through, reads as `?`."""
    masks = np.where(alphabet.masks == 0, alphabet.masks[MISSING], alphabet.masks)
    if gaps_as_missing:
        masks[[GAP, PAD]] = masks[MISSING]
    return masks


def mask_type(alignment: Alignment) -> np.dtype:
    return np.result_type(*(alphabet.masks for alphabet in alignment.alphabets))


def _shared(counts: SymbolCounts, columns: slice | np.ndarray, masks: np.ndarray) -> np.ndarray:
    """The intersection of the masks of the codes that occur in each of these columns."""
    excluded = np.zeros(1, masks.dtype)
    for code, count in counts.items():
        excluded = excluded | (count[columns] > 0) * ~masks[code]
    return ~excluded


def _consensus(counts: SymbolCounts, column_count: int) -> np.ndarray:
    """Ties go to the last symbol in ASCII order, so that a residue wins over a gap."""
    consensus, most = np.full(column_count, PAD, np.uint8), np.ones(column_count, np.uint32)
    for code in sorted(counts.keys() - {PAD}):
        np.putmask(consensus, counts[code] >= most, code)
        np.maximum(most, counts[code], out=most)
    return consensus
