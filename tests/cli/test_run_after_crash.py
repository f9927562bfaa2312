import numpy as np
import pytest

from phylogui.analysis.bayes.settings import BayesTree
from phylogui.analysis.project.file import load_project, save_project
from phylogui.analysis.project.model import Project, Queued
from phylogui.analysis.run import run
from phylogui.cli.commands import run as command
from phylogui.cli.main import main
from tests.samples import evolved, random_tree


def test_a_bayesian_run_goes_on_from_its_last_save(tmp_path, monkeypatch):
    path, data = tmp_path / "run.phylogui", evolved(random_tree(6), 100)
    settings = BayesTree(model="JC", rounds=500, seed=1)
    save_project(Project((Queued(name="Bayes", data=data, settings=settings),)), path)

    def save_and_crash(project, path):
        save_project(project, path)
        if not project.of_kind(Queued):
            raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(command, "save_project", save_and_crash)
        main(["run", str(path)])
    (stopped,) = load_project(path).unfinished()
    assert 0 < stopped.result.values["rounds"] < 500
    assert main(["run", str(path)]) == 0
    _, finished = load_project(path).entries
    assert np.array_equal(finished.result.arrays["traces"], run(data, settings).arrays["traces"])
