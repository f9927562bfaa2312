"""The tab that links any tree with the alignment beside it."""

from phylogui.data.alignment import Alignment
from phylogui.gui.evidence.branch import EvidencePage
from phylogui.gui.results.context import DataContext, Page


def data_pages(context: DataContext) -> list[Page]:
    if not (isinstance(context.data, Alignment) and context.tree_view.tree):
        return []
    return [Page("Evidence", lambda: EvidencePage(context), eager=True)]
