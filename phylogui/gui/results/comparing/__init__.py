"""The tabs of the analyses that compare trees."""

from importlib import import_module

from phylogui.analysis.compare import Comparison, Concordance, Duplications, SpeciesTree
from phylogui.gui.results.context import Page, ResultContext


def pages(context: ResultContext) -> list[Page]:
    def page(title: str, module: str, name: str, eager: bool = False) -> Page:
        """Imported late, since some bring matplotlib."""
        return Page(title, lambda: getattr(import_module(f"{__name__}.{module}"), name)(context), eager)

    result = context.result
    if isinstance(result.settings, Concordance | SpeciesTree):
        return [page("Branches", "tables", "branches_page")]
    if isinstance(result.settings, Duplications):
        return [page("Orthologues", "orthologues", "OrthologuesPage", eager=True)]
    if not isinstance(result.settings, Comparison):
        return []
    found = [page("Tanglegram", "tanglegram", "TanglegramPage"), page("Differences", "tables", "differences_page")]
    if "preference" in result.arrays:
        context.alignment_view.set_track(f"For {result.trees[0].name}", result.arrays["preference"])
        found.append(page("Columns", "columns", "columns_page"))
    return found
