"""The window stays alive during a real search, and both Stop and closing end that search."""

import threading

import pytest
from PySide6.QtCore import QTimer

from phylogui.data.contents import Contents
from phylogui.formats.files import write_file
from phylogui.gui.workers import running_tasks
from tests.samples import evolved, random_tree

TAXA = 200


@pytest.fixture(params=["Maximum likelihood", "Maximum parsimony"])
def searching(user, request, tmp_path):
    """A user who watches the first tree of a search that would go on for long."""
    write_file(path := tmp_path / "hard.fasta", Contents(evolved(random_tree(TAXA, mean_length=0.3), 400, alpha=1)))
    user.open(path)
    panel = user.window.panel
    user.choose(panel.method_box, request.param)
    user.choose(panel.editors["support"].box, "Bootstrap")
    user.click("Build tree")
    user.wait_until(lambda: user.window.workspace.tree_view.tree or not user.window.analyses.running)
    assert user.window.analyses.running
    return user


def test_the_event_loop_runs_and_stop_keeps_the_best_tree(searching):
    window, ticks = searching.window, []
    timer = QTimer(interval=10, timeout=lambda: ticks.append(window.analyses.running))
    timer.start()
    searching.wait_until(lambda: len(ticks) >= 30)
    timer.stop()
    assert all(ticks)
    searching.click("Stop")
    searching.wait()
    assert window.document.current.result.stopped_early
    assert len(window.workspace.tree_view.tree.tips) == TAXA
    assert searching.listed[1].endswith("(stopped early)")


def test_closing_the_window_ends_the_search(searching):
    with searching.answering("Don't Save"):
        searching.press("Ctrl+Q")
    searching.wait_until(lambda: not searching.window.isVisible())
    assert not running_tasks()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("piece")]
