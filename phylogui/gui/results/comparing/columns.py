"""Which columns favour which of two trees."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from phylogui.analysis.compare.two_trees import verdict
from phylogui.gui.results.context import ResultContext
from phylogui.gui.results.likelihood.columns import column_pane, select_columns
from phylogui.gui.results.likelihood.parts import split
from phylogui.gui.widgets.layout import stacked
from phylogui.gui.widgets.table import Table
from phylogui.gui.widgets.text import label
from phylogui.plot.likelihood import draw_preferences


def columns_page(context: ResultContext) -> QWidget:
    result = context.result
    preference, (first, second) = result.arrays["preference"], (tree.name for tree in result.trees)
    heading = label(verdict(result))
    heading.setMargin(8)
    caption = (
        f"The columns add up to {preference.clip(0).sum():,.1f} for {first}, and "
        f"{abs(preference.clip(None, 0).sum()):,.1f} "
        f"for {second}."
    )
    draw = partial(draw_preferences, differences=preference, first=first, second=second)
    order = np.argsort(-abs(preference), kind="stable")[: np.count_nonzero(preference)]
    columns = {
        "Column": order + 1,
        "Favours": np.where(preference[order] > 0, first, second),
        "By lnL": abs(preference[order]),
    }
    table = Table(columns, "Columns that favour each tree", {"By lnL": ".3f"}, "The weightiest come first.")
    table.rows_selected.connect(lambda rows: select_columns(context, order[rows].tolist()))
    return stacked(heading, split(column_pane(context, draw, "Columns that favour each tree", caption), table))
