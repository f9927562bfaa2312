"""What the window hosts: the findings, the search bar and the actions that prepare data."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from phylogui.analysis.project.model import Project
from phylogui.gui.alignment.view import AlignmentView
from phylogui.gui.prepare.data_menu import DataMenu
from phylogui.gui.prepare.editing import Editing
from phylogui.gui.prepare.findings import FindingsPanel
from phylogui.gui.prepare.search_bar import SearchBar
from phylogui.gui.selection import Selection


class Preparer(QObject):
    """`changed` gives an entry to put in the project, and the name of that step for Undo. `started` gives a task to
    show in the status bar, with its title."""

    changed = Signal(object, str)
    started = Signal(object, str)

    def __init__(self, window: QWidget, selection: Selection, view: AlignmentView) -> None:
        super().__init__(window)
        self._view = view
        self._editing = Editing(self)
        self._editing.changed.connect(self.changed)
        self._editing.started.connect(self.started)
        self.findings = FindingsPanel(self._editing, selection, view)
        self.search_bar = SearchBar(selection, view)
        self.menu = DataMenu(window, self._editing, selection, view)
        self.find_action = QAction("&Find Name or Motif…", self)
        self.find_action.setShortcuts(QKeySequence.StandardKey.Find)
        self.find_action.triggered.connect(self.search_bar.open)

    def show(self, project: Project, entry_id: str | None) -> None:
        """Call this whenever the project or the current entry changes, once the view shows that entry."""
        self._editing.follow(project, entry_id)
        self.search_bar.follow()
        self.find_action.setEnabled(self._view.alignment is not None)
