"""What comparing the rows of an alignment reveals."""

import hashlib

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import Alphabet
from phylogui.runtime.progress import Progress

_SIGNIFICANCE = 0.05


def identical_groups(alignment: Alignment) -> list[list[int]]:
    groups: dict[bytes, list[int]] = {}
    for row, cells in enumerate(alignment.cells):
        groups.setdefault(hashlib.sha256(cells.tobytes()).digest(), []).append(row)
    return [rows for rows in groups.values() if len(rows) > 1]


def disjoint_pairs(alignment: Alignment, progress: Progress) -> list[tuple[int, int]]:
    """Pairs with no column in which both have a definite state. Without the first of each pair, which has the less
    data, no such pair is left."""
    bits = _definite_bits(alignment)
    counts = np.bitwise_count(bits).sum(axis=1, dtype=np.int64)
    order = np.argsort(-counts, kind="stable")
    kept, pairs = np.zeros(alignment.taxon_count, bool), []
    for row in order[counts[order] > 0].tolist():
        progress.check()
        # Two rows that fill more than all the columns between them must meet.
        others = np.flatnonzero(kept & (counts + counts[row] <= alignment.column_count))
        words = np.flatnonzero(bits[row])
        for some in (words[:: len(words) // 8 + 1], words):  # a few words rule out nearly all
            others = others[~(bits[np.ix_(others, some)] & bits[row, some]).any(axis=1)]
        if len(others):
            pairs.append((row, int(others[0])))
        else:
            kept[row] = True
    return pairs


def _definite_bits(alignment: Alignment) -> np.ndarray:
    bits = np.zeros((alignment.taxon_count, -(-alignment.column_count // 64)), np.uint64)
    definite = np.zeros(64 * bits.shape[1], bool)
    tables = [((alphabet.indices >= 0).tobytes(), columns) for alphabet, columns in alignment.typed_columns()]
    for row, cells in enumerate(alignment.cells):
        for table, columns in tables:
            definite[: len(cells)][columns] = np.frombuffer(cells[columns].tobytes().translate(table), bool)
        bits[row] = np.packbits(definite).view(np.uint64)
    return bits


def skewed_rows(alignment: Alignment, progress: Progress) -> list[int]:
    """The rows whose composition differs from that of all, by a χ² test corrected for the number of rows. The most
    skewed come first."""
    from scipy.special import chdtri

    excess = np.zeros(alignment.taxon_count)
    for alphabet, columns in alignment.typed_columns():
        if alphabet.kind == "standard":
            continue
        counts = np.array([_composition(cells[columns], alphabet, progress) for cells in alignment.cells], float)
        counts = counts[:, counts.any(axis=0)]
        if counts.shape[1] > 1:
            expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
            statistic = ((counts - expected) ** 2 / np.maximum(expected, 1)).sum(axis=1)
            excess = np.maximum(excess, statistic / chdtri(counts.shape[1] - 1, _SIGNIFICANCE / len(counts)))
    return np.argsort(-excess, kind="stable")[: np.count_nonzero(excess > 1)].tolist()


def _composition(cells: np.ndarray, alphabet: Alphabet, progress: Progress) -> np.ndarray:
    progress.check()
    return np.bincount(alphabet.indices + 1, np.bincount(cells, minlength=256))[1:]
