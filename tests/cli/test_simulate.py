import numpy as np
import pytest

from phylogui.formats.files import read_alignment, read_file, read_trees


@pytest.fixture
def trap(tmp_path):
    (path := tmp_path / "trap.nwk").write_text("((A:1,B:0.1):0.1,C:1,D:0.1);")
    return path


def test_an_alignment_is_written_and_its_seed_repeats_it(command, trap, tmp_path):
    words = "simulate", trap, "--model", "HKY+G", "--columns", 90, "-o"
    first = command(*words, tmp_path / "one.fasta")
    assert (first["taxa"], first["columns"]) == (list("ABCD"), 90) and first["model"].startswith("HKY{")
    command(*words, tmp_path / "two.nex", "--seed", first["seed"])
    again = read_file(tmp_path / "two.nex")
    assert np.array_equal(read_alignment(tmp_path / "one.fasta").cells, again.alignment.cells)
    assert again.trees[0].tip_names == tuple("ABCD")


@pytest.mark.parametrize("process", ["yule", "birth-death", "coalescent"])
def test_a_random_tree_is_written_beside_its_sequences(command, tmp_path, process):
    words = "--random-tree", process, "--taxa", 9, "--height", 0.4, "--model", "GY", "--columns", 30
    command("simulate", *words, "-o", tmp_path / "a.phy", "--true-tree", tmp_path / "t.nwk")
    (tree,), alignment = read_trees(tmp_path / "t.nwk"), read_alignment(tmp_path / "a.phy")
    assert alignment.cells.shape == (9, 30) and alignment.names == tree.tip_names
    assert tree.depth[tree.tips] == pytest.approx(0.4)


def test_a_branch_overrides_its_clade(command, tmp_path):
    (tree := tmp_path / "t.nwk").write_text("((A:9,'B, x':9):9,C:9);")
    rich, poor = "F81+F{0.05,0.45,0.45,0.05}", "F81+F{0.45,0.05,0.05,0.45}"
    shifts = "--clade-models", f'A,"B, x"={rich}', "--branch-models", f"A = {poor};"
    command("simulate", tree, *shifts, "--columns", 4000, "--seed", 1, "-o", tmp_path / "a.fa")
    shares = np.isin(read_alignment(tmp_path / "a.fa").cells, list(b"CG")).mean(axis=1)
    assert shares == pytest.approx([0.1, 0.9, 0.5], abs=0.03)


def test_long_branches_mislead_parsimony_and_not_likelihood(command, trap, tmp_path):
    words = "simulate", trap, "--recover", "--methods", "parsimony,ml,nj:JC", "--lengths", "20,8000", "--seed", 1
    found = command(*words, "--replicates", 6, "--threads", 2, "--plot", tmp_path / "plot.svg")
    parsimony, likelihood, joining = found["accuracy"]
    assert (parsimony["whole_tree"][1], likelihood["whole_tree"][1]) == (0, 1)
    assert joining["no_tree"][0] > 0 and joining["whole_tree"][0] <= 1 - joining["no_tree"][0] / 6
    assert "Maximum parsimony" in (tmp_path / "plot.svg").read_text()
    assert command(*words, "--replicates", 6, "--threads", 1)["accuracy"] == found["accuracy"]


def test_data_without_signal_finds_the_tree_only_by_chance(command, tmp_path):
    (tree := tmp_path / "t.nwk").write_text("((A:1e-9,B:1e-9):1e-9,C:1e-9,D:1e-9);")
    words = "--recover", "--methods", "nj,parsimony", "--lengths", 10, "--replicates", 90, "--seed", 1
    assert all(row["whole_tree"][0] < 0.5 for row in command("simulate", tree, *words)["accuracy"])


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("--model GY --columns 100", "Use 102"),
        ("--columns 0", "at least one column"),
        ("--columns 99999999999999", "of memory"),
        ("--clade-models A,X=K80", "no tip named 'X'"),
        ("--clade-models A,C=K80", "is the root"),
        ("--branch-models K80", "must name taxa"),
        ("--branch-models A=LG", "no nucleotide model"),
        ("--branch-models A=K80+G", "belong to the main model"),
        ("--taxa 5", "needs --random-tree"),
        ("--replicates 5", "needs --recover"),
        ("--model MK --states 11", "at most 10"),
        ("--recover --methods nj,best", "no method 'best'"),
        ("--recover --methods parsimony:JC", "takes no model"),
        ("--recover --methods ml:LG", "protein model"),
        ("--recover --lengths 1,000", "whole numbers"),
    ],
)
def test_bad_requests_are_refused(command, trap, tmp_path, words, says):
    output = [] if "--recover" in words else ["-o", tmp_path / "a.fa"]
    assert says in command("simulate", trap, *words.split(), *output, refused=True)
    assert not (tmp_path / "a.fa").exists()


def test_the_tree_is_never_overwritten(command, trap, tmp_path):
    assert "also the input" in command("simulate", trap, "-o", tmp_path / "a.fa", "--true-tree", trap, refused=True)
