"""The prior of a time tree.

Tip 0 says nothing and holds the root, and each node's first port faces it. Heights are in substitutions per site. The
root's is exponential; given it, the others follow a birth–death process (Gernhard 2008) with `growth` = (birth − death)
× the root's height and `turnover` = death / birth, which is 0 for a Yule tree. Each branch's rate is lognormal with
mean 1 and `spread` as the deviation of its log; a strict clock has none.

Ages are heights times a factor that the calibrations confine to an interval. The chain does not carry that factor: it
weighs each tree by the chance that the root's age, exponential with `age_mean`, lies in the interval.
"""

from math import exp, expm1, inf, log, log1p
from typing import NamedTuple

import numpy as np

from phylogui.runtime.integers import wide
from phylogui.runtime.jit import inlined, kernel

_OUT_OF_BOUNDS = 1e9  # steep and not infinite, so that a chain which starts outside the calibrations finds its way in


class Dates(NamedTuple):
    """Calibration k is about the tips `tips[starts[k]:starts[k + 1]]`, or the root if there are none."""

    tips: np.ndarray
    starts: np.ndarray
    bounds: np.ndarray
    ancestors: np.ndarray
    age_mean: float


class Clock(NamedTuple):
    """`heights` and `rates` have an entry for each node."""

    heights: np.ndarray
    rates: np.ndarray
    growth: float
    turnover: float
    spread: float
    root_mean: float
    dates: Dates


@inlined
def parent_of(back: np.ndarray, node: int) -> int:
    return wide(back[3 * node]) // 3


@kernel(allocates=False)
def find_ancestors(clock: Clock, back: np.ndarray) -> None:
    """Call this whenever the topology has changed."""
    dates = clock.dates
    for number in range(len(dates.ancestors)):
        first, stop = dates.starts[number], dates.starts[number + 1]
        ancestor = dates.tips[first] if stop > first else parent_of(back, 0)
        for place in range(first + 1, stop):
            node = dates.tips[place]
            while node != ancestor:
                if clock.heights[node] <= clock.heights[ancestor]:
                    node = parent_of(back, node)
                else:
                    ancestor = parent_of(back, ancestor)
        dates.ancestors[number] = ancestor


@kernel(allocates=False)
def root_ages(clock: Clock, back: np.ndarray) -> tuple[float, float]:
    """The least and the most age of the root at which all calibrations hold."""
    least, most, root = 0.0, inf, clock.heights[parent_of(back, 0)]
    for number in range(len(clock.dates.ancestors)):
        factor = root / clock.heights[clock.dates.ancestors[number]]
        least = max(least, clock.dates.bounds[number, 0] * factor)
        most = min(most, clock.dates.bounds[number, 1] * factor)
    return least, most


@inlined
def _node_term(clock: Clock, share: float) -> float:
    return -clock.growth * share - 2 * log1p(-clock.turnover * exp(-clock.growth * share))


@kernel(allocates=False)
def heights_prior(clock: Clock, back: np.ndarray, only: int) -> float:
    """The log density; or, for a move of the node `only` that leaves the root alone, the terms that it changes."""
    root, (least, most) = parent_of(back, 0), root_ages(clock, back)
    top, mean = clock.heights[root], clock.dates.age_mean
    value = (
        log(-expm1((least - most) / mean)) - least / mean if least < most else -_OUT_OF_BOUNDS * (1 + log(least / most))
    )
    if only >= 0:
        return value + _node_term(clock, clock.heights[only] / top)
    area = -expm1(-clock.growth) / (clock.growth * (1 - clock.turnover) * (1 - clock.turnover * exp(-clock.growth)))
    for node in range(len(back) // 6 + 1, len(back) // 3):
        if node != root:
            value += _node_term(clock, clock.heights[node] / top) - log(area * top)
    return value - top / clock.root_mean


@inlined
def log_rate_prior(rate: float, spread: float) -> float:
    """The log density of a rate's log, but for the term in `spread` alone."""
    return -0.5 * ((log(rate) + spread * spread / 2) / spread) ** 2
