"""The tabs of parsimony results."""

import numpy as np
from PySide6.QtWidgets import QCheckBox, QWidget

from phylogui.analysis.parsimony import ParsimonyScore, ParsimonySettings
from phylogui.gui.results.context import Page, ResultContext


def pages(context: ResultContext) -> list[Page]:
    if not isinstance(context.result.settings, ParsimonySettings | ParsimonyScore):
        return []
    from phylogui.gui.results.parsimony.changes import ChangesPage
    from phylogui.gui.results.parsimony.columns import ColumnsPage

    found = [Page("Columns", lambda: ColumnsPage(context), eager=True), Page("Changes", lambda: ChangesPage(context))]
    if histogram := context.result.values.get("histogram"):
        found.append(Page("Lengths", lambda: _lengths(np.array(histogram["lengths"]), np.array(histogram["trees"]))))
    return found


def _lengths(lengths: np.ndarray, trees: np.ndarray) -> QWidget:
    from phylogui.gui.widgets.figure import FigurePane
    from phylogui.plot.parsimony import draw_lengths

    logarithmic = QCheckBox("Log scale")
    caption = "A long tail to the left means that few trees fit nearly as well as the shortest."
    pane = FigurePane(
        lambda figure: draw_lengths(figure, lengths, trees, logarithmic.isChecked()), "Lengths of all trees", caption
    )
    pane.footer.insertWidget(1, logarithmic)
    logarithmic.toggled.connect(lambda: pane.redraw())
    return pane
