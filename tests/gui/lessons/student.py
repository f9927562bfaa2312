"""Uses the lesson window by clicks and keys."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from phylogui.gui.workers import running_tasks
from tests.gui.driver import User


class Student(User):
    def __init__(self, user):
        self.player = user.window.lessons.player
        super().__init__(user.qtbot, self.player)
        self.wait()

    def wait(self):
        self.wait_until(lambda: not (self.player.is_busy or running_tasks()))

    @property
    def title(self):
        return self.player.stage.title.text()

    @property
    def formula(self):
        return self.player.stage.formula.text()

    def pick_part(self, title):
        self.wait()
        view = self.player.part_list
        (item,) = view.findItems(title, Qt.MatchFlag.MatchExactly)
        self.click_at(view.viewport(), view.visualItemRect(item).center())
        self.wait()

    def step_to_the_end(self):
        titles = [self.title]
        while self.button("Next"):
            self.click("Next")
            titles.append(self.title)
        self.wait()
        assert not self.player.stage.canvas.image.isNull()
        return titles

    def type_lines(self, name, first, *others):
        box = self.player.form.controls[name]
        self.type_into(box, first)
        for line in others:
            QTest.keyClick(box, Qt.Key.Key_Return)
            QTest.keyClicks(box, line)
        QTest.keyClick(box, Qt.Key.Key_Escape)
        self.wait()
