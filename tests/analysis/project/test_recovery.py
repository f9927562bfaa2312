import subprocess
import sys

import pytest

from phylogui.analysis.project.recovery import Recovery, abandoned_work, recovery_home
from tests.analysis.project.projects import varied_project


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("PHYLOGUI_HOME", str(tmp_path))


def test_the_work_of_a_killed_program_is_offered_once_and_only_after_its_death(tmp_path):
    script = """
import sys
from pathlib import Path
from phylogui.analysis.project.recovery import Recovery
from tests.analysis.project.projects import varied_project
recovery = Recovery()
recovery.keep(varied_project(), Path(sys.argv[1]))
print("kept", flush=True)
input()
"""
    origin = tmp_path / "Zürich.phylogui"
    with subprocess.Popen([sys.executable, "-c", script, origin], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as app:
        assert app.stdout.readline().strip() == b"kept"
        assert abandoned_work() == []
        app.kill()
    (copy,) = abandoned_work()
    assert copy.origin == origin
    assert [entry.name for entry in copy.load().entries] == [entry.name for entry in varied_project().entries]
    assert abandoned_work() == []
    copy.release()
    (again,) = abandoned_work()
    again.discard()
    assert not list(recovery_home().iterdir())


def test_a_copy_that_was_given_up_is_not_offered():
    recovery = Recovery()
    recovery.keep(varied_project())
    assert recovery.origin is None
    recovery.discard()
    assert abandoned_work() == []
