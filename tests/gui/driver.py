"""Uses the window as a person does: by clicks and keys."""

from contextlib import contextmanager

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialogButtonBox, QLineEdit

from phylogui.gui.workers import running_tasks

PATIENCE = 300_000  # milliseconds; a cold cache has to compile the kernels


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        self.clicks = 0

    def wait_until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def wait(self):
        """Until nothing is being read, computed or written, and the layouts have followed, which takes a few turns."""
        QApplication.processEvents()
        self.wait_until(lambda: not running_tasks())
        for _ in range(5):
            QApplication.processEvents()
        self.wait_until(lambda: not running_tasks())

    def button(self, text, within=None):
        buttons = (within or self.window).findChildren(QAbstractButton)
        named = (each for each in buttons if text in (each.text().replace("&", ""), each.objectName()))
        return next((each for each in named if each.isVisible() and each.isEnabled()), None)

    def click(self, text, within=None):
        self.qtbot.waitUntil(lambda: self.button(text, within) is not None, timeout=30_000)
        self.click_at(self.button(text, within))

    def click_at(self, widget, point=None, held=Qt.KeyboardModifier.NoModifier):
        self.clicks += 1
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, held, point or widget.rect().center())

    def press(self, keys):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        QTest.keySequence(QApplication.focusWidget() or self.window, keys)

    def type_into(self, line, text):
        line.setFocus()
        QTest.keyClick(line, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        QTest.keyClick(line, Qt.Key.Key_Backspace)
        QTest.keyClicks(line, text)

    def choose(self, box, text, becomes=None):
        """Pick from a drop-down list."""
        self.click_at(box)
        view, row = box.view(), box.findText(text)
        assert row >= 0, [box.itemText(each) for each in range(box.count())]
        QTest.keyClick(view, Qt.Key.Key_Home)
        for _ in range(box.count()):
            if view.currentIndex().row() != row:
                QTest.keyClick(view, Qt.Key.Key_Down)
        QTest.keyClick(view, Qt.Key.Key_Return)
        assert box.currentText() == (becomes or text)

    def menu(self, *path):
        """Open the menus along a path, and click its last item. An item is known by the start of its text."""
        menu = self.window.menuBar()
        for text in path:
            action = next(each for each in menu.actions() if each.text().replace("&", "").startswith(text))
            assert action.isEnabled(), text
            self.click_at(menu, menu.actionGeometry(action).center())
            if text is not path[-1]:
                menu = next(each for each in QApplication.allWidgets() if _is_menu_of(each, action))
                self.qtbot.waitUntil(menu.isVisible)

    def open_tab(self, title):
        tabs = self.window.workspace.tabs
        index = [tabs.tabText(each) for each in range(tabs.count())].index(title)
        self.click_at(tabs.tabBar(), tabs.tabBar().tabRect(index).center())
        self.wait()
        return tabs.currentWidget().content

    def turn_to(self, title):
        """As `open_tab`, without the click."""
        page = self.window.workspace.show_page(title)
        self.wait()
        return page

    def pick_entry(self, text):
        view = self.window.project_list
        (item,) = view.findItems(text, Qt.MatchFlag.MatchExactly | Qt.MatchFlag.MatchRecursive)
        self.click_at(view.viewport(), view.visualItemRect(item).center())

    @property
    def listed(self):
        flags = Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive
        return [item.text(0) for item in self.window.project_list.findItems("", flags)]

    @contextmanager
    def answering(self, *answers):
        """Deal with the dialogs that the block opens, in turn: click the button of that text, type that path,
        or call that function with the dialog."""
        pending, answered, faults = list(answers), [], []

        def answer():
            dialog = QApplication.activeModalWidget()
            if dialog is None or dialog in answered:
                return
            if not dialog.isActiveWindow():  # without the focus, a file dialog rewrites what is typed
                dialog.activateWindow()
                return
            answered.append(dialog)
            try:
                self._answer(dialog, pending.pop(0))
            except Exception as fault:
                faults.append(fault)
                dialog.close()

        # A timer never interrupts itself, so it takes a second one to see a dialog that an answer brings up.
        timers = [QTimer(interval=10, timeout=answer) for _ in range(2)]
        for timer in timers:
            timer.start()
        try:
            yield
            self.qtbot.waitUntil(lambda: not pending, timeout=30_000)
        finally:
            for timer in timers:
                timer.stop()
        for fault in faults:
            raise fault

    def _answer(self, dialog, answer):
        if callable(answer):
            answer(dialog)
            return
        if isinstance(answer, str):
            self.click_at(self.button(answer, dialog))
            return
        line = dialog.findChild(QLineEdit, "fileNameEdit")
        self.type_into(line, str(answer))
        assert line.text() == str(answer), line.text()
        if popup := QApplication.activePopupWidget():  # of completions
            QTest.keyClick(popup, Qt.Key.Key_Escape)
        box = dialog.findChild(QDialogButtonBox)
        self.click_at(next(each for each in box.buttons() if box.buttonRole(each) == box.ButtonRole.AcceptRole))

    def open(self, path):
        with self.answering(path):
            self.press("Ctrl+O")
        self.wait()

    def build(self, method):
        self.choose(self.window.panel.method_box, method)
        self.click_at(self.window.panel.run_button)


def cells(table):
    model = table.view.model()
    return [[model.index(row, col).data() for col in range(model.columnCount())] for row in range(model.rowCount())]


def _is_menu_of(widget, action):
    return hasattr(widget, "menuAction") and widget.menuAction() is action
