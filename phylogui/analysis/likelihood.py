"""Settings of the likelihood analyses."""

from phylogui.analysis.settings import Settings

ANALYSES: tuple[type[Settings], ...] = ()
