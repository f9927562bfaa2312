"""Counting changes on a tree, and searching for the tree that needs the fewest."""

from dataclasses import replace

from phylogui.lessons.inputs import Newick, Number, Sequences
from phylogui.lessons.lesson import Part
from phylogui.lessons.topics.parsimony import bound, informative, passes

_SEQUENCES = Sequences(
    "alignment",
    "Sequences",
    "Ant   CAGTACGA\nBee   TAGTGCGA\nCrab  CAATATCA\nDeer  AAACGTTA\nEel   AAATGTAG",
    least_taxa=4,
    most_columns=30,
)
_TREE = Newick("tree", "Tree", "(((Ant,Bee),Crab),(Deer,Eel));", optional=True)
_COLUMN = Number("column", "Column", 1, 1, _SEQUENCES.most_columns)
_SIX = Sequences(
    "alignment",
    "Sequences",
    "Ant   TATAGCGGAAAG\nBee   TATAGCGTAAAG\nCrab  GCTAGCGTCAAG\nDeer  CATCGGACCACT\nEel   TATCGCGCCACT\n"
    "Frog  TATCGGACCACT",
    least_taxa=4,
    most_taxa=6,
    most_columns=40,
)

PARTS = (
    Part("informative", "Informative columns", (_SEQUENCES,), informative.steps),
    Part("fitch", "Fitch: up and down the tree", (_SEQUENCES, _TREE, _COLUMN), passes.fitch_steps),
    Part(
        "sankoff",
        "Sankoff: unequal costs",
        (
            replace(_SEQUENCES, dna_only=True),
            _TREE,
            _COLUMN,
            Number("transversion", "Cost of a transversion", 2.5, 1, 5, 0.5),
        ),
        passes.sankoff_steps,
    ),
    Part("bound", "Branch and bound", (_SIX,), bound.steps),
)
