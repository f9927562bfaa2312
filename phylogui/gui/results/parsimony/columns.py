"""How well each column fits. This page also marks the informative columns."""

import numpy as np

from phylogui.gui.results.context import ResultContext
from phylogui.gui.widgets.table import Table
from phylogui.methods.parsimony.characters import fit_indices


class ColumnsPage(Table):
    def __init__(self, context: ResultContext) -> None:
        arrays = context.result.arrays
        steps, informative = arrays["steps"], arrays["informative"]
        self._columns = np.flatnonzero(arrays["most_steps"])
        consistency, retention = fit_indices(steps, arrays["fewest_steps"], arrays["most_steps"])
        table = {
            "Column": np.arange(1, len(steps) + 1),
            "Steps": steps,
            "Min": arrays["fewest_steps"],
            "Max": arrays["most_steps"],
            "CI": consistency,
            "RI": retention,
            "Informative": np.where(informative, "yes", "no"),
        }
        formats = dict.fromkeys(("Steps", "Min", "Max"), ",.10g") | dict.fromkeys(("CI", "RI"), ".2f")
        caption = (
            f"The variable columns{', on tree 1' * (len(context.result.trees) > 1)}. Select one, here or in the "
            "alignment, to see its states on the tree."
        )
        variable = {heading: values[self._columns] for heading, values in table.items()}
        super().__init__(variable, "Steps of each column", formats, caption)
        for place, heading in enumerate(variable):  # narrower than usual, so that all fit beside the tree
            self.view.setColumnWidth(place, self.fontMetrics().horizontalAdvance(f"{heading:0>4}") + 26)
        self._context = context
        context.alignment_view.set_marks("informative", informative)
        self.rows_selected.connect(self._select)

    def _select(self, rows: list[int]) -> None:
        context, columns = self._context, self._columns[rows]
        if len(columns):
            context.alignment_view.show_cell(None, int(columns[0]))
        context.selection.set_columns(columns)
