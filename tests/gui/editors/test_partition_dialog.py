from PySide6.QtWidgets import QApplication

from phylogui.gui.editors import partition_dialog
from phylogui.gui.editors.partition_dialog import PartitionDialog
from phylogui.gui.workers import running_tasks
from tests.models.primates import data


def settle(qtbot):
    qtbot.waitUntil(lambda: not running_tasks())


def opened(qtbot, text="", scheme="none", selected=()):
    qtbot.addWidget(dialog := PartitionDialog(None, data("dna"), text, scheme, selected))
    dialog.show()
    settle(qtbot)
    return dialog


def accepted(qtbot, dialog):
    dialog.buttons.accepted.emit()
    settle(qtbot)
    return bool(dialog.result())


def test_selected_columns_become_a_partition_and_the_rest_another(qtbot):
    dialog = opened(qtbot, selected=set(range(458, 659)))
    dialog.add_button.click()
    qtbot.waitUntil(lambda: QApplication.focusWidget() not in (None, dialog.table, dialog.add_button))
    qtbot.keyClicks(QApplication.focusWidget(), "tRNA")
    assert accepted(qtbot, dialog)
    assert dialog.text == "AUTO, tRNA = 459-659\nAUTO, other columns = 1-458, 660-898\n"


def test_a_mistake_is_named_and_keeps_the_dialog_open(qtbot):
    dialog = opened(qtbot, scheme="positions")
    dialog.table.item(0, 1).setText("1-10")
    assert not accepted(qtbot, dialog)
    assert "'position 1' and 'position 2' share columns 2-8\\3" in dialog.status.text()
    dialog.table.selectRow(0)
    dialog.remove_button.click()
    dialog.table.item(0, 2).setText("hky+g")
    assert accepted(qtbot, dialog) and dialog.text.startswith("HKY+G4, position 2 = 2-896\\3\n")


def test_splitting_by_region_says_why_it_is_biased(qtbot):
    dialog = opened(qtbot)
    dialog.fill_button.menu().actions()[-1].trigger()
    settle(qtbot)
    assert dialog.table.rowCount() == 2 and "known to bias" in dialog.status.text()


def test_a_file_fills_the_table_and_a_bad_one_leaves_it(qtbot, monkeypatch, tmp_path):
    dialog, path = opened(qtbot), tmp_path / "parts.nex"
    monkeypatch.setattr(partition_dialog, "ask_open_paths", lambda *_, **__: [path])
    for text, says in (
        ("charset a = 1-400;\r\ncharset b = 401-.;", "2 partitions of 400 to 498"),
        ("a = 1-999", "no column 999"),
    ):
        path.write_text(text, "utf-8-sig")
        dialog.open_button.click()
        settle(qtbot)
        assert says in dialog.status.text() and dialog.table.rowCount() == 2
