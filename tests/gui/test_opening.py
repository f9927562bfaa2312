import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication

from phylogui.formats.files import read_alignment, read_trees
from phylogui.gui.start_page import example_path


def drop(user, *paths):
    offer = QMimeData()
    offer.setUrls([QUrl.fromLocalFile(path) for path in paths])
    how = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction, offer, Qt.MouseButton.LeftButton
    QApplication.sendEvent(user.window, QDragEnterEvent(QPointF(5, 5), *how, Qt.KeyboardModifier.ShiftModifier))
    QApplication.sendEvent(user.window, event := QDropEvent(QPointF(5, 5), *how, Qt.KeyboardModifier.ShiftModifier))
    assert event.dropAction() == Qt.DropAction.CopyAction
    user.wait()


def test_a_dropped_tree_is_shown_beside_the_alignment_that_has_its_taxa(user, tmp_path):
    (tree := tmp_path / "guess.nwk").write_text("((Delta,Beta),Alpha,(Gamma,Epsilon));")
    (other := tmp_path / "other.nwk").write_text("((x,y),z,w);")
    drop(user, example_path("Five taxa"), tree, other)
    assert user.listed == ["toy", "guess", "other"]
    assert user.window.workspace.alignment_view.alignment is None
    user.pick_entry("guess")
    assert user.window.workspace.alignment_view.alignment.taxon_count == 5
    assert "Delta" in user.window.workspace.tree_view.tree.tip_names


@pytest.mark.parametrize("text", ["", "Dear colleague, here are no sequences.", None])
def test_a_bad_file_is_named_and_the_others_still_open(user, tmp_path, text):
    bad = tmp_path / "bad.fasta"
    if text is not None:
        bad.write_text(text)
    drop(user, bad, example_path("Five taxa"))
    assert "bad.fasta" in user.window.problems.message.text()
    assert "fault" not in user.window.problems.message.text()
    assert user.listed == ["toy"]
    assert user.window.problems.isVisible()
    drop(user, example_path("Five taxa"))
    assert not user.window.problems.isVisible()


def test_an_empty_clipboard_is_explained(user):
    QGuiApplication.clipboard().clear()
    user.click("Paste from the clipboard")
    assert "no text to paste" in user.window.problems.message.text()


def test_a_file_of_many_trees_can_be_stepped_through_summarised_and_exported(user, tmp_path):
    (path := tmp_path / "many.nwk").write_text("((a,b),c,(d,e));\n((a,b),d,(c,e));\n((a,b),c,(d,e));")
    user.open(path)
    workspace, entry = user.window.workspace, user.window.document.current
    workspace.tree_pane.stepper.setFocus()
    user.press("Up")
    assert workspace.tree_view.tree is entry.trees[1]
    with user.answering(tmp_path / "copy"):
        user.menu("File", "Export All Trees")
    user.wait()
    assert len(read_trees(next(tmp_path.glob("copy.*")))) == 3
    user.menu("Tree", "Consensus", "Strict")
    user.wait()
    assert user.listed == ["many", "Strict consensus of many"]
    assert workspace.tree_view.tree.node_count == 7


def test_exported_data_reads_back_the_same(with_toy, tmp_path):
    with with_toy.answering(tmp_path / "out.phy"):
        with_toy.menu("File", "Export Data…")
    with_toy.wait()
    written, shown = read_alignment(tmp_path / "out.phy"), with_toy.window.document.data
    assert (tmp_path / "out.phy").read_text().split()[:2] == ["5", "30"]
    assert written.names == shown.names
    assert (written.cells == shown.cells).all()


def test_the_name_offered_for_an_export_is_not_that_of_the_original(user, tmp_path):
    (original := tmp_path / "genes.fasta").write_text(text := ">a\nacgt\n>b\nacga\n")
    drop(user, original)
    with user.answering("Save"):
        user.menu("File", "Export Data…")
    user.wait()
    assert original.read_text() == text
    assert read_alignment(tmp_path / "genes_2.fasta").names == ("a", "b")


def test_new_data_opens_on_its_alignment_whatever_tab_was_in_use(with_toy):
    workspace = with_toy.window.workspace
    assert workspace.show_page("Regions")
    drop(with_toy, example_path("Primates"))
    assert workspace.alignment_view.isVisible()
