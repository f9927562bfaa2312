"""The likelihood analyses: a tree, the score of given trees, and the choice of a model."""

from phylogui.analysis.likelihood.settings import LikelihoodScore, LikelihoodTree, ModelChoice
from phylogui.analysis.settings import Settings

ANALYSES: tuple[type[Settings], ...] = (LikelihoodTree, ModelChoice, LikelihoodScore)
