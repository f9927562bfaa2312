"""Substitution models for lessons that have no data."""

import numpy as np

from phylogui.methods.simulate import model_without_data
from phylogui.models.process import Process, eigen, transition_matrices


def process_of(model: str) -> Process:
    return model_without_data(model).process()


def pair_shares(process: Process, lengths: np.ndarray | float) -> np.ndarray:
    """For each length, the share of sites with each state at one end and each at the other."""
    by_rate = transition_matrices(eigen(process), np.multiply.outer(lengths, process.rates))
    return np.einsum("r,...rij->...ij", process.weights, by_rate) * process.frequencies[:, None]


def differing_share(process: Process, lengths: np.ndarray | float) -> np.ndarray:
    return 1 - np.einsum("...ii", pair_shares(process, lengths))
