"""Settings of the regions analyses."""

from phylogui.analysis.settings import Settings

ANALYSES: tuple[type[Settings], ...] = ()
