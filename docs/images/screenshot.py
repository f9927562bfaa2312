"""Writes window.png beside this file: the primates' likelihood tree, rooted, with the great apes selected."""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from phylogui.gui import theme
from phylogui.gui.main_window import MainWindow
from phylogui.gui.start_page import example_path
from phylogui.gui.workers import running_tasks


def settle() -> None:
    """Let the window work until it has been idle for a moment."""
    loop = QEventLoop()
    timer = QTimer(interval=500)
    timer.timeout.connect(lambda: running_tasks() or loop.quit())
    timer.start()
    loop.exec()


def photograph(window: MainWindow) -> None:
    window.resize(1366, 740)
    window.show()
    window.files.open([example_path("Primates")])
    settle()
    window.panel.editors["seed"].edited.emit(1)
    window.panel.run()
    settle()
    window.panel.editors["seed"].edited.emit(None)
    window.selection.set_taxa(["Lemur_catta", "Tarsius_syrichta"])
    window.workspace.tree_view.root_action.trigger()
    window.selection.set_taxa(["Homo_sapiens", "Pan", "Gorilla", "Pongo"])
    settle()
    picture, has_failed = window.grab(), window.problems.isVisible() or not window.workspace.tree_view.tree
    window.close_without_asking()
    if has_failed:
        raise SystemExit(window.log.toPlainText())
    picture.save(str(Path(__file__).with_name("window.png")))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(PHYLOGUI_HOME=home, QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.5")
        application = QApplication([])
        theme.apply_theme("light")
        photograph(MainWindow())
