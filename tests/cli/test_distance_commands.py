from pathlib import Path

import numpy as np
import pytest

from phylogui.cli.main import main
from phylogui.formats.files import read_data, read_trees

PRIMATES = Path(__file__).parents[2] / "resources/examples/primates.fasta"


@pytest.mark.parametrize("extension", [".csv", ".phy"])
def test_an_exported_matrix_gives_the_same_tree(command, tmp_path, extension):
    out, errors = tmp_path / f"d{extension}", tmp_path / "errors.csv"
    answer = command("distances", PRIMATES, "--model", "K80", "-o", out, "--errors-output", errors)
    assert list(read_data(out).names) == answer["taxa"]
    assert np.allclose(read_data(out).square(), answer["matrix"], atol=1e-6)
    assert np.allclose(read_data(errors).square(), answer["standard_errors"], atol=1e-6)
    direct = command("tree", PRIMATES, "--method", "nj", "--model", "K80")
    assert command("tree", out, "--method", "nj")["tree_length"] == pytest.approx(direct["tree_length"], abs=1e-5)


def test_the_readable_report_has_the_matrix_and_the_groups(tmp_path, capsys):
    (groups := tmp_path / "groups.csv").write_text("Pan,ape\nHomo_sapiens,ape\nLemur_catta,lemur\n")
    assert main(["distances", str(PRIMATES), "--model", "differences", "--groups", str(groups)]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert "Within ape: 80" in lines
    assert next(line for line in lines if line.startswith("Pan")).split()[-2:] == ["80", "0"]


def test_names_stay_text_in_figures(command, tmp_path):
    (data := tmp_path / "a.fasta").write_text(">$x^$ <b>\nACGTACGTAC\n>b\nACGTACGTAT\n>c\nACGTACGAAT\n>d\nACCTACGAAT\n")
    heat, saturation, fit, network, clusters = (tmp_path / f"{name}.svg" for name in "hsfnc")
    command("distances", data, "--model", "JC", "--heat-map", heat, "--saturation", saturation)
    assert command("treelike", data, "--model", "p", "--figure", fit)["additive"]["holds"]
    assert command("network", data, "--figure", network, "--clusters", clusters)["tree_length"] == 3
    assert all("$x^$ &lt;b&gt;" in path.read_text() for path in (heat, network, clusters))
    assert "Transversions" in saturation.read_text() and "NJ: R² = 1.000" in fit.read_text("utf-8")


def test_a_network_writes_its_links_and_its_ultrametric(command, tmp_path):
    links, induced = tmp_path / "links.csv", tmp_path / "induced.csv"
    command("network", PRIMATES, "--order", 2, "-o", links, "--ultrametric", induced)
    assert len(links.read_text().splitlines()) == 23
    assert command("treelike", induced)["ultrametric"]["holds"]


def test_outputs_are_checked_before_the_work(command, tmp_path):
    (groups := tmp_path / "g.csv").write_text("Pan,ape\n")
    assert "also the input" in command("distances", PRIMATES, "--groups", groups, "-o", groups, refused=True)
    out = tmp_path / "d.csv"
    assert "same name" in command("distances", PRIMATES, "-o", out, "--errors-output", out, refused=True)
    assert ".svg" in command("distances", PRIMATES, "-o", out, "--heat-map", tmp_path / "h.gif", refused=True)
    assert not out.exists()


def test_bootstrap_values_are_labels(command):
    words = "tree", PRIMATES, "--method", "nj", "--support", "bootstrap", "--replicates", 20, "--seed", 3
    answer = command(*words)
    assert answer["replicates"] == 20 and ")100:" in answer["newick"]
    assert command(*words)["newick"] == answer["newick"]


def test_consensus_of_several_files(command, tmp_path):
    first, second, out = (tmp_path / f"{name}.nwk" for name in "abc")
    first.write_text("((a,c),b,d);\n((a,b),c,d);")
    second.write_text("((a,d),b,c);\n((a,b),c,d);")
    assert command("consensus", first, second)["newick"] == "(a,c,b,d);"
    answer = command("consensus", first, second, "--burn-in", 0.5, "--rule", "strict", "--outgroup", "a", "-o", out)
    assert answer["trees"] == 2 and "(c,d)100" in answer["newick"]
    assert read_trees(out)[0].rooted
    assert "0.25" in command("consensus", first, "--burn-in", 25, refused=True)
    assert "0.7" in command("consensus", first, "--threshold", 70, refused=True)
