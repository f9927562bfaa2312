"""Whether some trees fit significantly worse than others: the KH, SH and AU tests.

All resample the sites' log-likelihoods instead of fitting the trees again (RELL, Kishino, Miyata and Hasegawa 1990).
"""

from collections.abc import Sequence
from functools import partial
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from phylogui.runtime.errors import Refusal
from phylogui.runtime.parallel import each
from phylogui.runtime.progress import Progress

_TENTHS = np.arange(5, 15)  # the sizes of the AU test's resamples, in tenths of the data
_FULL_SIZE = 5  # the place of ten tenths among them
_ALIKE = 1e-3  # trees whose sites differ by less than this in all are the same tree
_TAIL = 0.01
_CELLS_AT_ONCE = 1 << 19
_DRAWS_PER_BINOMIAL = 8  # how many sites can be drawn in the time of one pattern's count
_NORMAL = NormalDist()


class TreeTests(NamedTuple):
    """A value for each tree. `delta` is how far it lies below the best. `bp` is the share of resamples that it wins and
    `elw` its expected likelihood weight. `kh`, `sh` and `au` are p-values: a small one rejects the tree."""

    log_likelihood: np.ndarray
    delta: np.ndarray
    bp: np.ndarray
    kh: np.ndarray
    sh: np.ndarray
    elw: np.ndarray
    au: np.ndarray

    def rows(self) -> list[dict[str, float]]:
        return [dict(zip(self._fields, row, strict=True)) for row in np.column_stack(self).tolist()]


class _Patterns(NamedTuple):
    """Sites to draw from: the distinct ones (patterns × trees), and the pattern of each."""

    values: np.ndarray
    of_site: np.ndarray


def tree_tests(
    site_log_likelihoods: np.ndarray,
    replicates: int = 10_000,
    seed: int = 0,
    progress: Progress | None = None,
    groups: Sequence[np.ndarray] | None = None,
) -> TreeTests:
    """Test the rows of a trees × sites array. `groups` are the sites of each partition, which are drawn separately."""
    sites = np.asarray(site_log_likelihoods, float)
    if len(sites) < 2:
        raise Refusal("Tree tests compare trees with each other. Give at least two.")
    if not np.isfinite(sites).all():
        tree, site = np.argwhere(~np.isfinite(sites))[0] + 1
        raise Refusal(f"Site {site:,} is impossible on tree {tree:,}. Let its branch lengths be fitted.")
    totals = sites.sum(axis=1)
    distinct, kind = np.unique(_first_alike(sites, totals), return_inverse=True)
    bp = kh = sh = elw = au = np.ones(1)
    if len(distinct) > 1:
        relative = sites[distinct] - sites[totals.argmax()]
        resampled, scales = _resample(relative, groups, replicates, seed, progress or Progress())
        bp, elw = _shares(resampled[_FULL_SIZE])
        kh, sh = _kh_and_sh(resampled[_FULL_SIZE], relative.sum(axis=1))
        au = np.array([_au(_deficits(resampled, tree), scales) for tree in range(len(distinct))])
    copies = np.bincount(kind)
    return TreeTests(
        totals, totals.max() - totals, (bp / copies)[kind], kh[kind], sh[kind], (elw / copies)[kind], au[kind]
    )


def _first_alike(sites: np.ndarray, totals: np.ndarray) -> list[np.intp]:
    """For each tree, the first that equals it. Left apart, copies would be told from each other by rounding errors."""
    return [
        next(other for other in np.flatnonzero(abs(totals - total) < _ALIKE) if abs(sites[other] - row).sum() < _ALIKE)
        for row, total in zip(sites, totals, strict=True)
    ]


def _resample(
    sites: np.ndarray, groups: Sequence[np.ndarray] | None, replicates: int, seed: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Log-likelihoods (sizes × replicates × trees), and each size as a multiple of the data's."""
    tables = [sites.T] if groups is None else [sites.T[group] for group in groups]
    patterns = [_Patterns(*np.unique(table, axis=0, return_inverse=True)) for table in tables]
    step = max(_CELLS_AT_ONCE // sum(len(group.values) for group in patterns), 1)
    batches = [(start, min(step, replicates - start)) for start in range(0, replicates, step)]
    parts = []
    for part in each(partial(_batch, patterns, seed, progress), batches):
        parts.append(part)
        progress.report(len(parts) / len(batches), "Resampling the sites")
    sizes = np.sum([_sizes(len(table)) for table in tables], axis=0)
    return np.concatenate(parts, axis=1), sizes / sum(map(len, tables))


def _sizes(site_count: int) -> np.ndarray:
    return np.maximum((_TENTHS * site_count + 5) // 10, 1)


def _batch(patterns: Sequence[_Patterns], seed: int, progress: Progress, batch: tuple[int, int]) -> np.ndarray:
    """Each resample extends the next smaller one, so all ten sizes cost no more than the largest."""
    start, count = batch
    rng = np.random.default_rng([seed, start])
    added = np.zeros((len(_TENTHS), count, patterns[0].values.shape[1]))
    for group in patterns:
        for target, size in zip(added, np.diff(_sizes(len(group.of_site)), prepend=0), strict=True):
            progress.check()
            target += _drawn_counts(group, size, count, rng) @ group.values
    return added.cumsum(axis=0)


def _drawn_counts(group: _Patterns, size: int, replicates: int, rng: np.random.Generator) -> np.ndarray:
    kinds, of_site = len(group.values), group.of_site.ravel()
    if size > _DRAWS_PER_BINOMIAL * kinds:
        return rng.multinomial(size, np.bincount(of_site) / len(of_site), replicates).astype(float)
    drawn = of_site[rng.integers(len(of_site), size=(replicates, size))] + kinds * np.arange(replicates)[:, None]
    return np.bincount(drawn.ravel(), minlength=replicates * kinds).reshape(replicates, kinds).astype(float)


def _shares(resampled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The bootstrap proportions, in which ties are shared, and the weights of Strimmer and Rambaut (2002)."""
    below = resampled - resampled.max(axis=1, keepdims=True)
    bp, elw = ((part / part.sum(axis=1, keepdims=True)).mean(axis=0) for part in (below == 0, np.exp(below)))
    return bp, elw


def _kh_and_sh(resampled: np.ndarray, totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One-sided tests: Kishino and Hasegawa (1989) against the best other tree, and Shimodaira and Hasegawa (1999)."""
    centred = resampled - totals
    best, second = np.argsort(-totals, kind="stable")[:2]
    rival = np.where(np.arange(len(totals)) == best, second, best)
    kh = centred[:, rival] - centred >= totals[rival] - totals
    sh = centred.max(axis=1, keepdims=True) - centred >= totals[best] - totals
    return kh.mean(axis=0), sh.mean(axis=0)


def _deficits(resampled: np.ndarray, tree: int) -> np.ndarray:
    """How far a tree lies below the best of the others, in each resample."""
    others = np.arange(resampled.shape[2]) != tree
    return resampled.max(axis=2, where=others, initial=-np.inf) - resampled[..., tree]


def _au(deficits: np.ndarray, scales: np.ndarray) -> float:
    """The approximately unbiased test (Shimodaira 2002): the share of resamples won at scale r is Φ(−d √r − c / √r),
    and p is Φ(c − d).

    For a tree that nearly always or nearly never wins, the shares say nothing about c. The line between winning and
    losing is then moved to where they do, and d is corrected for the move.
    """
    deficits = deficits / scales[:, None]
    spread = deficits[_FULL_SIZE].std()
    if spread < _ALIKE / 1000:
        return float(deficits[_FULL_SIZE, 0] <= 0)
    line = np.clip(0.0, *np.quantile(deficits[_FULL_SIZE], [_TAIL, 1 - _TAIL]))
    won = ((deficits < line).sum(axis=1) + (deficits == line).sum(axis=1) / 2 + 0.25) / (deficits.shape[1] + 0.5)
    z = np.array([-_NORMAL.inv_cdf(share) for share in won])
    precision = np.exp(-(z**2) / 2) / np.sqrt(won * (1 - won))
    terms = np.column_stack([scales**0.5, scales**-0.5])
    distance, curvature = np.linalg.lstsq(terms * precision[:, None], z * precision)[0]
    return _NORMAL.cdf(curvature - distance - line / spread)
