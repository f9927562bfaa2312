"""Thousands of random actions bring no fault, hang, leaked thread or lost result.

SHAKE_SEEDS=100-119 shakes longer. A seed fixes the choices, but not the moments at which the workers finish.
"""

import gc
import os
import sys
import traceback
from collections import Counter

import psutil
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QObject
from PySide6.QtWidgets import QApplication

from phylogui.analysis.bayes import BayesTree
from phylogui.analysis.distance import Distances, DistanceTree
from phylogui.analysis.likelihood import LikelihoodTree
from phylogui.analysis.parsimony import ParsimonySettings
from phylogui.analysis.project.file import load_project
from phylogui.analysis.project.model import Outcome, Queued
from phylogui.gui import theme
from phylogui.gui.preferences import preferences
from phylogui.gui.widgets import files
from phylogui.gui.workers import notices, running_tasks
from tests.gui.shaker import Shaker, write_inputs

FIRST, LAST = map(int, os.environ.get("SHAKE_SEEDS", "1-3").split("-"))
ACTIONS = 700


@pytest.fixture
def inputs(tmp_path_factory):
    return write_inputs(tmp_path_factory.mktemp("inputs"))


@pytest.fixture
def shaker(user, seed, inputs, tmp_path, monkeypatch):
    preferences().setValue("folder", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    shaker = Shaker(user.window, seed, inputs, tmp_path)
    monkeypatch.setattr(files, "_chosen", shaker.choose_files)
    was = theme.chosen_theme()
    yield shaker
    theme.apply_theme(was)
    QApplication.clipboard().clear()  # Qt's offscreen platform crashes at exit if a copied figure is left there


@pytest.fixture
def faults(shaker, monkeypatch):
    """Each traceback, from a worker or a slot, with the actions that led to it."""
    found = {}

    def note(details):
        if details and details not in found:
            found[details] = list(shaker.trail)
            print(details, "after", found[details], flush=True)  # at once, in case a crash follows

    def note_failure(failure):
        note(failure.details)

    notices.failed.connect(note_failure)
    yield found, note
    notices.failed.disconnect(note_failure)


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_random_actions_then_closing_during_a_run(user, shaker, faults, inputs, monkeypatch):
    window, (found, note) = user.window, faults
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: note("".join(traceback.format_exception(error))))
    for _ in range(ACTIONS):
        shaker.act()
    assert not found, "\n".join(f"{details}after {trail}\n" for details, trail in found.items())
    assert not shaker.lost

    shaker.saves_on_leaving = True
    window.analyses.halt()
    user.wait()
    window.files.open([next(path for path in inputs if path.name == "dna.fasta")])
    user.wait()
    for _ in range(3):
        window.analyses.submit(BayesTree(rounds=10**8))
    kept = {each.id for each in window.document.project.of_kind(Outcome)}
    *_, last = window.document.project.of_kind(Queued)
    window.close()
    user.wait_until(lambda: not window.isVisible())
    assert not running_tasks()
    assert kept | {last.id} <= load_project(window.document.path).by_id.keys()
    assert not found


def test_memory_stays_level_over_200_runs(user, inputs):
    """Each result is shown on one of its tabs and then removed, and the steps to undo are given up."""
    window, sizes = user.window, []
    window.files.open([next(path for path in inputs if path.name == "dna.fasta")])
    user.wait()
    methods = [DistanceTree(), ParsimonySettings(), LikelihoodTree(model="JC", effort="quick"), Distances()]
    for number in range(200):
        window.analyses.submit(methods[number % 4])
        user.wait()
        if number % 20 < 4:
            tabs = window.workspace.tabs
            tabs.setCurrentIndex(1 + number // 20 % 5 % (tabs.count() - 1))
            user.wait()
            tabs.setCurrentIndex(0)
        assert isinstance(window.document.current, Outcome)
        window.menus.actions["Remove from Project"].trigger()
        window.document.undo_stack.clear()
        if number % 100 == 99:
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            gc.collect()
            kinds = Counter(type(each).__qualname__ for each in gc.get_objects())
            sizes.append((len(window.findChildren(QObject)), kinds, psutil.Process().memory_info().rss))
    widgets, objects, resident = (after - before for before, after in zip(*sizes, strict=True))
    assert widgets <= 0
    assert objects.total() < 1000, objects.most_common(12)
    assert resident < 20e6
