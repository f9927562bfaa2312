import numpy as np
import pytest
from scipy.signal import lfilter

from phylogui.methods.bayes.diagnostics import Splits, diagnose, mixing
from phylogui.methods.bayes.posterior import shortest_interval


@pytest.mark.parametrize("memory", [0, 0.5, 0.9])
def test_the_effective_size_of_an_autoregression_is_known(memory):
    series = lfilter([1], [1, -memory], np.random.default_rng(0).normal(size=(8, 2, 10_000)))
    sizes, r_hats = mixing(series)
    assert sizes.mean() == pytest.approx(20_000 * (1 - memory) / (1 + memory), rel=0.08)
    assert r_hats.max() < 1.01


def _diagnosis(in_first_peak):
    """Twenty certain splits dilute one that tells the peaks apart, and the parameters are the same on both."""
    keys = np.broadcast_to(np.arange(1, 22, dtype=np.uint64), (*in_first_peak.shape, 21)).copy()
    keys[in_first_peak, 0] = 99
    traces = np.random.default_rng(0).normal(size=(*in_first_peak.shape, 2))
    return diagnose(traces, Splits(keys, np.ones(keys.shape, bool)))


def test_runs_that_wander_between_two_peaks_have_converged():
    assert _diagnosis(np.random.default_rng(1).random((2, 2000)) < 0.4).is_good


def test_runs_confined_to_different_peaks_have_not():
    diagnosis = _diagnosis(np.repeat([[True], [False]], 2000, axis=1))
    assert diagnosis.difference == 1
    assert not diagnosis.is_good


def test_runs_that_agree_only_by_crossing_a_few_times_have_not():
    diagnosis = _diagnosis(np.tile(np.arange(2000) // 250 % 2 == 0, (2, 1)))
    assert diagnosis.difference == 0
    assert not diagnosis.is_good


def test_the_interval_is_the_narrowest():
    low, high = shortest_interval(np.random.default_rng(0).exponential(size=50_000))
    assert (low, high) == pytest.approx((0, -np.log(0.05)), abs=0.05)
