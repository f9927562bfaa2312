"""Follows the tutorial, and writes every picture of the manual beside this file."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from phylogui.gui import theme
from phylogui.gui.main_window import MainWindow
from phylogui.gui.start_page import example_path
from phylogui.gui.tree.export import ExportDialog
from phylogui.gui.workers import running_tasks


def settle() -> None:
    """Let the window work until it has been idle for a moment."""
    loop = QEventLoop()
    timer = QTimer(interval=700)
    timer.timeout.connect(lambda: running_tasks() or loop.quit())
    timer.start()
    loop.exec()


def build(window: MainWindow, method: str) -> None:
    box = window.panel.method_box
    box.setCurrentText(method)
    box.activated.emit(box.currentIndex())
    window.panel.editors["seed"].edited.emit(1)
    window.panel.run()
    settle()
    window.panel.editors["seed"].edited.emit(None)


def compare_with_the_other_tree(window: MainWindow) -> None:
    menu = next(each for each in window.findChildren(QMenu) if each.title().replace("&", "") == "Compare With")
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()


def scenes(window: MainWindow) -> Iterator[tuple[str, QWidget]]:
    window.resize(1100, 600)
    window.show()
    yield "start", window

    window.resize(1366, 740)
    window.files.open([example_path("Primates")])
    yield "alignment", window

    build(window, "Maximum likelihood")
    likelihood, workspace = window.document.current.id, window.workspace
    window.selection.set_taxa(["Lemur_catta", "Tarsius_syrichta"])
    workspace.tree_view.root_action.trigger()
    window.selection.set_taxa(["Homo_sapiens", "Pan", "Gorilla", "Pongo"])
    yield "window", window

    QTest.keySequence(window, "F8")
    yield "column", workspace

    window.selection.clear()
    build(window, "Neighbour joining")
    window.document.show(likelihood)
    compare_with_the_other_tree(window)
    yield "comparison", window

    window.document.show(likelihood)
    workspace.show_page("Methods")
    yield "methods", workspace

    dialog = ExportDialog(workspace.tree_view)
    dialog.show()
    yield "export", dialog


def photograph(window: MainWindow) -> None:
    try:
        for name, widget in scenes(window):
            settle()
            widget.grab()  # some views start drawing only when they are first painted
            settle()
            if window.problems.isVisible():
                raise SystemExit(window.log.toPlainText())
            widget.grab().save(str(Path(__file__).with_name(f"{name}.png")))
    finally:
        window.close_without_asking()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(PHYLOGUI_HOME=home, QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.5")
        application = QApplication([])
        theme.apply_theme("light")
        photograph(MainWindow())
