"""The evidence on convergence: run against run, effective sample sizes and acceptance rates."""

from typing import Any

from matplotlib.figure import Figure

from phylogui.gui.results.bayes.page import LivePage, refill
from phylogui.gui.results.context import ResultContext
from phylogui.gui.results.likelihood.parts import bar, chooser, split
from phylogui.gui.widgets.table import Table
from phylogui.plot.bayes import draw_acceptance, draw_sample_sizes, draw_split_agreement

_VIEWS = {
    "Split frequencies, run against run": "Runs that agree put every split in the band.",
    "Effective sample sizes": "How many independent samples the runs are worth.",
    "Acceptance rates": "Changes of the tree are rarely accepted if it is well supported.",
}
_MOST_NAMED = 8


class Mixing(LivePage):
    def __init__(self, context: ResultContext) -> None:
        super().__init__(context)
        self.view_box = chooser("What to show", _VIEWS)
        self.view_box.activated.connect(self.refresh)
        self.pane = self.figure_pane(self._draw, "Convergence")
        columns = self._columns()
        self.table = Table(columns, self.titled("Splits"), dict.fromkeys(list(columns)[:-2], ".3f") | {"ESS": ",.0f"})
        self.table.caption.setText("Choose a split to select its taxa.")
        self.table.rows_selected.connect(self._select)
        self.column.addWidget(bar(self.view_box))
        self.column.addWidget(parts := split(self.pane, self.table), 1)
        parts.setSizes([6500, 3500])

    def refresh(self) -> None:
        self.table.setVisible(self.view_box.currentIndex() == 0)
        self.pane.caption.setText(_VIEWS[self.view_box.currentText()])
        refill(self.table, self._columns())
        self.pane.redraw()

    def _columns(self) -> dict[str, list[Any]]:
        rows, runs = self.result.values["splits"], range(len(self.result.arrays["traces"]))
        return {
            "Probability": [row["frequency"] for row in rows],
            **{f"Run {run + 1}": [row["runs"][run] for row in rows] for run in runs},
            "ESS": [row["ess"] for row in rows],
            "Taxa": [", ".join(row["taxa"][:_MOST_NAMED]) + ", …" * (len(row["taxa"]) > _MOST_NAMED) for row in rows],
        }

    def _select(self, rows: list[int]) -> None:
        self.context.selection.set_taxa(name for row in rows for name in self.result.values["splits"][row]["taxa"])
        self.pane.redraw()

    def _draw(self, figure: Figure) -> None:
        if view := self.view_box.currentIndex():
            (draw_sample_sizes, draw_acceptance)[view - 1](figure, self.result)
        else:
            draw_split_agreement(figure, self.result, self.table.selected_rows())
