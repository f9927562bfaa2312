import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTabWidget

from phylogui.analysis.distance import Distances, DistanceTree, Network, TreeLikeness
from phylogui.formats.files import read_data
from phylogui.gui.widgets.deferred import Deferred


def analysed(user, settings, title):
    user.window.analyses.submit(settings)
    user.wait_until(lambda: not user.window.jobs.active)
    return shown(user, title)


def shown(user, title):
    page = user.turn_to(title)
    QGuiApplication.processEvents()
    while isinstance(page, Deferred):
        page = page.content
    return page


def pixel(pane, point):
    pane.canvas.draw()
    x, y = pane.figure.axes[0].transData.transform(point) / pane.canvas.device_pixel_ratio
    return QPoint(round(x), round(pane.canvas.height() - y))


def click_cell(user, view, row, column):
    user.click_at(view.viewport(), view.visualRect(view.model().index(row, column)).center())


def headers(view):
    return tuple(view.model().headerData(row, Qt.Orientation.Vertical) for row in range(view.model().rowCount()))


def test_the_matrix_follows_the_tree_and_the_selection(with_toy):
    user, window = with_toy, with_toy.window
    page = analysed(user, DistanceTree(method="nj", model="differences"), "Distances")
    names = window.workspace.tree_view.tree.tip_names
    user.click_at(page.heat_map.canvas, pixel(page.heat_map, (0, 3)))
    assert window.selection.taxa == {names[0], names[3]}
    page.setCurrentWidget(page.table)
    view = page.table.view
    assert headers(view) == names
    click_cell(user, view, names.index("Alpha"), names.index("Beta"))
    assert window.selection.taxa == {"Alpha", "Beta"}
    assert view.currentIndex().data() == "1"
    view.actions()[0].trigger()
    assert QGuiApplication.clipboard().text() == ",Beta\nAlpha,1.0\n"
    window.workspace.tree_view.root_action.trigger()
    assert headers(view) == window.workspace.tree_view.tree.tip_names
    page.only_selected.click()
    assert set(headers(view)) == {"Alpha", "Beta"}


def test_an_exported_matrix_opens_as_a_heat_map(with_toy, tmp_path):
    user = with_toy
    page = analysed(user, Distances(model="p", standard_errors=True), "Distances")
    page.setCurrentWidget(page.table)
    assert "±" in page.table.view.model().index(0, 1).data()
    with user.answering(tmp_path / "d.csv"):
        user.click("Export matrix…")
    user.wait()
    assert np.allclose(read_data(tmp_path / "d.csv").values, user.window.document.current.result.arrays["distances"])
    user.open(tmp_path / "d.csv")
    assert shown(user, "Distances").heat_map.figure.axes[0].images[0].get_array().shape == (5, 5)
    assert analysed(user, DistanceTree(), "Tree-like?") is not None


def test_groups_are_made_from_the_selection_and_can_be_kept(with_toy):
    user = with_toy
    page = analysed(user, Network(gaps="complete"), "Distances")
    page.setCurrentWidget(page.groups)
    for name, taxa in ("north", ["Alpha", "Beta"]), ("", ["Gamma", "Delta"]):
        user.window.selection.set_taxa(taxa)
        user.type_into(page.groups.name, name)
        user.click("Add group")
        user.wait()
    assert page.groups.table.view.model().rowCount() == 3
    user.click("Keep as a result")
    user.wait_until(
        lambda: isinstance(getattr(getattr(user.window.document.current, "result", 0), "settings", 0), Distances)
    )
    rows = user.window.document.current.result.values["groups"]
    assert [(row["group"], row["mean"]) for row in rows[:2]] == [("north", 1), ("Group 1", 2)]


@pytest.mark.parametrize("settings", [DistanceTree(method="upgma"), TreeLikeness()])
def test_a_worst_triple_selects_its_taxa(with_toy, settings):
    tabs = analysed(with_toy, settings, "Tree-like?").findChild(QTabWidget)
    tabs.setCurrentIndex(2)
    table = tabs.currentWidget()
    click_cell(with_toy, table.view, 0, 0)
    assert with_toy.window.selection.taxa == set(table.view.model().index(0, 2).data().split(", "))
    assert len(shown(with_toy, "Saturation").figure.axes[0].lines[0].get_xdata()) == 10


def test_branches_can_be_coloured_by_length(with_toy):
    analysed(with_toy, DistanceTree(method="upgma", merge_ties=True), "Tree-like?")
    view = with_toy.window.workspace.tree_view
    with_toy.button("Colour branches by length").click()
    view.editing.actions["ladderize"].trigger()
    assert view.canvas.decoration.branch_values is view.tree.length


def test_the_network_selects_and_moves(with_toy):
    user = with_toy
    view = analysed(user, Network(order=2), "Network")
    place = view.figure.axes[0].collections[0].get_offsets()[0]
    user.click_at(view.canvas, start := pixel(view, place))
    assert user.window.selection.taxa == {"Alpha"}
    view.canvas.draw()
    QTest.mousePress(view.canvas, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(view.canvas, end := start + QPoint(30, 20))
    QTest.mouseRelease(view.canvas, Qt.MouseButton.LeftButton, pos=end)
    assert (pixel(view, place) - end).manhattanLength() <= 3
    click_cell(user, shown(user, "Links").view, 0, 0)
    assert user.window.selection.taxa == {"Alpha", "Beta"}
    assert shown(user, "Ultrametric").count() == 2
