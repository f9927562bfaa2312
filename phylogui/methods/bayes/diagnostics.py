"""Whether the runs have converged: whether what they report would stay the same if they went on."""

from typing import NamedTuple

import numpy as np

LEAST_ESS, LEAST_SPLIT_ESS, MOST_R_HAT = 200, 625, 1.01
MOST_DIFFERENCE, MOST_DEVIATION = 0.08, 0.01
UNCERTAIN = 0.05
RAREST = 0.01
_SERIES_AT_ONCE = 128


def mixing(series: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The effective sample size and R-hat of each of some series × runs × samples, after Vehtari et al. (2021).

    Each run is cut in two, so that a drift counts as disagreement, and disagreement lowers the size as well.
    """
    count, runs, half = len(series), 2 * series.shape[1], series.shape[2] // 2
    if half < 2:
        return np.zeros(count), np.full(count, np.inf)
    halves = series[..., -2 * half :].reshape(count, runs, half).astype(float)
    means = halves.mean(axis=2, keepdims=True)
    size = 1 << (2 * half).bit_length()
    power = (abs(np.fft.rfft(halves - means, size)) ** 2).mean(axis=1)
    covariance = np.fft.irfft(power, size)[:, : half - half % 2] / half
    within = covariance[:, :1] * half / (half - 1)
    overall = np.maximum(covariance[:, :1] + means.var(axis=1, ddof=1), 1e-300)
    correlation = 1 - (within - covariance) / overall
    correlation[:, 0] = 1
    pairs = np.minimum.accumulate(correlation[:, ::2] + correlation[:, 1::2], axis=1)  # Geyer's monotone sequence
    time = np.maximum(2 * np.maximum(pairs, 0).sum(axis=1) - 1, 1)
    return runs * half / time, np.sqrt(overall[:, 0] / np.maximum(within[:, 0], 1e-300))


def parameter_mixing(traces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For runs × samples × parameters. Ranks stand in for the values, since ratios such as κ have no variance."""
    flat = traces.reshape(-1, traces.shape[2]).T
    ranks = np.array([np.searchsorted(np.sort(row), row) for row in flat])
    sizes, r_hats = mixing(ranks.reshape(len(flat), *traces.shape[:2]))
    constant = (flat == flat[:, :1]).all(axis=1) & (flat.shape[1] > 100)
    return np.where(constant, flat.shape[1], sizes), np.where(constant, 1.0, r_hats)


class Splits:
    """Every split in runs × samples × nodes of keys. `of_node` has that shape; `first` is where each first is."""

    def __init__(self, keys: np.ndarray, is_inner: np.ndarray) -> None:
        self.keys, self.first, of_node = np.unique(keys, return_index=True, return_inverse=True)
        self._shape, self.of_node = keys.shape, of_node.reshape(keys.shape)
        self.by_run = np.array([np.bincount(run.ravel(), minlength=len(self.keys)) for run in self.of_node])
        self.by_run = self.by_run / keys.shape[1]
        self.frequency = self.by_run.mean(axis=0)
        self.is_inner = is_inner.ravel()[self.first]
        self.uncertain = np.flatnonzero(abs(self.frequency - 0.5) < 0.5 - UNCERTAIN)

    def effective_sizes(self) -> np.ndarray:
        """Of each `uncertain` split."""
        runs, samples, nodes = self._shape
        row = np.full(len(self.keys), -1)
        row[self.uncertain] = np.arange(len(self.uncertain))
        rows = row[self.of_node.ravel()]
        present = np.zeros((len(self.uncertain), runs * samples), bool)
        present[rows[rows >= 0], np.flatnonzero(rows >= 0) // nodes] = True
        starts = range(0, len(present), _SERIES_AT_ONCE)
        sizes = (mixing(present[start : start + _SERIES_AT_ONCE].reshape(-1, runs, samples))[0] for start in starts)
        return np.concatenate([np.zeros(0), *sizes])


class Diagnosis(NamedTuple):
    """`deviation` is the mean standard deviation of the runs' split frequencies, and `difference` their largest gap."""

    sizes: np.ndarray
    r_hats: np.ndarray
    split_sizes: np.ndarray
    deviation: float
    difference: float

    @property
    def unmixed_parameters(self) -> np.ndarray:
        return np.flatnonzero(~((self.sizes >= LEAST_ESS) & (self.r_hats < MOST_R_HAT)))

    @property
    def runs_disagree(self) -> bool:
        return self.deviation >= MOST_DEVIATION or self.difference >= MOST_DIFFERENCE

    @property
    def share_done(self) -> float:
        """Of the effective samples that are needed."""
        return min(self.sizes.min() / LEAST_ESS, self.split_sizes.min(initial=np.inf) / LEAST_SPLIT_ESS)

    @property
    def is_good(self) -> bool:
        return self.share_done >= 1 and not self.runs_disagree and not len(self.unmixed_parameters)


def diagnose(traces: np.ndarray, splits: Splits) -> Diagnosis:
    common = splits.by_run[:, splits.is_inner & (splits.by_run.max(axis=0) >= 0.1)]
    deviation = float(common.std(axis=0, ddof=1).mean()) if common.size else 0.0
    difference = float(np.ptp(splits.by_run[:, splits.uncertain], axis=0).max(initial=0))
    return Diagnosis(*parameter_mixing(traces), splits.effective_sizes(), deviation, difference)
