"""A project saved in format 1 must open for ever. Mend the reader, and never write the file again.

Its sequences are part of the primates example (Hayasaka et al. 1988).
"""

import shutil
from pathlib import Path

import pytest

from phylogui.analysis.project.file import load_project
from phylogui.analysis.project.model import Dataset, LoadedTrees, Outcome, Queued
from tests.analysis.project.projects import NAMES

PATH = Path(__file__).with_name("format-1.phylogui")


def test_the_data_is_all_there():
    project = load_project(PATH)
    primates, messy, mixed, matrix = (dataset.data for dataset in project.of_kind(Dataset))
    assert primates.cells.shape == (6, 300)
    assert primates.sequence(primates.row_of["Homo_sapiens"]).startswith(b"AAGCTTCACCGGCGCAGTCATTCTCAT")
    assert messy.names == NAMES
    assert (mixed.alphabet_at(3).symbol(mixed.cells[0, 3]), mixed.charsets["my gene"].tolist()) == ("{01}", [0, 1])
    assert matrix.values.tolist() == [0.1, 0.2, 1 / 3]
    assert project.of_kind(LoadedTrees)[0].trees[0].notes["note"][3] == (0.1, 0.2)


def test_the_results_keep_their_settings_seeds_trees_and_styles():
    project = load_project(PATH)
    outcomes = {each.result.settings.__struct_config__.tag: each for each in project.of_kind(Outcome)}
    assert len(outcomes) == 10
    assert all(each.result.settings.seed == 1 and each.data is project.entries[0].data for each in outcomes.values())
    likelihood = outcomes["likelihood-tree"]
    assert (likelihood.result.settings.model, likelihood.result.settings.support) == ("HKY+G4", "ufboot")
    assert likelihood.result.values["log_likelihood"] == pytest.approx(-1133.01, abs=0.01)
    assert likelihood.tree.rooted and likelihood.tree.support and not likelihood.result.tree.rooted
    assert likelihood.style == {"tree": {"cladogram": True}}
    assert outcomes["parsimony"].result.values["parsimony_length"] == 195


def test_its_queued_analysis_runs(command, tmp_path):
    (result,) = command("run", copy := shutil.copy(PATH, tmp_path))["results"]
    assert result["seed"] == 2 and "Gorilla" in result["newick"]
    assert not load_project(Path(copy)).of_kind(Queued)
