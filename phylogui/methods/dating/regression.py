"""The regression of the tips' distances from the root on their dates."""

from typing import NamedTuple

import numpy as np

_FAR = 3  # quartile ranges from the line
_FEWEST_FOR_OUTLIERS = 8


class Regression(NamedTuple):
    """The line is `slope × time + intercept`. `residuals` are NaN for undated tips."""

    slope: float
    intercept: float
    r_squared: float
    residuals: np.ndarray

    @property
    def outliers(self) -> np.ndarray:
        """Tips far from the line. Rounding noise about a perfect line makes none."""
        known = self.residuals[~np.isnan(self.residuals)]
        low, middle, high = np.quantile(known, [0.25, 0.5, 0.75])
        reach = _FAR * max(high - low, 0.6 * known.std()) if known.any() else np.inf
        return (abs(self.residuals - middle) > reach) & (len(known) >= _FEWEST_FOR_OUTLIERS)


def root_to_tip(times: np.ndarray, distances: np.ndarray) -> Regression:
    """If the times are all the same, the line is level."""
    known = ~np.isnan(times)
    x, y = times[known] - times[known].mean(), distances[known] - distances[known].mean()
    slope = float(x @ y / (x @ x)) if np.ptp(x) else 0.0
    intercept = float(distances[known].mean() - slope * times[known].mean())
    residuals = distances - intercept - slope * times
    residuals[abs(residuals) < 1e-5 * distances.mean()] = 0
    return Regression(slope, intercept, float(slope * (x @ y) / (y @ y)) if y.any() else 0.0, residuals)
