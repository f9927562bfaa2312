from dataclasses import replace

import pytest

from phylogui.analysis.distance import DistanceTree
from phylogui.analysis.project.file import load_project, save_project
from phylogui.analysis.project.model import Dataset, Outcome, Project, Queued
from phylogui.analysis.run import run
from phylogui.cli.commands import run as run_command
from tests.samples import evolved, random_tree

DATA = Dataset(name="genes", data=evolved(random_tree(6), 300))


def queued(name, **settings):
    return Queued(name=name, parent=DATA.id, data=DATA.data, settings=DistanceTree(model="JC", **settings))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.phylogui"


def test_queued_and_stopped_analyses_are_run_once_and_stored(command, path):
    partial = replace(run(DATA.data, queued("").settings), stopped_early=True)
    stopped = Outcome(name="stopped", parent=DATA.id, data=DATA.data, result=partial)
    save_project(Project((DATA, queued("one"), queued("two", seed=5), stopped)), path)
    report = command("run", path, "--seed", 3)
    assert [result["seed"] for result in report["results"]] == [3, 5, partial.settings.seed]
    project = load_project(path)
    assert [outcome.result.stopped_early for outcome in project.of_kind(Outcome)] == [False, False, True, False]
    assert all(outcome.data is project.entries[0].data for outcome in project.of_kind(Outcome))
    before = path.read_bytes()
    assert command("run", path) == {"results": [], "unfinished": 0}
    assert path.read_bytes() == before


def test_a_refused_analysis_stays_queued_and_holds_up_no_other(command, path):
    save_project(Project((DATA, queued("bad", outgroup=("nobody",)), queued("good"))), path)
    message = command("run", path, refused=True)
    assert all(word in message for word in ("work.phylogui", "bad", "nobody"))
    assert [type(entry) for entry in load_project(path).entries] == [Dataset, Queued, Outcome]


def test_what_the_user_saves_during_a_run_is_kept(command, path, monkeypatch):
    project, finish = Project((DATA, queued("one"))), run_command.finish

    def save_meanwhile(entry, progress):
        save_project(project.with_entries(Dataset(name="new", data=DATA.data)), path)
        return finish(entry, progress)

    save_project(project, path)
    monkeypatch.setattr(run_command, "finish", save_meanwhile)
    command("run", path)
    assert [type(entry) for entry in load_project(path).entries] == [Dataset, Outcome, Dataset]


def test_other_files_are_refused(command, path):
    assert "could not be opened" in command("run", path, refused=True)
    path.write_text(">a\nACGT\n")
    assert "not a PhyloGUI project" in command("run", path, refused=True)
