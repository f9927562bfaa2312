"""Repair and align a messy file, trim it, build a tree, undo back to the start, save and reopen."""

from phylogui.analysis.project.model import Dataset, Outcome
from phylogui.formats.files import read_alignment
from phylogui.formats.newick import to_newick
from phylogui.gui.start_page import example_path


def messy_fasta():
    """Unaligned, with Windows line ends, long names, one name twice, one empty sequence and one insertion."""
    primates = read_alignment(example_path("Primates"))
    names = [f"{name} mitochondrion, ND4 gene, partial cds (isolate 7; Kyōto)" for name in primates.names[2:8]]
    rows = [primates.sequence(row).decode().replace("-", "")[3 * row : 300] for row in range(2, 8)]
    rows[1] = rows[1][:150] + "GGGGTTTTGGGG" + rows[1][150:]
    names[4] = names[3]
    records = [*zip(names, rows, strict=True), ("Failed sample", "")]
    return "".join(f">{name}\r\n{row}\r\n" for name, row in records).encode()


def rows_of(data):
    return [(name, data.sequence(row)) for row, name in enumerate(data.names)]


def test_messy_file(user, new_user, tmp_path):
    (path := tmp_path / "messy.fasta").write_bytes(messy_fasta())
    document = user.window.document
    user.open(path)
    opened = document.data
    assert opened.names[0].endswith("(isolate 7; Kyōto)")

    for repair in ("repair-names", "repair-empty", "repair-unaligned"):
        user.click(repair)
        user.wait()
    aligned = document.data
    assert len(set(aligned.names)) == aligned.taxon_count == 6
    assert {len(row) for _, row in rows_of(aligned)} == {aligned.column_count}

    with user.answering("Leave out"):
        user.menu("Data", "Leave Out Columns")
    user.wait()
    trimmed = document.data
    assert trimmed.column_count <= aligned.column_count - 12
    assert (trimmed.cells == ord("-")).mean(axis=0).max() <= 0.5

    user.click("Build tree")
    user.wait()
    tree = user.window.workspace.tree_view.tree
    assert sorted(tree.tip_names) == sorted(trimmed.names)

    for _ in range(4):
        user.press("Ctrl+Z")
    assert document.data is opened
    assert not document.undo_stack.canUndo()
    with user.answering(tmp_path / "messy"):
        user.press("Ctrl+S")
    user.wait()
    assert not user.window.problems.isVisible()
    user.press("Ctrl+Q")

    later = new_user()
    later.click("messy.phylogui")
    later.wait()
    (dataset,), (outcome,) = (later.window.document.project.of_kind(kind) for kind in (Dataset, Outcome))
    assert rows_of(dataset.data) == rows_of(opened)
    assert rows_of(outcome.data) == rows_of(trimmed)
    assert to_newick(later.window.workspace.tree_view.tree) == to_newick(tree)
    assert outcome.result.settings == document.project.of_kind(Outcome)[0].result.settings
