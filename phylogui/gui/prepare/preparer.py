"""What the window hosts: the findings, the search bar and the actions that prepare data."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from phylogui.analysis.project.model import Project
from phylogui.gui.alignment.view import AlignmentView
from phylogui.gui.selection import Selection


class Preparer(QObject):
    """`changed` gives an entry to put in the project, and the name of that step for Undo. `started` gives a task to
    show in the status bar, with its title."""

    changed = Signal(object, str)
    started = Signal(object, str)

    def __init__(self, window: QWidget, selection: Selection, view: AlignmentView) -> None:
        super().__init__(window)
        self.findings = QWidget(window, visible=False)
        self.search_bar = QWidget(window, visible=False)
        self.menu = QMenu("&Data", window)
        self.find_action = QAction("&Find…", self)

    def show(self, project: Project, entry_id: str | None) -> None:
        """Call this whenever the project or the current entry changes."""
