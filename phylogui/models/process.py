"""A model with all its values set, as the numbers that a likelihood needs."""

from typing import Any, NamedTuple

import numpy as np


class Process(NamedTuple):
    """`q` is reversible and scaled to one expected substitution. `rates` and `weights` describe the variable
    categories: the weights add up to 1 − `invariant`, and weights · rates is 1.

    In a Jacobian every field, `invariant` included, has a leading axis over the free parameters.
    """

    q: np.ndarray
    frequencies: np.ndarray
    rates: np.ndarray
    weights: np.ndarray
    invariant: Any


class Eigen(NamedTuple):
    """q = right · diag(values) · left. The values ascend, so the last is 0."""

    values: np.ndarray
    right: np.ndarray
    left: np.ndarray


def eigen(process: Process) -> Eigen:
    root = np.sqrt(process.frequencies)
    values, vectors = np.linalg.eigh(process.q * root[:, None] / root)
    values[-1] = 0.0
    return Eigen(values, vectors / root[:, None], np.ascontiguousarray(vectors.T) * root)


def transition_matrices(system: Eigen, lengths: np.ndarray | float) -> np.ndarray:
    """exp(q t) for an array of lengths of any shape, from the row's state to the column's."""
    changes = np.expm1(np.multiply.outer(lengths, system.values))  # keeps the digits of very short branches
    return np.maximum((system.right * changes[..., None, :]) @ system.left + np.eye(len(system.values)), 0.0)
