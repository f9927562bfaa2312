"""The likelihood analyses beside IQ-TREE and PAML."""

import numpy as np
import pytest

from phylogui.analysis.likelihood import LikelihoodScore, LikelihoodTree
from phylogui.analysis.likelihood.ancestors import ancestors_of
from phylogui.analysis.run import run
from phylogui.data.splits import inner_branches, split_keys
from phylogui.formats.newick import parse_newick
from phylogui.runtime.progress import Progress
from tests.models.primates import MITOCHONDRIAL, RIVALS, TREE, data, recorded, write_inputs


def scored(name, model, **options):
    return run(data(name), LikelihoodScore(trees=TREE, model=model, genetic_code=MITOCHONDRIAL, **options))


@pytest.mark.parametrize(("name", "model", "program", "expected"), recorded()["scores"])
def test_scores(name, model, program, expected):
    assert scored(name, model).values["log_likelihood"] == pytest.approx(expected, abs=0.002), program


def test_a_partitioned_score(command, tmp_path):
    theirs = recorded()["partitioned"]
    (partitions := tmp_path / "parts.nex").write_text(theirs["partitions"])
    ours = command("score", *write_inputs(tmp_path, "codon"), "--partitions", partitions, "--optimize")
    assert ours["log_likelihood"] == pytest.approx(theirs["log_likelihood"], abs=0.01)
    assert [part["rate"] for part in ours["partitions"]] == pytest.approx(theirs["rates"], rel=0.01)


@pytest.mark.parametrize("theirs", recorded()["ancestors"], ids=lambda theirs: theirs["model"])
def test_ancestral_probabilities(theirs):
    ours = ancestors_of(scored(theirs["data"], theirs["model"]), data(theirs["data"]), Progress())
    place_of = {frozenset(ours.tree.clade_names(node)): place for place, node in enumerate(ours.nodes)}
    for node in theirs["nodes"]:
        found = ours.probabilities[0][: len(node["sites"]), place_of[frozenset(node["taxa"].split())]]
        assert found == pytest.approx(np.array(node["sites"]), abs=1e-4)


def test_the_rate_of_each_column():
    theirs = recorded()["site_rates"]
    rates = scored("dna", theirs["model"]).arrays["column_rates"]
    assert rates[: len(theirs["rates"])] == pytest.approx(theirs["rates"], abs=1e-4)


@pytest.mark.parametrize(("kind", "place", "tolerance"), [("sh-alrt", 0, 1.5), ("abayes", 1, 0.003)])
def test_branch_tests(kind, place, tolerance):
    theirs = recorded()["branch_tests"]
    options = {"start": TREE, "keep_topology": True, "support": kind, "replicates": 20_000, "seed": 1}
    ours, (labelled,) = (
        run(data("dna"), LikelihoodTree(model=theirs["model"], **options)).tree,
        parse_newick(theirs["newick"]),
    )
    found = dict(zip(split_keys(ours), ours.support[kind], strict=True))
    inner = inner_branches(labelled)
    expected = list(labelled.support.values())[place][inner]
    assert [found[key] for key in split_keys(labelled)[inner]] == pytest.approx(expected, abs=tolerance)


def test_tree_tests_on_trees_that_are_fitted_first():
    theirs = recorded()["tree_tests"]
    ours = run(data("dna"), LikelihoodScore(trees="".join(RIVALS), model=theirs["model"], replicates=50_000, seed=1))
    for key, values in theirs["columns"].items():
        assert [row[key] for row in ours.values["tests"]] == pytest.approx(values, abs=0.02), key
