"""What shared words (k-mers) reveal without aligning: sequences from the other strand, and rows that do not line up."""

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import DNA, GAP, Alphabet
from phylogui.methods.prepare.cells import residues
from phylogui.runtime.progress import Progress

_REFERENCES = 12
_REFERENCE_BASES, _SAMPLE_BASES = 100_000, 2000  # from the middle, which is the same stretch on either strand
_SCREENED_COLUMNS, _SAFE_AGREEMENT = 100, 0.7
_CLEAR_LEAD = 15  # shared words; one chance match of a few more letters than a word makes several


def spread(count: int, most: int) -> list[int]:
    """At most so many rows, evenly spread."""
    return np.linspace(0, count - 1, min(count, most)).astype(int).tolist()


def suspect_sample(alignment: Alignment) -> Alignment | None:
    """The rows that agree least with the rest, among typical ones; None if all agree too well to be out of line.

    It looks at a few columns only, and so spares large alignments the checks below.
    """
    references = spread(alignment.taxon_count, _REFERENCES)
    columns = np.flatnonzero(
        2 * (alignment.alphabet.indices[alignment.cells[references]] >= 0).sum(axis=0) > len(references)
    )
    states = alignment.alphabet.indices[alignment.cells.take(columns[spread(len(columns), _SCREENED_COLUMNS)], axis=1)]
    known = states >= 0
    same = sum(np.count_nonzero(known & (states == states[row]), axis=1) for row in references)
    compared = sum(np.count_nonzero(known & known[row], axis=1) for row in references)
    agreement = np.divide(same, np.maximum(compared, 1))
    if agreement.min() > _SAFE_AGREEMENT:
        return None
    return alignment.take_rows(np.union1d(references, np.argsort(agreement)[: _REFERENCES // 2]))


def reversed_rows(alignment: Alignment, progress: Progress) -> list[int]:
    """The rows that resemble the others far more when reverse-complemented. The majority's strand counts as right."""
    if alignment.kind != "dna" or alignment.taxon_count < 2:
        return []
    size = int(np.clip(np.log2(min(alignment.column_count, _REFERENCE_BASES) + 1) / 2 + 5, 9, 14))
    references = spread(alignment.taxon_count, _REFERENCES)
    pool = _pool([_both_strands(alignment.cells[row], size, _REFERENCE_BASES) for row in references])
    verdicts = np.zeros(alignment.taxon_count, int)
    for row, cells in enumerate(alignment.cells):
        progress.check()
        verdicts[row] = _verdict(_both_strands(cells, size, _SAMPLE_BASES), pool)
    if not verdicts.any():
        return []
    right = np.sign(verdicts.sum()) or verdicts[verdicts != 0][0]
    return np.flatnonzero(verdicts == -right).tolist()


def _pool(references: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """The words of the most typical reference, and of those that clearly relate to it, all on its strand."""

    def kinship(one: tuple[np.ndarray, np.ndarray]) -> int:
        return sum(_shared(strand[::8], other[0]) for other in references if other is not one for strand in one)

    pool = max(references, key=kinship)[0]
    for strands in references:
        if verdict := _verdict(strands, pool):
            pool = _distinct(np.concatenate([pool, strands[verdict < 0]]))
    return pool


def _verdict(strands: tuple[np.ndarray, np.ndarray], pool: np.ndarray) -> int:
    """1 for the pool's strand, −1 for the other, 0 if that is not clear."""
    same, other = (_shared(words, pool) for words in strands)
    return (same >= 3 * other + _CLEAR_LEAD) - (other >= 3 * same + _CLEAR_LEAD)


def _shared(words: np.ndarray, pool: np.ndarray) -> int:
    return int(np.count_nonzero(pool.take(pool.searchsorted(words), mode="clip") == words)) if len(pool) else 0


def _both_strands(cells: np.ndarray, size: int, most: int) -> tuple[np.ndarray, np.ndarray]:
    bases = residues(cells)
    skipped = max(len(bases) - most, 0) // 2
    states = DNA.indices[bases[skipped : skipped + most]]
    complement = np.where(states < 0, -1, 3 - states)[::-1]
    forward, backward = _words(states, DNA, size), _words(complement, DNA, size)
    return _distinct(forward[forward >= 0]), _distinct(backward[backward >= 0])


def _distinct(words: np.ndarray) -> np.ndarray:
    words = np.sort(words)
    return words[np.diff(words, prepend=-1) > 0]


def _words(states: np.ndarray, alphabet: Alphabet, size: int) -> np.ndarray:
    """A number for the word that starts at each place, negative where it holds anything but definite states."""
    if len(states) < size:
        return np.zeros(0, np.int32)
    digits = np.where(states < 0, -float(alphabet.size**size), states)
    return np.convolve(digits, float(alphabet.size) ** np.arange(size), "valid").clip(-1).astype(np.int32)


def shifted_rows(alignment: Alignment) -> list[int]:
    """In sequences of one length with no inner gap, those whose words lie in other columns than in the first."""
    if alignment.kind not in ("dna", "protein") or alignment.taxon_count < 2:
        return []
    if any(GAP in row.tobytes().strip(b"-") for row in alignment.cells):
        return []
    alphabet = alignment.alphabet

    def lone_words(row: int) -> tuple[np.ndarray, np.ndarray]:
        states = alphabet.indices[alignment.cells[row, :20_000]]
        found = _words(states, alphabet, 12 if alphabet.kind == "dna" else 5)
        words, columns, counts = np.unique(found, return_index=True, return_counts=True)
        lone = (counts == 1) & (words >= 0)
        return words[lone], columns[lone]

    words, columns = lone_words(0)
    shifted = []
    for row in spread(alignment.taxon_count, 200)[1:]:
        its_words, its_columns = lone_words(row)
        _, here, there = np.intersect1d(words, its_words, assume_unique=True, return_indices=True)
        shifts, counts = np.unique(columns[here] - its_columns[there], return_counts=True)
        if 4 * counts[(shifts != 0) & (counts >= _CLEAR_LEAD)].sum() > counts[shifts == 0].sum():
            shifted.append(row)
    return shifted
