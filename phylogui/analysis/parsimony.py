"""Settings of the parsimony analyses."""

from phylogui.analysis.settings import Settings

ANALYSES: tuple[type[Settings], ...] = ()
