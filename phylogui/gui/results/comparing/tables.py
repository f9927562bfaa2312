"""Tables of branches. Selecting a row selects its taxa."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from phylogui.analysis.compare.concordance import branch_table
from phylogui.analysis.compare.two_trees import SIDES, differing_nodes
from phylogui.data.tree import Tree
from phylogui.gui.results.context import ResultContext
from phylogui.gui.widgets.table import Table
from phylogui.methods.compare.differences import CONFLICTING, branch_name, smaller_side

_MEANINGS = {
    "gCF": "gCF: % of the gN decisive gene trees that have the branch; gDF1 and gDF2 have a rival, and gDFP neither.",
    "q1": "q1 to q3: the same for their quartets.",
    "sCF": "sCF: % of the sN decisive columns that support the branch; sDF1 and sDF2 support its rivals.",
}


def _selecting(context: ResultContext, table: Table, branches: Sequence[tuple[Tree, int]]) -> Table:
    table.rows_selected.connect(
        lambda rows: context.selection.set_taxa(smaller_side(*branches[rows[0]]) if rows else ())
    )
    return table


def branches_page(context: ResultContext) -> QWidget:
    tree = context.result.tree
    assert tree
    nodes, columns = branch_table(context.result)
    caption = " ".join(meaning for heading, meaning in _MEANINGS.items() if heading in columns)
    table = Table(columns, "Concordance", dict.fromkeys(context.result.arrays, ".1f") | {"gN": ",.0f"}, caption)
    table.view.setColumnWidth(0, min(table.view.columnWidth(0), 170))
    return _selecting(context, table, [(tree, node) for node in nodes.tolist()])


def differences_page(context: ResultContext) -> QWidget:
    result = context.result
    found = [(side, node) for side in range(2) for node in differing_nodes(result, side).tolist()]
    columns = {
        "Only in": [result.trees[side].name for side, _ in found],
        "Branch": [branch_name(result.trees[side], node) for side, node in found],
        "The other tree": [
            "conflicts" if result.arrays[SIDES[side]][node] == CONFLICTING else "is unresolved" for side, node in found
        ],
    }
    table = Table(columns, "Branches that only one tree has", caption="Each branch is named by its smaller side.")
    return _selecting(context, table, [(result.trees[side], node) for side, node in found])
