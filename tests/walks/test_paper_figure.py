"""Open a 1,000-tip tree and a spreadsheet of traits. Colour by a trait, find a taxon, collapse and name clades,
italicise, go circular. Save, reopen, and export a PDF that matches the screen."""

import re
from xml.etree import ElementTree

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from phylogui.formats.newick import to_newick
from phylogui.plot.colors import category_color
from phylogui.plot.tree.scene import Lines
from tests.formats.workbooks import write_workbook
from tests.plot.tree.figures import assert_legible, renamed, texts
from tests.samples import random_tree

NAMES = [f"{'Myotis' if number < 400 else 'Rattus'}_sp{number}" for number in range(1000)]
TREE = renamed(random_tree(1000, seed=2, rooted=True), NAMES)


def clade_of_about(size, after):
    return int(np.where(TREE.tip_range[0] >= after, abs(TREE.clade_size - size), 1e9).argmin())


def mark(user, node, name):
    view = user.window.workspace.tree_view
    user.click_at(view.canvas.viewport(), view.point_of(node))
    assert user.window.selection.taxa == set(TREE.clade_names(node))
    user.press("N")
    user.wait_until(QApplication.activeModalWidget)
    dialog = QApplication.activeModalWidget()
    user.type_into(dialog.name, name)
    QTest.keyClick(dialog.name, Qt.Key.Key_Return)


def export(user, page, path):
    view = user.window.workspace.tree_view

    def choose_page(dialog):
        user.choose(dialog.page, page)
        user.click("Save…", dialog)

    with user.answering(choose_page, path):
        user.click("Export", view)
    user.wait()


def test_a_figure_for_a_paper(new_user, tmp_path):
    (tmp_path / "bats.nwk").write_text(to_newick(TREE))
    rows = [[name.replace("_", " "), "bat" if name < "N" else "rat", len(name) + 0.5] for name in NAMES[1:]]
    write_workbook(tmp_path / "traits.xlsx", [["Survey"], [], ["Species", "Host", "Mass"], *rows, ["Yeti", "?", 90]])
    user = new_user()
    user.open(tmp_path / "bats.nwk")
    view = user.window.workspace.tree_view
    controls = view.style_panel.controls

    with user.answering(tmp_path / "traits.xlsx"):
        user.click("Load traits…")
    user.wait()
    assert re.search("999 of the 1,000.*'Myotis_sp0'.*'Yeti'", view.notice.message.text())
    user.click("Close", view.notice)
    user.choose(controls["color_branches_by"], "Host")

    user.press("Ctrl+F")
    QTest.keyClicks(QApplication.focusWidget(), "rattus sp777")
    user.wait()
    user.press("Return")
    assert user.window.selection.taxa == {"Rattus_sp777"}
    assert "Rattus_sp777" in [text.text for text in texts(view.canvas.picture.scene(view.canvas.view))]
    user.press("Escape")
    user.press("Ctrl+0")

    mark(user, named := clade_of_about(200, 500), "Rodents")
    mark(user, folded := clade_of_about(100, 0), "Vespers")
    user.press("C")
    user.click("Italic")
    user.choose(controls["layout"], "Circular")
    user.wait()
    assert view.canvas.picture.clades.keys() == {named, folded}
    with user.answering(tmp_path / "figure"):
        user.press("Ctrl+S")
    user.wait()
    style = view.style_shown
    user.press("Ctrl+Q")

    user = new_user()
    user.click("figure.phylogui")
    user.wait()
    view = user.window.workspace.tree_view
    assert view.style_shown == style
    screen = view.canvas.picture.scene(view.canvas.view)
    shown = [text.text for text in texts(screen)]
    assert {"Rodents", f"Vespers ({TREE.clade_size[folded]})", "Host:", "bat", "rat", "Mass:"} <= set(shown)
    assert {category_color(0), category_color(1)} <= {each.color for each in screen.marks if isinstance(each, Lines)}
    assert_legible(screen)

    export(user, "As on the screen", tmp_path / "screen.svg")
    assert [each.text for each in ElementTree.parse(tmp_path / "screen.svg").iterfind(".//{*}text")] == shown
    export(user, "As on the screen", tmp_path / "screen.pdf")
    content = (tmp_path / "screen.pdf").read_bytes()
    size = re.search(rb"/MediaBox \[ 0 0 ([\d.]+) ([\d.]+)", content).groups()
    assert np.allclose(np.array(size, float) / 72 * 96, (screen.width, screen.height))
    export(user, "As large as the names need", tmp_path / "whole.pdf")
    assert re.search(rb"/BaseFont /\S*(Italic|Oblique)", (tmp_path / "whole.pdf").read_bytes())
    export(user, "As large as the names need", tmp_path / "whole.svg")
    written = {each.text for each in ElementTree.parse(tmp_path / "whole.svg").iterfind(".//{*}text")}
    assert written & set(NAMES) == set(NAMES) - set(TREE.clade_names(folded))
    assert not user.window.problems.isVisible()
