import threading

from PySide6.QtCore import QObject
from shiboken6 import delete

from phylogui.gui.workers import Task, in_background, running_tasks


def test_a_chatty_worker_is_throttled_but_loses_no_line(qtbot):
    def work(progress):
        for step in range(20_000):
            progress.report(step / 20_000)
            progress.log(str(step))

    task, reports, lines = Task(work), [], []
    task.progressed.connect(lambda *_: reports.append(threading.current_thread()))
    task.logged.connect(lambda text: lines.extend(text.split()))
    with qtbot.waitSignal(task.ended, timeout=60_000):
        task.begin()
    assert lines == [str(step) for step in range(20_000)]
    assert len(reports) < 1000
    assert set(reports) == {threading.main_thread()}


def test_work_for_a_widget_that_is_gone_stops_and_says_nothing(qtbot):
    owner, heard = QObject(), []
    in_background(owner, lambda progress: progress.stop.wait(), heard.append)
    delete(owner)
    qtbot.waitUntil(lambda: not running_tasks())
    assert heard == []
