"""Related sequences, coding or not, for the tests of preparing."""

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.genetic_code import CODONS, genetic_code
from tests.samples import evolved, random_tree


def texts(alignment):
    return [alignment.sequence(row).decode("latin-1") for row in range(alignment.taxon_count)]


def of(rows, **more):
    return Alignment.from_rows([f"t{row}" for row in range(len(rows))], rows, **more)


def ungapped(rows):
    return [row.replace("-", "") for row in rows]


def noncoding(taxa=6, columns=400, seed=0, mean_length=0.02):
    return texts(evolved(random_tree(taxa, seed, mean_length), columns, seed))


def coding(taxa=6, codons=160, seed=0, code=1):
    """Each differs from their ancestor in a tenth of its codons."""
    rng = np.random.default_rng(seed)
    sense = [codon for codon, residue in zip(CODONS, genetic_code(code).amino_acids, strict=True) if residue != "*"]
    ancestor = rng.choice(sense, codons)
    return ["".join(np.where(rng.random(codons) < 0.1, rng.choice(sense, codons), ancestor)) for _ in range(taxa)]


def other_strand(row):
    return "".join({"A": "T", "C": "G", "G": "C", "T": "A"}.get(base, base) for base in reversed(row))
