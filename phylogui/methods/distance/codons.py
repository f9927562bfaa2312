"""Nei and Gojobori's (1986) counts of synonymous and non-synonymous sites and differences."""

from functools import cache
from itertools import pairwise, permutations, product

import numpy as np


@cache
def codon_pair_counts(codons: tuple[str, ...], amino_acids: str, synonymous: bool) -> np.ndarray:
    """For every two sense codons: 1, their sites of the wanted kind, all their sites, and their differences of that
    kind. A last row and column of zeros stand for indefinite codons. Changes to a stop count as no site."""
    meaning = dict(zip(codons, amino_acids, strict=True))
    sites = np.array([_sites(codon, meaning) for codon in codons])
    counts = np.zeros((len(codons) + 1, len(codons) + 1, 4))
    for (row, one), (column, other) in product(enumerate(codons), repeat=2):
        mean = (sites[row] + sites[column]) / 2
        counts[row, column] = 1, mean[int(synonymous)], mean.sum(), _differences(one, other, meaning)[synonymous]
    return counts


def _changed(codon: str, position: int, base: str) -> str:
    return codon[:position] + base + codon[position + 1 :]


def _sites(codon: str, meaning: dict[str, str]) -> np.ndarray:
    """Non-synonymous and synonymous sites."""
    neighbours = {_changed(codon, position, base) for position in range(3) for base in "ACGT"} - {codon}
    return np.bincount([meaning[other] == meaning[codon] for other in neighbours if other in meaning], minlength=2) / 3


def _differences(one: str, other: str, meaning: dict[str, str]) -> tuple[float, float]:
    """Non-synonymous and synonymous steps, averaged over the shortest paths that meet no stop."""
    positions = [position for position in range(3) if one[position] != other[position]]
    silent_steps = []
    for order in permutations(positions):
        path = [one]
        for position in order:
            path.append(_changed(path[-1], position, other[position]))
        if all(codon in meaning for codon in path):
            silent_steps.append(sum(meaning[before] == meaning[after] for before, after in pairwise(path)))
    silent = sum(silent_steps) / max(len(silent_steps), 1)
    return len(positions) - silent, silent
