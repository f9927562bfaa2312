"""From the differences between two sequences to the changes that made them."""

from phylogui.lessons.inputs import Number, Sequences
from phylogui.lessons.lesson import Part
from phylogui.lessons.topics.distances import codons, corrections, hits

_PAIR = Sequences(
    "alignment",
    "Two sequences",
    "One  ATGGCTAAACTGTTCGAAGGTACCCGTATC\nTwo  ATGGCCAGACTATTCGATGGTGCACGTATC",
    least_taxa=2,
    most_taxa=2,
    most_columns=60,
    dna_only=True,
)
_CODE = Number("code", "Genetic code (NCBI number)", 1, 1, 33)

PARTS = (
    Part(
        "hits", "Multiple hits", (Number("sites", "Sites", 24, 10, 40), Number("seed", "Seed", 11, 0, 999)), hits.steps
    ),
    Part("jc", "The JC correction", (_PAIR,), corrections.jc_steps),
    Part("kinds", "Transitions and transversions", (_PAIR,), corrections.kind_steps),
    Part("codons", "Synonymous and non-synonymous", (_PAIR, _CODE), codons.steps),
)
