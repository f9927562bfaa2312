"""Start a Bayesian run, watch it, stop, quit, reopen, resume, and read the verdict."""

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from phylogui.analysis.project.file import load_project
from phylogui.analysis.project.recovery import recovery_home
from phylogui.analysis.result import Result
from phylogui.analysis.run import run
from phylogui.data.contents import Contents
from phylogui.formats.files import write_file
from phylogui.runtime.progress import Progress
from tests.samples import evolved, random_tree


@pytest.fixture
def watching(user, tmp_path, monkeypatch):
    """The run waits for Stop after its first view, so that it is long on any machine."""
    show = Progress.show

    def show_and_wait(progress, value):
        show(progress, value)
        if isinstance(value, Result):
            monkeypatch.setattr(Progress, "show", show)
            progress.stop.wait(120)

    monkeypatch.setattr(Progress, "show", show_and_wait)
    write_file(path := tmp_path / "genes.fasta", Contents(evolved(random_tree(6, mean_length=0.05), 300, alpha=1)))
    user.open(path)
    user.build("Bayesian inference")
    user.wait_until(lambda: user.window.analyses.live or not user.window.analyses.running)
    return user


def test_a_long_run(watching, new_user, tmp_path):
    user, workspace = watching, watching.window.workspace
    traces = workspace.tabs.currentWidget().content
    user.wait_until(traces.verdict.text)
    assert traces.verdict.text().startswith("Not converged yet")
    assert len(traces.pane.figure.axes[0].lines) == 2
    assert len(workspace.tree_view.tree.tips) == 6
    user.click("Stop")
    user.wait()
    assert workspace.notice.message.text().startswith("Not converged")
    assert "not converged" in user.listed[1]
    with user.answering("Save", tmp_path / "run.phylogui"):
        user.press("Ctrl+Q")
    user.wait_until(lambda: not user.window.isVisible())

    later = new_user()
    later.open(user.window.document.path)
    later.click("Resume")
    later.wait()
    assert later.open_tab("Traces").verdict.text().startswith("Converged: the 2 runs agree")
    assert not later.window.workspace.notice.isVisible()
    outcome = later.window.document.current
    unbroken = run(outcome.data, outcome.result.settings)
    assert np.array_equal(unbroken.arrays["traces"], outcome.result.arrays["traces"])

    later.open_tab("Methods")
    later.click("Copy paragraph")
    assert "Bayes" in QApplication.clipboard().text() and "not converged" not in QApplication.clipboard().text()


def test_the_copy_against_a_crash_holds_the_run_so_far(watching):
    def kept():
        return [entry for path in recovery_home().glob("*/unsaved.*") for entry in load_project(path).entries[1:]]

    watching.wait_until(lambda: any(hasattr(entry, "result") for entry in kept()))
    (entry,) = kept()
    assert entry.result.values["rounds"] == watching.window.analyses.live.result.values["rounds"]
