import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from phylogui.gui import theme
from phylogui.gui.lessons.link import LessonLink
from tests.gui.lessons.student import Student


def opened(user, address):
    user.window.lessons.open(address)
    return Student(user)


@pytest.fixture
def upgma(user):
    return opened(user, "clustering/upgma")


def test_keys_and_the_slider_move_through_the_steps(upgma):
    transport = upgma.player.transport
    for keys, place in ("Left", 0), ("Right", 1), ("PgDown", 2), ("PgUp", 1), ("End", 8):
        upgma.press(keys)
        assert transport.place == place == transport.slider.value()
    QTest.keyClick(transport.slider, Qt.Key.Key_Left)
    assert upgma.title == "Join ABC and DE"
    upgma.press("End")
    upgma.click("Next part")
    upgma.wait()
    assert upgma.title == "Start from A"


def test_play_waits_at_a_question_and_ends_with_the_part(upgma):
    transport = upgma.player.transport
    transport.timer.setInterval(1)
    upgma.click("Predict the next step")
    upgma.click("Play")
    QTest.qWait(30)
    assert transport.place == 0 and upgma.player.stage.prompt.isVisible()
    for keys in "Tab", "Tab", "Space":
        upgma.press(keys)
    assert upgma.title == "Join A and B" and "A and C: not so" in upgma.player.stage.verdict.text()
    upgma.click("Predict the next step")
    upgma.wait_until(lambda: upgma.button("Play"))
    assert upgma.title == "The UPGMA tree" and upgma.player.part.name == "upgma"


def test_bad_input_is_explained_and_kept_until_reset(upgma):
    upgma.type_lines("matrix", "A 0 1", "B 1 0")
    assert "3 to 8 taxa" in upgma.player.notice.message.text()
    upgma.pick_part("Neighbour joining")
    assert upgma.player.form.controls["matrix"].toPlainText() == "A 0 1\nB 1 0"
    assert upgma.player.notice.isVisible() and not upgma.button("Handout…") and not upgma.button("Next")
    upgma.click("Reset")
    upgma.wait()
    assert upgma.title == "Start from a star" and not upgma.player.notice.isVisible()


def test_a_slider_changes_the_step_in_view(user):
    student = opened(user, "models/gamma")
    before = student.player.stage.canvas.image
    QTest.keyClick(student.player.form.findChild(QSlider), Qt.Key.Key_End)
    student.wait()
    assert "1/10 = 0.1" in student.formula and student.player.stage.canvas.image != before


def test_the_selection_becomes_the_input(with_toy):
    with_toy.window.selection.set_taxa(["Alpha", "Gamma", "Epsilon"])
    with_toy.window.selection.set_columns(range(2, 6))
    student = opened(with_toy, "regions")
    student.click("Use my data")
    student.wait()
    assert student.player.form.controls["alignment"].toPlainText() == "Alpha    GGCA\nGamma    GACG\nEpsilon  CGCG"
    assert len(student.player.transport.steps) == 6


def test_without_data_there_is_a_message(upgma):
    upgma.click("Use my data")
    upgma.wait()
    assert "Open a file first" in upgma.player.notice.message.text()


def test_presenting_hides_the_input_and_enlarges_the_type(upgma):
    player = upgma.player
    usual = player.stage.formula.fontInfo().pixelSize()
    upgma.press("F5")
    upgma.wait_until(lambda: player.stage.formula.fontInfo().pixelSize() > usual)
    assert player.isFullScreen() and not player.form.isVisible()
    upgma.press("Esc")
    assert not player.isFullScreen() and player.form.isVisible()


def test_the_picture_follows_the_theme(upgma):
    try:
        for name in "dark", "light":
            theme.apply_theme(name)
            upgma.wait_until(lambda: upgma.player.stage.canvas.image.pixelColor(0, 0).name() == theme.colors().base)
    finally:
        theme.apply_theme("system")


def test_the_handout(user, tmp_path):
    student = opened(user, "distances/jc")
    with student.answering(tmp_path / "jc"):
        student.click("Handout…")
    student.wait()
    assert (tmp_path / "jc.pdf").read_bytes().startswith(b"%PDF") and student.player.remark.text() == "Wrote jc.pdf."


def test_the_panel_links_to_the_method_and_the_model(with_toy):
    panel = with_toy.window.panel
    with_toy.choose(panel.method_box, "Neighbour joining")
    with_toy.choose(panel.editors["model"].box, "K80")
    reached = []
    for link in [link for link in panel.findChildren(LessonLink) if link.isVisible()]:
        with_toy.click_at(link)
        reached.append(Student(with_toy).player.part.title)
    assert sorted(reached) == ["Neighbour joining", "Transitions and transversions"]


def test_the_player_closes_with_the_window(user, upgma):
    upgma.click("Play")
    user.window.close()
    assert not upgma.player.isVisible() and not upgma.player.transport.timer.isActive()
