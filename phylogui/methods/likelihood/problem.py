"""What a likelihood is computed for: patterns of sites, and a model for each partition."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from phylogui.data.patterns import column_patterns
from phylogui.methods.likelihood.layout import Shape, padded, size_of
from phylogui.models.model import Model
from phylogui.models.sites import Sites
from phylogui.runtime.simd import LANES

_MOST_SITES_IN_SINGLE_PRECISION = 50_000  # rounding errors add up over the sites, and must stay below a move's gain


@dataclass(frozen=True, eq=False)
class Patterns:
    """The distinct sites of one partition, as `codes` (taxa × patterns), and the states `allowed` by each code."""

    codes: np.ndarray
    allowed: np.ndarray
    weights: np.ndarray
    pattern_of_site: np.ndarray

    @classmethod
    def of(cls, sites: Sites, rows: np.ndarray | slice = slice(None)) -> "Patterns":
        codes, weights, pattern_of_site = column_patterns(sites.codes[rows])
        return cls(codes, sites.allowed, weights.astype(float), pattern_of_site)

    @cached_property
    def state_masks(self) -> np.ndarray:
        """For each code, a bit for each state that it allows."""
        states = self.allowed.shape[1]
        masks = np.bitwise_or.reduce(self.allowed << np.arange(states, dtype=np.uint64), axis=1)
        return masks.astype(np.min_scalar_type((1 << states) - 1))

    @cached_property
    def shared_states(self) -> np.ndarray:
        """Patterns × states: 1 where the state fits every cell."""
        shared = np.bitwise_and.reduce(self.state_masks[self.codes], axis=0)
        return (shared[:, None] >> np.arange(self.allowed.shape[1], dtype=shared.dtype) & 1).astype(float)

    def with_unknown_row(self, row: int) -> "Patterns":
        """With one more taxon, which says nothing. It can hold a root, which the engine's trees otherwise lack."""
        return replace(self, codes=np.insert(self.codes, row, self.allowed.shape[1], axis=0))

    def take(self, patterns: slice | np.ndarray) -> "Patterns":
        """Some of the patterns, which no longer know their sites."""
        return Patterns(self.codes[:, patterns], self.allowed, self.weights[patterns], self.pattern_of_site[:0])


@dataclass(frozen=True, eq=False)
class Problem:
    """Each partition's lengths are the tree's times its `speeds` entry; their mean over the sites is 1."""

    patterns: tuple[Patterns, ...]
    models: tuple[Model, ...]
    speeds: np.ndarray

    @classmethod
    def of(cls, patterns: Sequence[Patterns], models: Sequence[Model]) -> "Problem":
        return cls(tuple(patterns), tuple(models), np.ones(len(models)))

    @property
    def taxa(self) -> int:
        return len(self.patterns[0].codes)

    @cached_property
    def site_counts(self) -> np.ndarray:
        return np.array([patterns.weights.sum() for patterns in self.patterns])

    @property
    def sites(self) -> float:
        return float(self.site_counts.sum())

    @property
    def shortest(self) -> float:
        """A fixed floor would be several changes on a bacterial genome."""
        return min(1e-6, 0.1 / self.sites)

    @property
    def parameter_count(self) -> int:
        """Without the branch lengths."""
        return sum(model.parameter_count for model in self.models) + len(self.models) - 1

    @property
    def shapes(self) -> tuple[Shape, ...]:
        return tuple(map(_shape, self.patterns, self.models))

    @property
    def precision(self) -> type:
        """What a search needs. +ASC takes a number near 1 from 1, which single precision cannot."""
        exacting = self.sites > _MOST_SITES_IN_SINGLE_PRECISION or any(model.spec.ascertained for model in self.models)
        return np.float64 if exacting else np.float32

    def engine_bytes(self, precision: type | None = None) -> int:
        return size_of(self.shapes, self.taxa) * np.dtype(precision or self.precision).itemsize

    def reweighted(self, weights: Sequence[np.ndarray]) -> "Problem":
        """With new weights for each partition's patterns, and without the patterns whose weight is 0."""
        drawn = zip(self.patterns, weights, strict=True)
        return replace(self, patterns=tuple(replace(old, weights=new).take(new > 0) for old, new in drawn))

    def slices(self, most_bytes: int) -> Iterator[tuple[int, "Problem"]]:
        """Runs of one partition's patterns, with its number, each small enough for double precision in this memory."""
        for number, (patterns, model) in enumerate(zip(self.patterns, self.models, strict=True)):
            whole = Problem((patterns,), (model,), self.speeds[[number]])
            count = len(patterns.weights)
            width = max(padded(count * most_bytes // whole.engine_bytes(np.float64), LANES), 2 * LANES)
            for start in range(0, count, width):
                yield number, replace(whole, patterns=(patterns.take(slice(start, start + width)),))


def _shape(patterns: Patterns, model: Model) -> Shape:
    states = patterns.allowed.shape[1]
    constant_blocks = padded(states, LANES) // LANES if model.spec.ascertained else 0
    return Shape(
        padded(states, 4), model.spec.categories, padded(len(patterns.weights), LANES) // LANES, constant_blocks
    )
