"""Amino acid matrices in PAML's format: the lower triangle of exchange rates, then the twenty frequencies."""

from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from phylogui.data.alphabet import PROTEIN
from phylogui.runtime.errors import Refusal, listed

_SIZE = PROTEIN.size
_RATES = _SIZE * (_SIZE - 1) // 2
_FORMAT = f"PAML's format is {_RATES} exchange rates (a lower triangle), then {_SIZE} frequencies."


class Matrix(NamedTuple):
    exchange: np.ndarray
    frequencies: np.ndarray


@cache
def published_matrix(name: str) -> Matrix:
    return parse_matrix((files("phylogui.resources") / "matrices" / f"{name}.dat").read_text("utf-8"))


@lru_cache(maxsize=4)
def parse_matrix(text: str) -> Matrix:
    numbers = np.array(_leading_numbers(text))
    if len(numbers) != _RATES + _SIZE:
        raise Refusal(f"The rate matrix has {len(numbers):,} numbers before any notes, not {_RATES + _SIZE}. {_FORMAT}")
    if len(wrong := numbers[~(np.isfinite(numbers) & (numbers >= 0))]):
        raise Refusal(f"The rate matrix holds {wrong[0]:g}, but its numbers must be finite and not negative.")
    frequencies = numbers[_RATES:]
    if abs(frequencies.sum() - 1) > 0.05:
        raise Refusal(f"The rate matrix's frequencies add up to {frequencies.sum():g}, not 1. {_FORMAT}")
    exchange = np.zeros((_SIZE, _SIZE))
    exchange[np.tril_indices(_SIZE, -1)] = numbers[:_RATES]
    exchange += exchange.T
    reached = np.linalg.matrix_power((exchange > 0) | np.eye(_SIZE, dtype=bool), _SIZE)
    if not reached.all():
        apart = [PROTEIN.states[state] for state in np.flatnonzero(reached[reached.sum(axis=1).argmin()])]
        raise Refusal(f"In the rate matrix, {listed(apart)} can never change into the rest. Give those rates above 0.")
    return Matrix(exchange, frequencies / frequencies.sum())


def _leading_numbers(text: str) -> list[float]:
    """The first run of numbers. Title lines may come before it, and notes after it."""
    numbers: list[float] = []
    for line in text.replace(",", " ").splitlines():
        for word in line.split():
            try:
                numbers.append(float(word))
            except ValueError:
                if numbers:
                    return numbers
                break
    return numbers
