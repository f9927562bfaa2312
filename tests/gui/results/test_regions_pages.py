import pytest
from PySide6.QtCore import Qt

from phylogui.analysis.regions import RegionTree
from phylogui.analysis.run import run
from phylogui.data.alignment import Alignment
from phylogui.gui.alignment.view import AlignmentView
from phylogui.gui.results.context import ResultContext
from phylogui.gui.results.regions import data_pages, pages
from phylogui.gui.selection import Selection
from phylogui.gui.tree.view import TreeView
from phylogui.gui.workers import notices
from tests.gui.driver import cells

DATA = Alignment.from_rows("xyz", ["AAC-", "AAT-", "AGTC"])


@pytest.fixture
def context(qtbot):
    selection, result = Selection(), run(DATA, RegionTree())
    context = ResultContext(DATA, selection, AlignmentView(selection), TreeView(selection), {}, print, result)
    qtbot.addWidget(context.alignment_view)
    qtbot.addWidget(context.tree_view)
    context.alignment_view.set_alignment(DATA)
    context.tree_view.set_tree(result.tree)
    return context


def opened(qtbot, found):
    qtbot.addWidget(widget := found[0].build())
    widget.show()
    return widget


def test_the_tables_follow_the_selection_sort_and_select_columns(qtbot, context):
    page = opened(qtbot, data_pages(context))
    page.table.view.sortByColumn(2, Qt.SortOrder.DescendingOrder)
    assert cells(page.table) == [["2", "4", "3", "unstable", "1", "0"], ["1", "1", "1", "stable", "0", "0"]]
    page.table.view.selectRow(0)
    assert context.selection.columns == {1, 2, 3}
    context.selection.set_taxa("xy")
    assert [row[3] for row in cells(page.table)] == ["stable", "unstable", "insertion"]
    page.choice.setCurrentText("Diagnostic columns")
    assert cells(page.table) == [["2", "A"]]
    page.choice.setCurrentText("Modulus structure")
    page.table.view.sortByColumn(4, Qt.SortOrder.DescendingOrder)
    assert cells(page.table)[0] == ["3", "unstable", "", "C", "T"]


def test_bed_export(qtbot, context, tmp_path, monkeypatch):
    monkeypatch.setattr("phylogui.gui.widgets.files.ask_save_path", lambda *_: tmp_path / "r.bed")
    page = opened(qtbot, data_pages(context))
    with qtbot.waitSignal(notices.said):
        page.bed_button.click()
    assert (tmp_path / "r.bed").read_text() == "alignment\t0\t1\tstable\nalignment\t1\t4\tunstable\n"


def test_each_branch_shows_the_columns_that_become_stable_on_it(qtbot, context):
    page, view = opened(qtbot, pages(context)), context.tree_view
    assert sorted(view.canvas.decoration.branch_text.values()) == ["1", "1", "1", "2", "3"]
    page.table.view.selectRow([row[1] for row in cells(page.table)].index("2"))
    assert context.selection.taxa == {"x", "y"}
    qtbot.waitUntil(lambda: page.listing.text() == "Become stable here: 2, 4")
    assert context.alignment_view.grid.sheet.marks["become stable"].tolist() == [False, True, False, True]
    view.editing.actions["ladderize"].trigger()
    assert view.canvas.decoration.branch_text[1] == "2"
    context.selection.set_taxa("x")
    view.root_action.trigger()
    assert view.canvas.decoration is None  # the counts held for the old root only
