"""The trees one interchange away, with the log-likelihood of each pattern: what the quick kinds of support resample."""

from collections.abc import Iterator, Sequence

import numpy as np

from phylogui.methods.likelihood.climber import Climber
from phylogui.methods.likelihood.guide import BROKEN_CONSTRAINT
from phylogui.methods.likelihood.interchange import extra_steps, try_swap, undo_swap
from phylogui.methods.likelihood.problem import Patterns


def neighbours(climber: Climber, ports: np.ndarray) -> Iterator[tuple[int, int]]:
    """Put the engine on each allowed neighbour in turn, roughly fitted, and yield the port and which interchange."""
    engine = climber.engine
    for port in ports.tolist():
        for which in 0, 1:
            if climber.progress.stopping:
                return
            if extra_steps(climber.fitch, engine.back, port, which) > BROKEN_CONSTRAINT / 2:
                continue
            lengths = try_swap(engine, port, which, -np.inf, 0.005)[1]
            yield port, which
            undo_swap(engine, port, which, lengths)


def refine(climber: Climber, port: int, tolerance: float) -> None:
    """Go on fitting the five branches of the neighbour that the engine is on."""
    ends = 3 * (np.array([[port], [climber.engine.back[port]]]) // 3) + np.arange(3)
    climber.likelihood.fit_lengths(tolerance, rounds=10, ports=ends.ravel())


def resampled_weights(partitions: Sequence[Patterns], replicates: int, rng: np.random.Generator) -> np.ndarray:
    """Patterns × replicates: how often each is drawn, within its partition."""
    weights = np.empty((replicates, sum(len(patterns.weights) for patterns in partitions)), np.float32)
    for row in weights:
        draws = [rng.choice(part.pattern_of_site, len(part.pattern_of_site)) for part in partitions]
        row[:] = np.concatenate(
            [np.bincount(d, minlength=len(p.weights)) for d, p in zip(draws, partitions, strict=True)]
        )
    return weights.T
