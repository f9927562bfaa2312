import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from phylogui.analysis.project.file import load_project, save_project
from phylogui.gui.simulator.dialog import SimulatorDialog


@pytest.fixture
def dialog(user):
    user.menu("Analysis", "Simulate")
    return user.window.findChild(SimulatorDialog)


def point_on(editor, name):
    tree = editor.tree
    (x, y), node = editor.sketch.places(tree), tree.labels.index(name)
    return QPoint(int(x[node]) - 5, int(y[node]))


def test_a_drawn_tree_with_a_model_of_one_branch_opens_with_its_sequences(user, dialog):
    editor = dialog.tree_source.editor
    user.click_at(editor.sketch, point_on(editor, "E"))
    user.type_into(editor.model, "F81+F{0.02,0.48,0.48,0.02}")
    user.click_at(editor.sketch, point_on(editor, "A"))
    user.click("Add a tip", dialog)
    user.type_into(editor.tip_name, "New one")
    user.click_at(editor.sketch, point_on(editor, "C"))
    QTest.keyClick(editor.sketch, Qt.Key.Key_Delete)
    QTest.mousePress(editor.sketch, Qt.MouseButton.LeftButton, pos=(start := point_on(editor, "E")))
    QTest.mouseMove(editor.sketch, start + QPoint(1500, 0))
    QTest.mouseRelease(editor.sketch, Qt.MouseButton.LeftButton)
    user.click("Simulate", dialog)
    user.wait()
    document = user.window.document
    (tree,), alignment = document.current.trees, document.data
    assert user.listed == ["Simulated", "True tree"] and not dialog.isVisible()
    assert alignment.names == tree.tip_names == ("A", "New one", "B", "D", "E") and tree.length[-1] > 0.7
    shares = np.isin(alignment.cells, list(b"CG")).mean(axis=1)
    assert shares[:4].max() < 0.57 and shares[4] > 0.7


def test_problems_are_shown_in_the_dialog(user, dialog):
    editor = dialog.tree_source.editor
    user.type_into(editor.newick, "((A,B),C")
    assert "Newick" in dialog.message.text() and not dialog.simulate.isEnabled()
    user.type_into(editor.newick, "((A,B),A);")
    user.click("Simulate", dialog)
    user.wait()
    assert "more than one tip named 'A'" in dialog.message.text()
    user.type_into(editor.newick, "((A,B),C);")
    user.click("Simulate and recover", dialog)
    user.wait()
    assert "four or more taxa" in dialog.message.text()
    user.type_into(dialog.model.lineEdit(), "HKZ")
    assert "HKY" in dialog.message.text() and dialog.isVisible() and not user.listed


def test_recovery_on_random_trees_is_plotted_and_saved(user, dialog, tmp_path):
    user.choose(dialog.tree_source.box, "Random: Coalescent")
    user.wait()
    user.type_into(dialog.seed, "1")
    user.type_into(dialog.methods, "nj, upgma")
    user.type_into(dialog.replicates, "5")
    user.click("Simulate and recover", dialog)
    user.wait()
    result = user.window.document.current.result
    assert (result.settings.random_tree, result.tree.taxon_count, result.values["replicates"]) == ("coalescent", 12, 5)
    assert all(row["branches"][0] < row["branches"][-1] for row in result.values["accuracy"])
    user.qtbot.waitUntil(user.window.workspace.show_page("Accuracy").isVisible)
    save_project(user.window.document.project, tmp_path / "saved.phylogui")
    assert load_project(tmp_path / "saved.phylogui").entries[0].result.values == result.values
