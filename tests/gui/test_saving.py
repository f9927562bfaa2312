import os
import subprocess
import sys
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from phylogui.analysis.project.file import load_project
from phylogui.analysis.project.recovery import abandoned_work

CRASH = """
import os
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from phylogui.analysis.project.recovery import recovery_home
from phylogui.gui.main_window import MainWindow

application = QApplication([])
window = MainWindow()
application.clipboard().setText(">a\\nACGT\\n>b\\nACGA\\n>c\\nTCGA")
window.files.paste()
timer = QTimer(interval=20, timeout=lambda: any(recovery_home().rglob("unsaved.phylogui")) and os._exit(9))
timer.start()
application.exec()
"""


def paste_tree(user):
    QGuiApplication.clipboard().setText("((a,b),c,d);")
    user.press("Ctrl+V")
    user.wait()


def test_a_file_that_was_only_looked_at_closes_without_a_question(with_toy):
    with_toy.press("Ctrl+Q")
    assert not with_toy.window.isVisible()


def test_saving_clears_the_mark_and_a_second_save_asks_for_no_name(user, tmp_path):
    paste_tree(user)
    assert user.window.isWindowModified()
    with user.answering(tmp_path / "mine"):
        user.press("Ctrl+S")
    user.wait()
    assert not user.window.isWindowModified()
    paste_tree(user)
    user.press("Ctrl+S")
    user.wait()
    assert [entry.name for entry in load_project(tmp_path / "mine.phylogui").entries] == ["Pasted", "Pasted (2)"]


def test_a_save_that_fails_keeps_the_window_and_the_work(user, tmp_path):
    folder = tmp_path / "stick"
    folder.mkdir()
    paste_tree(user)
    with user.answering(folder / "mine"):
        user.press("Ctrl+S")
    user.wait()
    folder.rename(tmp_path / "unplugged")
    paste_tree(user)
    with user.answering("Save"):
        user.press("Ctrl+Q")
    user.wait()
    assert user.window.isVisible()
    assert user.window.isWindowModified()
    assert "could not be written" in user.window.problems.message.text()


def test_opening_a_project_or_starting_a_new_one_asks_about_unsaved_work(user, tmp_path):
    paste_tree(user)
    with user.answering(tmp_path / "first"):
        user.press("Ctrl+S")
    user.wait()
    paste_tree(user)
    with user.answering(tmp_path / "first.phylogui", "Cancel"):
        user.press("Ctrl+O")
    assert user.listed == ["Pasted", "Pasted (2)"]
    with user.answering("Don't Save"):
        user.press("Ctrl+N")
    assert user.listed == []
    assert user.window.start_page.isVisible()


def test_reopening_the_project_just_saved_at_the_prompt_shows_what_was_saved(user, tmp_path):
    paste_tree(user)
    with user.answering(tmp_path / "first"):
        user.press("Ctrl+S")
    user.wait()
    paste_tree(user)
    with user.answering(tmp_path / "first.phylogui", "Save"):
        user.press("Ctrl+O")
    user.wait_until(lambda: "Opened the project" in user.window.log.toPlainText())
    assert user.listed == ["Pasted", "Pasted (2)"]


def test_after_a_crash_the_next_start_offers_the_work_until_it_is_dealt_with(new_user):
    assert subprocess.run([sys.executable, "-c", CRASH], cwd=Path(__file__).parent, timeout=300).returncode == 9
    hurried = new_user()
    hurried.click("Later")
    hurried.press("Ctrl+Q")
    user = new_user()
    user.click("Restore")
    user.wait()
    assert user.window.document.data.names == ("a", "b", "c")
    assert user.window.isWindowModified()
    with user.answering("Don't Save"):
        user.press("Ctrl+Q")
    user.wait_until(lambda: not user.window.isVisible())
    assert abandoned_work() == []


def test_saving_does_not_silently_undo_what_another_program_saved(user, tmp_path):
    paste_tree(user)
    with user.answering(path := tmp_path / "shared.phylogui"):
        user.press("Ctrl+S")
    user.wait()
    path.write_bytes(b"results from a cluster")
    os.utime(path, (later := path.stat().st_mtime + 5, later))
    with user.answering("Save As…", tmp_path / "mine"):
        user.press("Ctrl+S")
    user.wait()
    assert path.read_bytes() == b"results from a cluster"
    assert user.window.document.path.name == "mine.phylogui"
