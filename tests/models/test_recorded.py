import pytest

from phylogui.formats.newick import parse_newick
from tests.models.primates import MITOCHONDRIAL, TREE, data, recorded
from tests.models.pruning import site_log_likelihoods


@pytest.mark.parametrize(("name", "model", "program", "expected"), recorded()["scores"])
def test_each_model_means_what_it_means_in_other_programs(name, model, program, expected):
    ours = site_log_likelihoods(data(name), model, *parse_newick(TREE), MITOCHONDRIAL).sum()
    assert ours == pytest.approx(expected, abs=0.002), program
