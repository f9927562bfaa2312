import numpy as np
import pytest
from scipy.stats import norm

from phylogui.formats.newick import parse_newick
from phylogui.methods.tree_tests import tree_tests
from phylogui.runtime import parallel
from phylogui.runtime.errors import Refusal, Stopped
from phylogui.runtime.progress import Progress
from tests.models.primates import data, recorded
from tests.models.pruning import site_log_likelihoods


def test_every_column_agrees_with_iq_tree():
    theirs = recorded()["tree_tests"]
    sites = [site_log_likelihoods(data("dna"), theirs["model"], tree) for tree in parse_newick(theirs["fitted"])]
    ours = tree_tests(np.array(sites), 50_000)._asdict()
    for key, values in theirs["columns"].items():
        assert ours[key] == pytest.approx(values, abs=0.02 if key == "au" else 0.008), key
    assert 1e-4 < ours["au"][-1] < 1e-3


def two_trees(sites, z):
    """The second is worse by z standard errors."""
    noise = np.random.default_rng(0).normal(size=sites)
    return np.array([np.zeros(sites), (noise - noise.mean()) / noise.std() - z / sites**0.5]) - 5


@pytest.mark.parametrize("z", [0.5, 1.645, 3, 4])
def test_for_two_trees_the_tests_are_the_normal_test(z):
    tests = tree_tests(two_trees(300, z))
    assert [tests.bp[1], tests.kh[1], tests.sh[1]] == pytest.approx([norm.sf(z)] * 3, abs=0.015)
    assert norm.isf(tests.au) == pytest.approx([-z, z], abs=0.3 if z > 2 else 0.1)


def test_a_hopeless_tree_is_rejected_whatever_the_seed():
    for seed in range(5):
        assert tree_tests(two_trees(100, 12), 1000, seed).au == pytest.approx([1, 0], abs=1e-9)


def test_many_sites_of_few_patterns_give_the_same_answer():
    tests = tree_tests(np.tile(two_trees(50, 0.02), 2500))
    assert [tests.kh[1], tests.au[1]] == pytest.approx([norm.sf(1)] * 2, abs=0.025)


def test_copies_of_a_tree_get_the_same_verdict_and_share_its_weight():
    best, worse = two_trees(200, 1)
    alone, tests = tree_tests(np.array([best, worse])), tree_tests(np.array([best, worse, best - 1e-9]))
    assert tests.au == pytest.approx(alone.au[[0, 1, 0]])
    assert tests.bp == pytest.approx(alone.bp[[0, 1, 0]] / [2, 1, 2])
    assert tree_tests(np.array([best, best])).rows()[1] == {
        "log_likelihood": -1000, "delta": 0, "bp": 0.5, "kh": 1, "sh": 1, "elw": 0.5, "au": 1
    }  # fmt: skip


def test_partitions_are_resampled_apart():
    sites = np.array([[-3.0] * 40, [-2.0] * 19 + [-4.0] * 21])
    assert tree_tests(sites).kh[1] > 0.3
    assert tree_tests(sites, groups=[np.arange(19), np.arange(19, 40)]).kh[1] == 0


def test_threads_do_not_change_the_result(monkeypatch):
    results = []
    for threads in (1, 3):
        monkeypatch.setattr(parallel, "_threads", threads)
        results.append(tree_tests(two_trees(400, 1), 3000, seed=4).rows())
    assert results[0] == results[1]


def test_it_refuses_what_it_cannot_test_and_stops_when_asked():
    with pytest.raises(Refusal, match="at least two"):
        tree_tests(np.zeros((1, 5)))
    with pytest.raises(Refusal, match="Site 2 is impossible on tree 1"):
        tree_tests(np.array([[-1, -np.inf], [-1, -2]]))
    (progress := Progress()).stop.set()
    with pytest.raises(Stopped):
        tree_tests(two_trees(10, 1), progress=progress)
