import numpy as np
import pytest

from phylogui.runtime.chance import uniform
from phylogui.runtime.jit import kernel
from phylogui.runtime.simd import LANES, load, store
from phylogui.runtime.vector_math import LN2, exponentials, split_logarithm


@kernel(allocates=False)
def _functions(x, out):
    for start in range(0, len(x), LANES):
        change, remainder = exponentials(0.0 - load(x, start))
        exponent, fraction = split_logarithm(load(x, start))
        store(out, start, change)
        store(out, len(x) + start, remainder)
        store(out, 2 * len(x) + start, exponent * LN2 + fraction)


@kernel(allocates=False)
def _draw(counter, out):
    for place in range(len(out)):
        out[place] = uniform(counter)


@pytest.mark.parametrize(("precision", "within"), [(np.float32, 2e-6), (np.float64, 1e-14)])
def test_exponentials_and_logarithms_have_the_precision_of_their_type(precision, within):
    x = np.geomspace(1e-12, 49, 1024).astype(precision)
    _functions(x, found := np.zeros((3, len(x)), precision))
    exact = x.astype(float)
    np.testing.assert_allclose(found, [np.expm1(-exact), np.exp(-exact), np.log(exact)], rtol=within)


def test_random_numbers_are_uniform_and_unrelated():
    _draw(np.zeros(1, np.uint64), found := np.zeros(100_000))
    counts = np.histogram2d(found[::2], found[1::2], 5, [[0, 1]] * 2)[0]
    assert counts.ravel() == pytest.approx([2000] * 25, rel=0.08)
