import re
from importlib.resources import files

PRIMATES = files("phylogui.resources") / "examples" / "primates.fasta"


def test_the_list_names_each_part_and_its_inputs(command):
    assert command("lesson")["parts"]["parsimony/fitch"]["inputs"] == ["alignment", "tree", "column"]


def test_steps_on_ones_own_data(command):
    steps = command("lesson", "5/upgma", PRIMATES, "--taxa", "Homo_sapiens,Pan,Pongo")["steps"]
    assert len(steps) == 5 and steps[1]["title"] == "Join A and B"


def test_a_handout_has_two_steps_on_a_page(command, tmp_path):
    report = command("lesson", "models/gamma", "--set", "alpha=2", "-o", tmp_path / "gamma.pdf")
    assert "1/α = 1/2 = 0.5" in report["steps"][0]["formula"] and len(report["steps"]) == 3
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "gamma.pdf").read_bytes())) == 2


def test_refusals(command, tmp_path):
    assert "alpha, categories" in command("lesson", "models/gamma", "--set", "shape=2", refused=True)
    assert "from 0.1 to 10" in command("lesson", "models/gamma", "--set", "alpha=0", refused=True)
    assert "takes no data" in command("lesson", "models/gamma", PRIMATES, refused=True)
    assert "'Yeti'" in command("lesson", "5", PRIMATES, "--taxa", "Pan,Yeti", refused=True)
    assert ".pdf" in command("lesson", "5", "-o", tmp_path / "handout.png", refused=True)
    assert not list(tmp_path.iterdir())
