"""A user names a cluster in the preferences, runs a bootstrap on it, and loses it midway."""

import pytest
from PySide6.QtWidgets import QApplication

from tests.clusters import kill, started


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Started before the check for leaked threads, since Dask keeps some for as long as the process lives."""
    with started(tmp_path_factory.mktemp("cluster")) as processes:
        yield processes.fill(1)


def test_a_lost_cluster_leaves_a_message_and_the_finished_replicates(cluster, with_toy):
    user, window = with_toy, with_toy.window
    user.menu("Edit", "Preferences")
    dialog = QApplication.activeModalWidget()
    user.type_into(dialog.address, cluster.address)
    user.click("Test", dialog)
    user.wait()
    assert "Workers: 1, threads: 1" in dialog.answer.text()
    user.click("OK", dialog)

    user.choose(window.panel.method_box, "Neighbour joining")
    for name, value in {"support": "bootstrap", "replicates": 100_000}.items():
        window.panel.editors[name].edited.emit(value)
    user.click("Build tree")
    user.wait_until(lambda: any(job.status.startswith("Bootstrap replicate") for job in window.jobs.active))
    kill(cluster.scheduler)
    user.wait()
    result = window.document.current.result
    assert result.stopped_early and result.values["replicates"] >= 1
    assert "was lost" in window.problems.message.text()
