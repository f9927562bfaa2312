"""Bounded L-BFGS for a likelihood surface.

SciPy's takes a second to import, cannot be told the rough curvatures that we know, and stalls in the rounding noise of
single precision, where the slopes are still good.
"""

from collections import deque
from typing import Protocol

import numpy as np

from phylogui.runtime.progress import Progress

_MEMORY, _MOST_STEPS, _WINDOW = 30, 1000, 4
_LONGEST_STEP = 1.5

Pair = tuple[np.ndarray, np.ndarray]  # a step, and how the slopes fell along it


class Surface(Protocol):
    start: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    curvature: np.ndarray

    def __call__(self, point: np.ndarray) -> tuple[float, np.ndarray]: ...


def ascend(surface: Surface, tolerance: float, progress: Progress) -> tuple[np.ndarray, float]:
    """The highest point found, and its value."""
    point = surface.start.clip(surface.lower, surface.upper)
    value, slopes = surface(point)
    pairs: deque[Pair] = deque(maxlen=_MEMORY)
    gains: deque[float] = deque([np.inf], maxlen=_WINDOW)
    for _ in range(_MOST_STEPS):
        free = ((point > surface.lower) | (slopes > 0)) & ((point < surface.upper) | (slopes < 0))
        direction = _direction(slopes, free, pairs, surface.curvature)
        if progress.stopping or not (found := _step(surface, point, value, slopes, direction)):
            if progress.stopping or not pairs:
                break
            pairs.clear()
            continue
        pairs.append((found[0] - point, slopes - found[2]))
        gains.append(float(pairs[-1][0] @ (slopes + found[2])) / 2)  # unlike the values, free of rounding noise
        point, value, slopes = found
        if sum(gains) < tolerance:
            break
    return point, value


def _direction(slopes: np.ndarray, free: np.ndarray, pairs: deque[Pair], curvature: np.ndarray) -> np.ndarray:
    masked = ((step * free, fall * free) for step, fall in pairs)
    usable = [(step, fall, bend) for step, fall in masked if (bend := step @ fall) > 1e-12]
    direction, shares = slopes * free, []
    for step, fall, bend in reversed(usable):
        shares.append(step @ direction / bend)
        direction -= shares[-1] * fall
    direction /= curvature
    if usable:
        direction *= usable[-1][2] / (usable[-1][1] @ (usable[-1][1] / curvature))
    for step, fall, bend in usable:
        direction += (shares.pop() - fall @ direction / bend) * step
    return direction / max(abs(direction).max() / _LONGEST_STEP, 1)


def _step(
    surface: Surface, point: np.ndarray, value: float, slopes: np.ndarray, direction: np.ndarray
) -> tuple[np.ndarray, float, np.ndarray] | None:
    noise = 1e-6 * abs(value)
    for _ in range(8):
        trial = (point + direction).clip(surface.lower, surface.upper)
        if (rise := slopes @ (trial - point)) < 1e-9:
            return None
        new_value, new_slopes = surface(trial)
        gain = new_value - value
        if abs(gain) < noise:
            gain = (rise + new_slopes @ (trial - point)) / 2
        if gain > 0:
            return trial, new_value, new_slopes
        direction = direction * (max(rise / (2 * (rise - gain)), 0.1) if np.isfinite(gain) else 0.1)
    return None
