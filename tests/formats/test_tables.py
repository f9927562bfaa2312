import csv

from phylogui.formats.tables import csv_text, original_text


def test_text_never_becomes_a_formula_and_comes_back():
    cells = ["=1+2", "'=x", "@a", "-a", "+1", "-", "+", "-1.5", "a, b"]
    (written,) = csv.reader(csv_text(cells, []).splitlines())
    assert written == ["'=1+2", "''=x", "'@a", "'-a", "'+1", "-", "+", "-1.5", "a, b"]
    assert list(map(original_text, written)) == cells
