"""Every analysis that the program offers."""

from phylogui.analysis import bayes, compare, dating, distance, likelihood, parsimony, regions, simulation
from phylogui.analysis.settings import Settings, TreeSettings, fields_of

ANALYSES: tuple[type[Settings], ...] = (
    *likelihood.ANALYSES,
    *bayes.ANALYSES,
    *parsimony.ANALYSES,
    *distance.ANALYSES,
    *regions.ANALYSES,
    *dating.ANALYSES,
    *compare.ANALYSES,
    *simulation.ANALYSES,
)

TREE_METHODS: dict[str, type[TreeSettings]] = {
    method: kind
    for kind in ANALYSES
    if issubclass(kind, TreeSettings)
    for field in fields_of(kind)
    if field.name == "method"
    for method in field.option.choices
}
