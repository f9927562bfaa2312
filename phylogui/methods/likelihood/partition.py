"""One partition's regions of an engine, as NumPy sees them: data and model go in, values for each pattern come out."""

from typing import Any

import numpy as np

from phylogui.methods.likelihood.problem import Patterns
from phylogui.models.process import Process, eigen
from phylogui.runtime.jit import kernel
from phylogui.runtime.simd import LANES
from phylogui.runtime.vector_math import LN2

_NO_EXPONENT = -1e9  # below that of any likelihood


@kernel(allocates=False)
def _look_up(meanings: np.ndarray, codes: np.ndarray, blocks: np.ndarray) -> None:
    for block in range(len(blocks)):
        for lane in range(LANES):
            for state in range(meanings.shape[1]):
                blocks[block, state, lane] = meanings[codes[block, lane], state]


class Partition:
    def __init__(self, record: Any, regions: dict[str, np.ndarray], patterns: Patterns) -> None:
        self.record, self.regions, self.patterns = record, regions, patterns
        self.count, self.states = len(patterns.weights), patterns.allowed.shape[1]
        first = record["data_blocks"] * LANES
        self._constants = slice(first, first + self.states * bool(record["constant_blocks"]))
        self._load_tips()
        self._flat("weights")[self._constants] = 1
        self._flat("invariant")[1] = _NO_EXPONENT
        regions["projectors"][-1] = np.eye(record["states"])
        self.set_weights(patterns.weights)

    def _flat(self, name: str) -> np.ndarray:
        """A region with its patterns along one axis."""
        region = self.regions[name]
        return region.reshape(*region.shape[:-2], -1)

    def _load_tips(self) -> None:
        tips = self.regions["tips"]
        meanings = np.zeros((len(self.patterns.allowed), tips.shape[2]), tips.dtype)
        meanings[:, : self.states] = self.patterns.allowed
        codes = np.full((len(tips), tips.shape[1] * LANES), self.states, self.patterns.codes.dtype)  # any state
        codes[1:, : self.count] = self.patterns.codes
        codes[1:, self._constants] = np.arange(self._constants.stop - self._constants.start)
        _look_up(meanings, codes.reshape(-1, LANES), tips.reshape(-1, *tips.shape[2:]))

    def set_weights(self, weights: np.ndarray) -> None:
        self.weights = weights
        self._flat("weights")[: self.count] = weights
        self.record["sites"] = weights.sum()

    def set_process(self, process: Process, speed: float) -> None:
        """The eigenvalue 0 goes last, after those that pad the states, since the kernels skip it."""
        self.process, self.system = process, eigen(process)
        regions, states, (values, right, left) = self.regions, self.states, self.system
        self.terms = np.append(np.arange(states - 1), self.record["states"] - 1)
        regions["frequencies"][:states] = process.frequencies
        regions["category_rates"][:] = process.rates * speed
        regions["category_weights"][:] = process.weights
        regions["to_eigenbasis"][self.terms, :states] = left
        regions["projectors"][: states - 1, :states, :states] = right.T[:-1, :, None] * left[:-1, None]
        regions["speeds"][: len(process.rates), : states - 1] = np.outer(process.rates * speed, values[:-1])
        invariant = self._flat("invariant")
        if process.invariant or invariant[0].any():
            mantissas, exponents = np.frexp(self.patterns.shared_states @ process.frequencies * process.invariant)
            invariant[:, : self.count] = mantissas, np.where(mantissas > 0, exponents, _NO_EXPONENT)

    def _constant_chances(self) -> np.ndarray:
        mantissas, exponents = self._flat("likelihoods")[:, self._constants]
        return mantissas * np.exp2(exponents)

    def _varying_chance(self) -> float:
        is_ascertained = self._constants.stop > self._constants.start
        return max(1 - float(self._constant_chances().sum()), 1e-15) if is_ascertained else 1.0

    def log_likelihoods(self) -> np.ndarray:
        """Of each pattern, as the engine last evaluated it."""
        mantissas, exponents = self._flat("likelihoods")[:, : self.count].astype(float)
        return np.log(mantissas / self._varying_chance()) + LN2 * exponents

    def fill_influence(self) -> None:
        influence, mantissas = self._flat("influence"), self._flat("likelihoods")[0]
        influence[: self.count] = self.weights / mantissas[: self.count]
        scale = self.record["sites"] / self._varying_chance()
        influence[self._constants] = scale * self._constant_chances() / mantissas[self._constants]

    def invariant_slopes(self) -> np.ndarray:
        """The derivative of the log-likelihood by each state's frequency times the invariant share."""
        inverse = np.exp(np.minimum(-self.log_likelihoods(), 600))
        return (self.weights * inverse) @ self.patterns.shared_states

    def joint(self, nodes: np.ndarray) -> np.ndarray:
        """Patterns × categories × states: the posterior at the node that these three nodes send their messages to.

        The last category is that of the invariant sites.
        """
        messages = self.regions["messages"][nodes].transpose(0, 1, 4, 2, 3)
        messages = messages.reshape(3, -1, *messages.shape[3:])[:, : self.count].astype(float)
        process = self.process
        with np.errstate(divide="ignore"):
            logs = np.log(messages[..., : self.states]).sum(axis=0) + LN2 * messages[..., -1:].sum(axis=0)
            logs += np.log(np.outer(process.weights, process.frequencies))
            invariant = np.log(self.patterns.shared_states * process.frequencies * process.invariant)
        logs = np.concatenate([logs, invariant[:, None]], axis=1)
        joint = np.exp(logs - logs.max(axis=(1, 2), keepdims=True))
        return joint / joint.sum(axis=(1, 2), keepdims=True)
