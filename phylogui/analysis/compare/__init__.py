"""Analyses of trees that are already there."""

from phylogui.analysis.compare.settings import Comparison, Concordance, Duplications, SpeciesTree
from phylogui.analysis.settings import Settings

ANALYSES: tuple[type[Settings], ...] = (Comparison, Concordance, SpeciesTree, Duplications)
