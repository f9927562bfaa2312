"""Distances in closed form. Each is a function of the shares of the compared columns that differ in certain ways."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

_LEAST_ARGUMENT = 1e-12  # below it, a logarithm's argument is 0 but for rounding
_TINY_STEP = 1e-30


class Context(NamedTuple):
    """`frequencies` are the whole alignment's, and `alpha` is the gamma shape, if rates vary among sites."""

    frequencies: np.ndarray
    alpha: float | None = None

    def stretch(self, share: np.ndarray) -> np.ndarray:
        """−ln(1 − share) or its gamma form; NaN where that is undefined."""
        logarithm = -np.log1p(-np.where(share.real < 1 - _LEAST_ARGUMENT, share, np.nan))
        return logarithm if self.alpha is None else self.alpha * np.expm1(logarithm / self.alpha)

    def term(self, weight: float, share: np.ndarray) -> np.ndarray:
        """`weight` × stretch(share / `weight`). A weight is 0 only when a base is absent, and then so is the share."""
        return weight * self.stretch(share / weight) if weight > 0 else share


Function = Callable[..., np.ndarray]


class Formula(NamedTuple):
    """`function` takes a `Context`, then the share of each of `changes`, then that of all other differences.

    A change such as "AG CT" is a difference within one of these groups of states. With `counts`, the value is
    multiplied by the number of compared columns.
    """

    function: Function
    changes: tuple[str, ...] = ()
    counts: bool = False
    uses_frequencies: bool = False


def _unequal_input(context: Context, differences: np.ndarray) -> np.ndarray:
    """F81, and JC for any number of states when the frequencies are equal."""
    return context.term(1 - context.frequencies @ context.frequencies, differences)


def _k80(context: Context, transitions: np.ndarray, transversions: np.ndarray) -> np.ndarray:
    return context.stretch(2 * transitions + transversions) / 2 + context.stretch(2 * transversions) / 4


def _k81(context: Context, transitions: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    sums = transitions + first, transitions + second, first + second
    return np.sum([context.stretch(2 * share) for share in sums], axis=0) / 4


def _rings(context: Context) -> tuple[float, float, float, float]:
    """The frequencies of purines and of pyrimidines, and 2 π(A) π(G) / π(R) and its like for pyrimidines."""
    a, c, g, t = context.frequencies
    return a + g, c + t, 2 * a * g / (a + g or 1), 2 * c * t / (c + t or 1)


def _f84(context: Context, transitions: np.ndarray, transversions: np.ndarray) -> np.ndarray:
    purines, pyrimidines, ag, ct = _rings(context)
    across = 2 * purines * pyrimidines
    mixed = (ag * pyrimidines + ct * purines) / (across or 1)
    within = context.term(ag + ct, transitions + mixed * transversions)
    return within + (1 - mixed) * context.term(across, transversions)


def _tn(context: Context, a_g: np.ndarray, c_t: np.ndarray, transversions: np.ndarray) -> np.ndarray:
    purines, pyrimidines, ag, ct = _rings(context)
    first, second = ag / (2 * purines or 1), ct / (2 * pyrimidines or 1)
    within = context.term(ag, a_g + first * transversions) + context.term(ct, c_t + second * transversions)
    return within + (1 - first - second) * context.term(2 * purines * pyrimidines, transversions)


_TRANSITIONS = "AG CT"

FORMULAS = {
    "p": Formula(lambda context, differences: differences),
    "differences": Formula(lambda context, differences: differences, counts=True),
    "transitions": Formula(lambda context, transitions, _: transitions, (_TRANSITIONS,), counts=True),
    "transversions": Formula(lambda context, _, transversions: transversions, (_TRANSITIONS,), counts=True),
    "JC": Formula(_unequal_input),
    "MK": Formula(_unequal_input),
    "F81": Formula(_unequal_input, uses_frequencies=True),
    "K80": Formula(_k80, (_TRANSITIONS,)),
    "K81": Formula(_k81, (_TRANSITIONS, "AC GT")),
    "F84": Formula(_f84, (_TRANSITIONS,), uses_frequencies=True),
    "TN": Formula(_tn, ("AG", "CT"), uses_frequencies=True),
    "Poisson": Formula(lambda context, differences: context.stretch(differences)),
    "Kimura": Formula(lambda context, differences: context.stretch(differences + differences**2 / 5)),
}


def standard_error(function: Function, context: Context, shares: list[np.ndarray], sites: np.ndarray) -> np.ndarray:
    """By the delta method for multinomial shares. An imaginary step gives each derivative to full precision."""
    mean = mean_square = np.zeros(1)
    for moved, share in enumerate(shares):
        stepped = [other + 1j * _TINY_STEP * (number == moved) for number, other in enumerate(shares)]
        slope = function(context, *stepped).imag / _TINY_STEP
        mean, mean_square = mean + share * slope, mean_square + share * slope**2
    return np.sqrt(np.maximum(mean_square - mean**2, 0) / sites)


def log_det(tables: np.ndarray, with_errors: bool) -> tuple[np.ndarray, np.ndarray | None]:
    """The paralinear distance of each table of counts. A base that neither sequence has is left out."""
    size = tables.shape[1]
    sites = tables.sum(axis=(1, 2))
    shares = tables / sites[:, None, None]
    absent = (shares.sum(axis=1) == 0) & (shares.sum(axis=2) == 0)
    filled = np.nan_to_num(shares) + absent[:, None] * np.eye(size)
    rows, columns = filled.sum(axis=2), filled.sum(axis=1)
    likeness = np.linalg.det(filled) / np.sqrt(rows.prod(axis=1) * columns.prod(axis=1))
    defined = likeness > _LEAST_ARGUMENT
    differs = np.einsum("pii->p", tables) < sites
    distances = np.where(defined, np.where(differs, -np.log(likeness) / size, 0), np.nan)
    if not with_errors:
        return distances, None
    inverse = np.linalg.inv(np.where(defined[:, None, None], filled, np.eye(size)))
    slopes = (inverse.transpose(0, 2, 1) - 0.5 / rows[:, :, None] - 0.5 / columns[:, None]) / size
    return distances, np.where(differs, np.sqrt((shares * slopes**2).sum(axis=(1, 2)) / sites), 0)  # their mean is 0
