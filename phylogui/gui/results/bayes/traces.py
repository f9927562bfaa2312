"""Each parameter's trace and density, above the table of their means and intervals."""

from typing import Any

from matplotlib.figure import Figure

from phylogui.analysis.bayes.prior_curves import FIELD_OF_TRACE, Curve, prior_curve
from phylogui.analysis.bayes.settings import BayesTree
from phylogui.data.alignment import Alignment
from phylogui.gui.results.bayes.export import export_samples
from phylogui.gui.results.bayes.page import LivePage, refill
from phylogui.gui.results.context import ResultContext
from phylogui.gui.results.likelihood.parts import split
from phylogui.gui.widgets.table import Table
from phylogui.gui.widgets.text import button
from phylogui.plot.bayes import draw_trace, parameter_title

_HEADINGS = {"mean": "Mean", "low": "95% from", "high": "to", "ess": "ESS", "r_hat": "R-hat", "median": "Median"}
_FORMATS = dict.fromkeys(_HEADINGS.values(), ".5g") | {"ESS": ",.0f", "R-hat": ".3f"}


class Traces(LivePage):
    def __init__(self, context: ResultContext) -> None:
        super().__init__(context)
        self._place = 0
        self.pane = self.figure_pane(self._draw, "Trace")
        self.pane.caption.setText("Choose a row to see its trace.")
        self.table = Table(self._columns(), self.titled("Parameters"), _FORMATS)
        self.table.view.selectRow(0)
        self.table.rows_selected.connect(self._choose)
        exporter = button("Export samples…", lambda: export_samples(self, self.result, context.data.names))
        exporter.setToolTip("A .p and a .t file for each run, for Tracer and MrBayes")
        self.table.footer.insertWidget(1, exporter)
        self.column.addWidget(parts := split(self.pane, self.table), 1)
        parts.setSizes([6000, 4000])

    def refresh(self) -> None:
        refill(self.table, self._columns())
        self.pane.redraw()

    def _columns(self) -> dict[str, list[Any]]:
        rows = self.result.values["parameters"]
        numbers = {heading: [row[key] for row in rows] for key, heading in _HEADINGS.items()}
        return {"Parameter": [parameter_title(row["name"]) for row in rows], **numbers}

    def _choose(self, rows: list[int]) -> None:
        if rows:
            self._place = rows[0]
            self.pane.redraw()

    def _draw(self, figure: Figure) -> None:
        draw_trace(figure, self.result, self._place, self._prior())

    def _prior(self) -> Curve | None:
        settings, data = self.result.settings, self.context.data
        assert isinstance(settings, BayesTree) and isinstance(data, Alignment)
        field = FIELD_OF_TRACE.get(self.result.values["trace_names"][self._place].partition("{")[0])
        applies = field != "branch_prior" or settings.clock == "none"
        return prior_curve(settings, field, data) if field and applies else None
