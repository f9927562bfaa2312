"""A user who acts at random. Actions, controls and analyses are found in the window, so new ones need no entry here."""

import random
import time
from collections import Counter, deque
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from phylogui.analysis.project.model import Outcome
from phylogui.data.alphabet import PROTEIN, standard
from phylogui.data.contents import Contents
from phylogui.data.matrix import DistanceMatrix
from phylogui.formats.files import write_file
from phylogui.gui.preferences_dialog import PreferencesDialog
from phylogui.gui.widgets.figure import FigurePane
from phylogui.gui.workers import running_tasks
from tests.samples import evolved, random_tree

_TYPED = "", "0", "1", "2", "7", "-1", "0.5", "t1", "t1, t2", "1-9", "JC", "HKY+G", "ACG", "<b>&$", "nan"
_KEYS = "Left", "Right", "Up", "Down", "Home", "End", "Space", "Return", "Escape", "A", "Shift+Down", "Shift+Right"
_CONTROLS = QAbstractButton, QComboBox, QLineEdit, QAbstractSpinBox, QAbstractSlider, QTabBar
_SLOW = "Lessons", "Help", "Theme"  # tried less often
_UNASKED = "Quit", "Cluster"  # closing is the test's own step, and no address may be made up
_LEFT = Qt.MouseButton.LeftButton


def write_inputs(folder):
    """Each kind of file that the window opens, and two that it refuses."""
    tree = random_tree(7, 1, 0.06)
    dna = evolved(tree, 90, 1)
    sets = {"first": np.arange(45), "second": np.arange(45, 90), "excluded": np.arange(6, 12)}
    contents = {
        "dna.fasta": Contents(dna),
        "three.fasta": Contents(dna.take_rows(range(3))),
        "genes.nex": Contents(replace(dna, charsets=sets), (tree,)),
        "protein.phy": Contents(evolved(random_tree(5, 2), 25, 2, PROTEIN)),
        "bones.nex": Contents(evolved(tree, 30, 3, standard("012"))),
        "matrix.csv": Contents(matrix=DistanceMatrix(tree.tip_names, np.random.default_rng(4).uniform(0.2, 0.4, 21))),
        "rooted.nwk": Contents(trees=(random_tree(7, 5, rooted=True),)),
        "trees.nwk": Contents(trees=tuple(random_tree(7, seed) for seed in range(5))),
    }
    for name, held in contents.items():
        write_file(folder / name, held)
    (folder / "messy.fasta").write_text(">a\nACGTACGTAA\n>a\nACGTJCG\n>c\nACGTACGA\n>d\n----\n>e\nACGAACGA\n")
    (folder / "traits.csv").write_text("taxon,host,mass\n" + "".join(f"t{at},{'ab'[at % 2]},{at}\n" for at in range(7)))
    (folder / "notes.txt").write_text("Sequenced in May.\n")
    return sorted(folder.iterdir())


class Shaker:
    """It reads only `inputs` and what it has saved, and writes only into `folder`."""

    def __init__(self, window, seed, inputs, folder):
        self.window, self.inputs, self.folder = window, inputs, folder
        self.random = random.Random(seed)
        self.trail, self.done, self.lost = deque(maxlen=8), Counter(), []
        self.saves_on_leaving = False
        self._answered, self._results, self._vanished = [], {}, {}
        window.document.changed.connect(self._watch_results)
        window.document.replaced.connect(lambda: self._results.clear())
        window.document.edited.connect(lambda text: text.startswith("Removed") and self._vanished.clear())
        # A timer never interrupts itself, so each level of dialogs takes one.
        self._timers = [QTimer(window, interval=2, timeout=self._answer_dialog) for _ in range(5)]
        for timer in self._timers:
            timer.start()

    def act(self):
        weights = {
            self.open: 2,
            self.run: 4,
            self.stop: 2,
            self.wait: 3,
            self.switch: 3,
            self.turn_page: 4,
            self.undo: 5,
            self.remove: 1 + len(self.window.document.project.entries) // 6,
            self.use_menu: 20,
            self.use_control: 25,
            self.point: 25,
        }
        (action,) = self.random.choices(list(weights), list(weights.values()))
        (action if self.window.document.current else self.open)()
        self.breathe()
        self.lost += [(name, list(self.trail)) for name in self._vanished.values()]
        self._vanished.clear()

    def breathe(self):
        QApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        while QApplication.activeModalWidget() or QApplication.activePopupWidget():
            self._answer_dialog()
            QApplication.processEvents()

    def open(self):
        path = self.random.choice(self.inputs)
        self._note("open", path.name)
        self.window.files.open([path])
        self.wait()

    def run(self):
        """The analysis that has been tried least, with any tree that it needs."""
        panel = self.window.panel
        places = [at for at in range(panel.method_box.count()) if panel.method_box.itemText(at)]
        if places:
            self.random.shuffle(places)
            place = min(places, key=lambda at: self.done["run", panel.method_box.itemText(at)])
            self._note("run", panel.method_box.itemText(place))
            _pick(panel.method_box, place)
            for editor in list(panel.editors.values()):
                box = getattr(editor, "box", None)
                if editor.field.option.content == "tree" and editor.isVisible() and box and box.count():
                    _pick(box, self.random.randrange(box.count()))
            panel.run()

    def stop(self):
        self._note("stop")
        self.window.menus.actions["Stop"].trigger()

    def wait(self):
        """A moment, after which an analysis with others behind it is stopped."""
        self._note("wait")
        end = time.monotonic() + 0.15
        while running_tasks() and time.monotonic() < end:
            time.sleep(0.002)
            self.breathe()
        if self.window.analyses.waiting:
            self.stop()

    def switch(self):
        entry = self.random.choice(self.window.document.project.entries)
        self._note("switch", entry.name)
        self.window.document.show(entry.id)

    def turn_page(self):
        tabs = self.window.workspace.tabs
        if places := [at for at in range(tabs.count()) if tabs.isTabVisible(at)]:
            place = min(places, key=lambda at: self.done["page", tabs.tabText(at)])
            self._note("page", tabs.tabText(place))
            tabs.setCurrentIndex(place)

    def undo(self):
        stack = self.window.document.undo_stack
        self._note(step := self.random.choice(["undo", "undo", "redo"]))
        getattr(stack, step)()

    def remove(self):
        self._note("remove")
        self.window.menus.actions["Remove from Project"].trigger()

    def use_menu(self, menu=None):
        if actions := dict(_actions(menu or self.window.menuBar(), 1)):
            (action,) = self.random.choices(list(actions), list(actions.values()))
            self._note("menu", action.text().replace("&", ""))
            action.trigger()

    def use_control(self, within=None):
        if controls := self._visible(within, lambda widget: isinstance(widget, _CONTROLS)):
            control = self.random.choice(controls)
            self._note("control", type(control).__name__, control.accessibleName() or control.property("text"))
            self._operate(control)

    def point(self):
        """Click, drag or press a key in a view."""
        if views := self._visible(None, _is_view):
            view = self.random.choice(views)
            self._note("point", type(view).__name__)
            if self.random.random() < 0.3:
                QTest.keySequence(view, self.random.choice(_KEYS))
                return
            area = view.viewport() if isinstance(view, QAbstractScrollArea) else getattr(view, "canvas", view)
            start = self._spot(area)
            QTest.mousePress(area, _LEFT, pos=start)
            if isValid(area):
                end = self.random.choice([start, self._spot(area)])
                QTest.mouseMove(area, end)
                QTest.mouseRelease(area, _LEFT, pos=end)

    def choose_files(self, dialog):
        """Stands in for the person at a file dialog."""
        dialog.deleteLater()
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            return [self.folder / f"saved{self.done.total()}.{dialog.defaultSuffix()}"]
        if dialog.fileMode() == QFileDialog.FileMode.Directory:
            return [self.inputs[0].parent]
        return self.random.sample([*self.inputs, *sorted(self.folder.glob("saved*"))], self.random.randrange(4) > 0)

    def _operate(self, control):
        if isinstance(control, QAbstractButton):
            if menu := getattr(control, "menu", lambda: None)():
                self.use_menu(menu)
            else:
                control.click()
        elif isinstance(control, QComboBox) and control.count():
            _pick(control, self.random.randrange(control.count()))
        elif isinstance(control, QLineEdit):
            control.selectAll()
            QTest.keyClick(control, Qt.Key.Key_Backspace)
            QTest.keyClicks(control, self.random.choice(_TYPED))
            control.editingFinished.emit()
        elif isinstance(control, QAbstractSpinBox):
            control.stepBy(self.random.choice([-10, -1, 1, 3]))
        elif isinstance(control, QAbstractSlider):
            control.setValue(self.random.randint(control.minimum(), control.maximum()))
        elif isinstance(control, QTabBar):
            QTest.mouseClick(control, _LEFT, pos=self._spot(control))

    def _answer_dialog(self):
        if popup := QApplication.activePopupWidget():
            popup.close()
        dialog = QApplication.activeModalWidget()
        if dialog is None or any(dialog is each for each in self._answered):
            return
        self._answered.append(dialog)
        try:
            self._answer(dialog)
        finally:
            self._answered.pop()
            if isValid(dialog) and dialog.isVisible():
                dialog.close()

    def _answer(self, dialog):
        box = dialog.findChild(QDialogButtonBox)
        is_meddled_with = len(self._answered) < 3 and not isinstance(dialog, PreferencesDialog)
        for _ in range(self.random.randrange(4) if is_meddled_with and not self.saves_on_leaving else 0):
            if isValid(dialog) and dialog.isVisible():
                self.use_control(dialog)
                QApplication.processEvents()
        if box and isValid(box) and dialog.isVisible():
            accepting = [each for each in box.buttons() if box.buttonRole(each) == box.ButtonRole.AcceptRole]
            answer = self.random.choice(accepting + box.buttons() * (not self.saves_on_leaving or not accepting))
            self._note("answer", dialog.windowTitle(), answer.text())
            answer.click()

    def _visible(self, within, is_wanted):
        """Another window of the program gets half of the attention, until it is closed."""
        others = [each for each in QApplication.topLevelWidgets() if each.isVisible() and each is not self.window]
        if not within and others and self.random.random() < 0.5:
            within = min(others, key=QWidget.windowTitle)
            if self.random.random() < 0.2:
                within.close()
        within = within or self.window
        return [
            each
            for each in within.findChildren(QWidget)
            if is_wanted(each) and each.isVisible() and each.isEnabled() and each.accessibleName() not in _UNASKED
        ]

    def _spot(self, widget):
        return QPoint(*(self.random.randrange(max(side, 1)) for side in widget.size().toTuple()))

    def _note(self, *what):
        self.trail.append(what)
        self.done[what] += 1

    def _watch_results(self):
        present = {each.id: each.name for each in self.window.document.project.of_kind(Outcome)}
        self._vanished |= {key: name for key, name in self._results.items() if key not in present}
        self._results = present


def _pick(box, place):
    if box.model().index(place, 0).flags() & Qt.ItemFlag.ItemIsEnabled:
        box.setCurrentIndex(place)
        box.activated.emit(place)


def _is_view(widget):
    """Tables, charts, and whatever of ours answers the mouse."""
    is_ours = type(widget).__module__.startswith("phylogui")
    return isinstance(widget, QAbstractItemView | FigurePane) or (is_ours and "mousePressEvent" in vars(type(widget)))


def _actions(menu, weight):
    """Each action that can be chosen now, with how likely it should be."""
    if isinstance(menu, QMenu):
        menu.aboutToShow.emit()
    for action in menu.actions():
        text = action.text().replace("&", "")
        if action.isEnabled() and action.isVisible() and text and text not in _UNASKED:
            if inner := QMenu.menuInAction(action):
                yield from _actions(inner, weight / 20 if text in _SLOW else weight)
            else:
                yield action, weight
