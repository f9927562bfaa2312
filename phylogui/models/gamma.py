"""The discrete gamma distribution. It uses only `math`, since importing SciPy takes longer than a small analysis."""

from functools import lru_cache
from math import exp, lgamma, log


@lru_cache(maxsize=256)
def gamma_rates(alpha: float, categories: int) -> tuple[float, ...]:
    """The mean rate in each of the equally likely slices of a gamma distribution with mean 1."""
    log_gamma = lgamma(alpha + 1)
    below = [0.0, *(_mean_below(alpha, cut / categories, log_gamma) for cut in range(1, categories)), 1.0]
    return tuple((below[cut + 1] - below[cut]) * categories for cut in range(categories))


def _mean_below(alpha: float, share: float, log_gamma: float) -> float:
    """P(α + 1, x) at the x where P(α, x) is `share`, P being the regularised incomplete gamma function.

    Halley's method finds ln x, since x itself underflows for small α.
    """
    log_share = log(share)
    log_x = _rough_log_quantile(alpha, share, log_gamma)
    while True:
        x = exp(log_x)
        tail = _series_tail(alpha, x)
        log_lead = alpha * log_x - x - log_gamma  # P(α, x) = lead × (1 + tail), and P(α + 1, x) = lead × tail
        slope = alpha / (1 + tail)
        step = (log_share - log_lead - log(1 + tail)) / slope
        step /= max(1 + step * (alpha - x - slope) / 2, 0.5)
        if abs(step) * (1 + alpha) < 1e-4:  # the last step is taken on the answer, by its Taylor series
            return exp(log_lead) * (tail + x * step * (1 + step * (alpha + 1 - x) / 2))
        log_x += step


def _rough_log_quantile(alpha: float, share: float, log_gamma: float) -> float:
    """The larger of a lower bound, which is tight for small α, and the Wilson–Hilferty approximation."""
    bound = (log(share) + log_gamma) / alpha
    normal_quantile = 4.91 * (share**0.14 - (1 - share) ** 0.14)
    cube_root = 1 - 1 / (9 * alpha) + normal_quantile / (3 * alpha**0.5)
    return max(bound, log(alpha * cube_root**3)) if cube_root > 0 else bound


def _series_tail(alpha: float, x: float) -> float:
    """x/(α+1) + x²/((α+1)(α+2)) + …"""
    divisor = alpha + 1
    total = term = x / divisor
    while term > 1e-15 * total:
        divisor += 1
        term *= x / divisor
        total += term
    return total
