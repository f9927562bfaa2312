import numpy as np
import pytest
from scipy import linalg, stats

from phylogui.formats.newick import parse_newick
from phylogui.methods.simulate import model_without_data, simulate
from phylogui.models.sites import encode
from phylogui.runtime.errors import Refusal

(PAIR,) = parse_newick("(a:0.2,b:0.5);")


@pytest.mark.parametrize(
    "text",
    [
        "GTR{1.5,4,0.7,1.2,5.5}+F{0.1,0.2,0.3,0.4}+I{0.2}+G4{0.5}",
        "F84{2}+F{0.4,0.1,0.3,0.2}+R2{0.8,0.3,0.2,4}",
        "WAG+G4",
        "MGK{0.4,3}+F1X4{0.2,0.3,0.3,0.2}",
        "MK+F{0.2,0.3,0.5}+ASC+G4{1}",
    ],
)
def test_two_tips_show_each_pair_of_states_as_often_as_the_model_says(text):
    model, sites = model_without_data(text, genetic_code=2, states="012"), 60_000
    q, frequencies, rates, weights, invariant = model.process()
    size = len(frequencies)
    paths = invariant * np.eye(size) + sum(w * linalg.expm(q * r * 0.7) for r, w in zip(rates, weights, strict=True))
    expected = (frequencies[:, None] * paths * (1 - model.spec.ascertained * np.eye(size))).ravel()
    expected *= sites / expected.sum()
    a, b = encode(simulate(PAIR, model, sites, seed=1).alignment, model.spec.kind, 2).codes.astype(int)
    seen = np.bincount(a * size + b, minlength=size * size)
    common = expected >= 5
    assert seen.sum() == sites and not seen[expected == 0].any()
    assert stats.chi2.sf(((seen - expected)[common] ** 2 / expected[common]).sum(), common.sum()) > 0.001


def test_the_true_rates_are_kept():
    (tree,) = parse_newick("((a:0,b:0):0.5,c:2);")
    alignment, rates = simulate(tree, model_without_data("JC+I{0.3}"), 2000, seed=2)
    assert alignment.names == ("a", "b", "c") and alignment.sequence(0) == alignment.sequence(1)
    assert not np.ptp(alignment.cells[:, rates == 0], axis=0).any()
    assert (rates == 0).mean() == pytest.approx(0.3, abs=0.03)


def test_a_branch_with_its_own_model_drifts_towards_its_frequencies():
    main, own = model_without_data("JC"), model_without_data("HKY{5}+F{0.05,0.45,0.45,0.05}")
    a, b = encode(simulate(PAIR, main, 60_000, 1, branch_models={2: own}).alignment, "dna").codes.astype(int)
    expected = 60_000 / 4 * (linalg.expm(0.2 * main.process().q).T @ linalg.expm(0.5 * own.process().q)).ravel()
    assert stats.chisquare(np.bincount(4 * a + b), expected).pvalue > 0.001


def test_the_seed_decides():
    first, again, other = (simulate(PAIR, model_without_data("LG"), 50, seed).alignment.cells for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


@pytest.mark.parametrize(
    ("newick", "text", "sites", "says"),
    [
        ("(a:1,b);", "JC", 5, "above 'b' has no length"),
        ("(a:-1,b:1);", "JC", 5, "above 'a'"),
        ("(a:1,b:1);", "JC", 0, "at least one site"),
        ("(a:0,b:0);", "JC+ASC", 5, "fewer than 1 in 1,000"),
    ],
)
def test_what_cannot_be_simulated_is_refused(newick, text, sites, says):
    with pytest.raises(Refusal, match=says):
        simulate(parse_newick(newick)[0], model_without_data(text), sites)
