"""The priors as curves, for drawing."""

from typing import NamedTuple

import numpy as np

from phylogui.analysis.bayes.settings import BayesTree
from phylogui.data.alignment import Alignment
from phylogui.methods.bayes.priors import length_prior

# The name of each prior's parameter in the traces, where its prior is just this curve.
FIELD_OF_TRACE = {"tree_length": "branch_prior", "alpha": "alpha_mean", "rate_spread": "spread_mean"}

_EXPONENTIALS = {
    "alpha_mean": "alpha",
    "root_height_mean": "root height",
    "growth_mean": "growth",
    "spread_mean": "rate spread",
}


class Curve(NamedTuple):
    """A Gamma with this shape and rate or, for a share, a Beta with these two shapes."""

    about: str
    first: float
    second: float
    is_share: bool = False

    def quantiles(self, *chances: float) -> np.ndarray:
        from scipy.special import betaincinv, gammaincinv

        if self.is_share:
            return betaincinv(self.first, self.second, chances)
        return gammaincinv(self.first, chances) / self.second

    def density(self, x: np.ndarray) -> np.ndarray:
        from scipy.special import betaln, gammaln, xlog1py, xlogy

        first, second = self.first, self.second
        if self.is_share:
            return np.exp(xlogy(first - 1, x) + xlog1py(second - 1, -x) - betaln(first, second))
        return np.exp(xlogy(first - 1, x) - second * x + first * np.log(second) - gammaln(first))


def prior_curve(settings: BayesTree, field: str, alignment: Alignment) -> Curve:
    value = getattr(settings, field)
    if field in _EXPONENTIALS:
        return Curve(_EXPONENTIALS[field], 1, 1 / value)
    if field == "branch_prior":
        return Curve("tree length", *length_prior(value, max(2 * alignment.taxon_count - 3, 1)))
    if field == "rate_concentration":
        return Curve("one of GTR's six rates", value, 5 * value, is_share=True)
    states = alignment.alphabets[0].size
    return Curve(f"one of {states} frequencies", value, max(states - 1, 1) * value, is_share=True)
