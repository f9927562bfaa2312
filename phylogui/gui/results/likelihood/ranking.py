"""The candidates of a model selection, with their weights."""

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from phylogui.analysis.likelihood.settings import LikelihoodSettings, LikelihoodTree
from phylogui.gui.results.context import ResultContext
from phylogui.gui.results.likelihood.parts import bar, chooser
from phylogui.gui.widgets.layout import stacked
from phylogui.gui.widgets.table import Table
from phylogui.gui.widgets.text import button
from phylogui.runtime.words import counted

_CRITERIA = {"bic": "BIC", "aicc": "AICc", "aic": "AIC"}


def page(context: ResultContext) -> QWidget:
    values = context.result.values
    criterion = _CRITERIA[values["criterion"]]
    headings = {"model": "Model", "weight": "Weight", "delta": f"Δ{criterion}", values["criterion"]: criterion}
    headings |= {"log_likelihood": "lnL", "parameters": "Parameters", **_CRITERIA}
    formats = {"Weight": ".1%"} | dict.fromkeys((f"Δ{criterion}", "lnL", *_CRITERIA.values()), ",.2f")
    table = Table({}, "Model selection", formats)
    partition = chooser("Partition", dict.fromkeys(row["partition"] for row in values["table"]))

    def show() -> None:
        rows = [row for row in values["table"] if row["partition"] == partition.currentText()]
        table.set_columns({heading: [row[key] for row in rows] for key, heading in headings.items()})
        table.view.selectRow(0)
        table.caption.setText(
            f"{counted(len(rows), 'model')} fitted. The lowest {criterion} wins, and a weight is a model's share of "
            "the evidence."
        )

    show()
    partition.currentIndexChanged.connect(show)
    partition.setParent(table)
    if len(values["partitions"]) > 1:
        return stacked(bar(partition), table)
    partition.hide()
    build = button("Build a tree with it", lambda: _build_tree(context, table.selected_rows()[0]))
    table.rows_selected.connect(lambda rows: build.setEnabled(len(rows) == 1))
    table.footer.insertWidget(1, build)
    return table


def _build_tree(context: ResultContext, row: int) -> None:
    """With the data read as it was for the ranking."""
    result = context.result
    assert isinstance(result.settings, LikelihoodSettings)
    shared = {name: getattr(result.settings, name) for name in ("genetic_code", "rate_matrix", "partitions")}
    if isinstance(result.settings, LikelihoodTree):
        context.analyse(replace(result.settings, model=result.values["table"][row]["model"]))
    else:
        context.analyse(LikelihoodTree(model=result.values["table"][row]["model"], support="ufboot", **shared))
