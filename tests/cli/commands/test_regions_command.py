import csv

import pytest

from phylogui.cli.main import main


@pytest.fixture
def fasta(tmp_path):
    path = tmp_path / "three.fasta"
    path.write_text(">x\nAAC-UR\n>y, 2\nAAT-UN\n>=z\nAGTCUN\n")
    return path


def test_counts_and_runs(command, fasta):
    found = command("regions", fasta)
    assert [found[key] for key in ("stable", "unstable", "insertion", "gaps_only")] == [3, 3, 0, 1]
    assert [(run["first"], run["last"], run["class"]) for run in found["runs"]] == [
        (1, 1, "stable"),
        (2, 4, "unstable"),
        (5, 6, "stable"),
    ]
    assert command("regions", fasta, "--gaps-as-unknown")["unstable"] == 2


def test_the_modulus_structure_and_diagnostic_columns_of_a_subset(command, fasta):
    found = command("regions", fasta, "--taxa", 'x,"y, 2"', "--table", "modulus")
    assert found["modulus"] == [[1, "A"], [2, "A"], [3, ["C", "T"]], [4, "-"], [5, "U"], [6, "R"]]
    assert found["diagnostic"] == [2]


def test_bed_counts_from_zero_and_leaves_out_the_end(command, fasta, tmp_path):
    command("regions", fasta, "-o", tmp_path / "runs.bed")
    assert (tmp_path / "runs.bed").read_text().splitlines() == [
        "alignment\t0\t1\tstable",
        "alignment\t1\t4\tunstable",
        "alignment\t4\t6\tstable",
    ]


def test_csv_has_a_column_for_each_taxon_and_no_formula(command, fasta, tmp_path):
    command("regions", fasta, "--table", "modulus", "-o", tmp_path / "modulus.csv")
    rows = list(csv.reader((tmp_path / "modulus.csv").read_text().splitlines()))
    assert rows[:3] == [
        ["Column", "Class", "Shared", "x", "y, 2", "'=z"],
        ["1", "stable", "A", "", "", ""],
        ["2", "unstable", "", "A", "A", "G"],
    ]
    assert rows[4] == ["4", "gaps only", "", "-", "-", "C"]


def test_the_readable_report(fasta, capsys):
    assert main(["regions", str(fasta)]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "6 columns of all 3 taxa: 3 stable, 3 unstable (1 only through gaps), 0 insertion"
    assert lines[3].split() == ["2", "4", "3", "unstable", "1", "0"]


@pytest.mark.parametrize(
    ("words", "culprit"), [(["--taxa", "x,w"], "'w'"), (["--taxa", ""], "--taxa"), (["-o", "runs.xls"], "runs.xls")]
)
def test_refusals_name_the_culprit(command, fasta, words, culprit):
    assert culprit in command("regions", fasta, *words, refused=True)


def test_the_input_is_never_overwritten(command, fasta):
    disguised = fasta.rename(fasta.with_suffix(".csv"))
    assert "input" in command("regions", disguised, "-o", disguised, refused=True)
    assert disguised.read_text().startswith(">x")
