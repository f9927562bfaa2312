"""The age of every clade of a time tree."""

from PySide6.QtWidgets import QWidget

from phylogui.analysis.dating.age_table import age_columns, dated_nodes
from phylogui.gui.results.context import ResultContext
from phylogui.gui.widgets.table import Table


def page(context: ResultContext) -> QWidget:
    tree, result = context.result.tree, context.result
    assert tree
    nodes, columns = dated_nodes(tree), age_columns(tree, getattr(result.settings, "is_calendar", False))
    caption = f"Unit: {result.values.get('length_unit', 'time')}. Choose a row to select its clade."
    digits = ",.0f" if max(columns["Age"]) >= 1000 else ".4g"
    formats = dict.fromkeys(("Date", "95% from", "95% to"), ".6g" if "Date" in columns else digits) | {"Age": digits}
    table = Table(columns, "Ages", formats, caption)
    table.rows_selected.connect(
        lambda rows: context.selection.set_taxa(name for row in rows for name in tree.clade_names(nodes[row]))
    )
    return table
