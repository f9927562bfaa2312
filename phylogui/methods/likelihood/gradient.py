"""The log-likelihood with its derivatives by all lengths and all model parameters."""

from typing import NamedTuple

import numpy as np

from phylogui.methods.likelihood.engine import Likelihood
from phylogui.methods.likelihood.partition import Partition
from phylogui.methods.likelihood.slopes import Slopes, add_slopes
from phylogui.models.model import Model


class Gradient(NamedTuple):
    """By the length of each given port, by each model's `x`, and by the log of each partition's speed."""

    value: float
    lengths: np.ndarray
    models: list[np.ndarray]
    speeds: np.ndarray


def gradient(likelihood: Likelihood, ports: np.ndarray) -> Gradient:
    """`ports` are the `tree_ports`. The derivatives mean nothing once the user has asked to stop."""
    engine, parts = likelihood.engine, likelihood.engine.parts
    value = likelihood.log_likelihood()
    for partition in likelihood.partitions:
        partition.fill_influence()
    count, categories, states = len(parts), parts["categories"].max(), parts["states"].max()
    slopes = Slopes(
        np.zeros(len(engine.back)),
        np.zeros((count, categories)),
        np.zeros((count, states, states)),
        np.zeros((count, categories, states, states)),
    )
    add_slopes(engine, ports[:1], slopes)
    at_root = slopes.meeting.copy()
    for batch in likelihood.batches(ports[1:], 5):
        add_slopes(engine, batch, slopes)
    models = map(_by_model, likelihood.partitions, likelihood.problem.models, slopes.rate, slopes.matrix, at_root)
    return Gradient(value, slopes.length[ports], list(models), slopes.rate.sum(axis=1))


def _by_model(partition: Partition, model: Model, rate: np.ndarray, matrix: np.ndarray, root: np.ndarray) -> np.ndarray:
    """The chain rule, from the slopes in the eigenbasis to those of the model's own parameters."""
    if not len(model.x):
        return model.x
    process, (_, right, left), jacobian = partition.process, partition.system, model.jacobian()
    categories, terms = len(process.rates), partition.terms
    root = root[:categories, terms[:, None], terms]
    slopes = jacobian.rates @ (rate[:categories] / process.rates)
    slopes += jacobian.weights @ (root.trace(axis1=1, axis2=2) / process.weights)
    if partition.record["fits_matrix"]:
        slopes += jacobian.q.reshape(len(slopes), -1) @ (left.T @ matrix[terms[:, None], terms] @ right.T).ravel()
        slopes += jacobian.frequencies @ (((left.T @ root.sum(axis=0)) * right).sum(axis=1) / process.frequencies)
    if model.spec.invariant:
        shares = np.outer(jacobian.invariant, process.frequencies) + process.invariant * jacobian.frequencies
        slopes += shares @ partition.invariant_slopes()
    return slopes
