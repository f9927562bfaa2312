"""A file that excludes columns gives what the file without them gives."""

from dataclasses import replace

import numpy as np
import pytest

from phylogui.data.alphabet import DNA, standard
from phylogui.data.contents import Contents
from phylogui.formats.files import read_alignment, write_file
from phylogui.runtime.progress import Progress
from tests.samples import evolved, random_tree

TREE = random_tree(7, 1, 0.15)


def files(folder, alignment, excluded):
    write_file(marked := folder / "marked.nex", Contents(replace(alignment, charsets={"excluded": excluded})))
    kept = np.setdiff1d(np.arange(alignment.column_count), excluded)
    write_file(cut := folder / "cut.nex", Contents(alignment.take_columns(kept)))
    write_file(tree := folder / "tree.nwk", Contents(trees=(TREE,)))
    return marked, cut, tree


@pytest.mark.parametrize(
    ("words", "keys"),
    [
        ("tree --method bionj", ["newick"]),
        ("tree --method nj --model K80 --gaps complete", ["newick"]),
        ("tree --method parsimony --gaps state", ["parsimony_length"]),
        ("tree --model HKY+G", ["log_likelihood", "bic"]),
        ("models", ["model", "bic"]),
    ],
)
def test_analyses_leave_them_out(command, tmp_path, words, keys):
    marked, cut, _ = files(tmp_path, evolved(TREE, 200, alphabet=DNA), np.r_[3:70, 199])
    name, *options = words.split()
    found, wanted = (command(name, path, *options, "--seed", 1) for path in (marked, cut))
    assert [found[key] for key in keys] == pytest.approx([wanted[key] for key in keys])
    assert found["excluded_columns"] == 68


def test_they_do_not_count_as_constant_characters(command, tmp_path):
    bones = evolved(TREE, 120, alphabet=standard("01"))
    marked, cut, tree = files(tmp_path, bones, np.flatnonzero((bones.cells == bones.cells[0]).all(axis=0)))
    found, wanted = (command("score", path, tree, "--model", "MK+ASC")["log_likelihood"] for path in (marked, cut))
    assert found == pytest.approx(wanted)


def test_codon_positions_and_column_numbers_hold(command, tmp_path):
    marked, _, tree = files(tmp_path, evolved(TREE, 90), np.r_[0, 2:90:3])
    parts = command("score", marked, tree, "--model", "JC", "--partition-by", "positions")["partitions"]
    assert [(part["name"], part["sites"]) for part in parts] == [("position 1", 29), ("position 2", 30)]
    (own := tmp_path / "parts.txt").write_text("DNA, first = 4-90\\3\nDNA, second = 2-90\\3\n")
    assert command("score", marked, tree, "--model", "JC", "--partitions", own)["partitions"][0]["sites"] == 29


def test_convert_loses_nothing(command, tmp_path):
    marked, _, _ = files(tmp_path, whole := evolved(TREE, 30), np.r_[5:9])
    command("convert", marked, copy := tmp_path / "copy.nex")
    again = read_alignment(copy, Progress())
    assert (again.cells.tolist(), again.used_count) == (whole.cells.tolist(), 26)


def test_excluding_everything_is_refused(command, tmp_path):
    write_file(path := tmp_path / "none.nex", Contents(replace(evolved(TREE, 9), charsets={"excluded": np.r_[0:9]})))
    assert "excludes every column" in command("tree", path, "--method", "nj", refused=True)
