"""Long-branch attraction: one case of it, and the maps of where each method fails."""

from phylogui.lessons.topics.attraction import case, maps

PARTS = (case.PART, maps.PART)
