"""Likelihood: pruning, one branch length, ancestral states, and the search."""

from phylogui.lessons.topics.likelihood import ancestors, branch, climb, pruning

PARTS = (pruning.PART, branch.PART, ancestors.PART, climb.PART)
