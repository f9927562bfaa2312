"""Fixtures for every test that opens a widget."""

import gc
import threading

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, Qt

from phylogui.gui.workers import running_tasks
from tests.gui.driver import User

QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """Keeps tests away from the user's preferences and unsaved work."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("PHYLOGUI_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def no_leaked_thread(qtbot, own_home):
    before = set(threading.enumerate())
    yield
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    qtbot.waitUntil(lambda: not running_tasks(), timeout=120_000)
    gc.collect(1)
    # Python lists a QThread that once asked for its identity as a dummy, for ever.
    leaked = [each for each in set(threading.enumerate()) - before if not each.name.startswith("Dummy")]
    assert not leaked, f"The test left threads running: {leaked}"


@pytest.fixture
def new_user(qtbot, no_leaked_thread):
    """Starts the program, as often as a test likes."""
    from phylogui.gui.main_window import MainWindow

    windows = []

    def start():
        windows.append(window := MainWindow())
        window.resize(1366, 740)
        window.show()
        window.saving.offer_abandoned_work()
        return User(qtbot, window)

    yield start
    for window in windows:
        window.close_without_asking()
        window.deleteLater()


@pytest.fixture
def user(new_user):
    return new_user()


@pytest.fixture
def with_toy(user):
    """A user who has opened the five-taxon example."""
    user.click("Five taxa")
    user.wait()
    return user
