"""Settings of the distance analyses."""

from phylogui.analysis.settings import Settings

ANALYSES: tuple[type[Settings], ...] = ()
