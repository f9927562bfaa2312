"""The Bayesian analysis."""

from phylogui.analysis.bayes.settings import BayesTree
from phylogui.analysis.settings import Settings

ANALYSES: tuple[type[Settings], ...] = (BayesTree,)
