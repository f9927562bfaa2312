"""State sets as bit planes: one bit for each column and state, so that a Fitch step treats 256 columns at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phylogui.runtime.simd import WORDS

GROUP = 64 * WORDS
LONGEST_WALK = 256


class Fitch(NamedTuple):
    """The sets of every port (rows × groups × states × words), then spare rows for walks along the tree.

    Each column of a group counts `weights[group]` times. `steps` is the length of each valid port's subtree.
    """

    sets: np.ndarray
    weights: np.ndarray
    steps: np.ndarray
    valid: np.ndarray
    stack: np.ndarray


def fitch_for(tables: Sequence[tuple[np.ndarray, int]]) -> Fitch:
    """From tables of state masks (taxa × columns), each with the weight of its columns."""
    states = max(4, *(int(masks.max(initial=0)).bit_length() for masks, _ in tables))
    packed = [_packed(masks, states) for masks, _ in tables]
    tips = np.concatenate(packed, axis=1)
    weights = np.repeat([weight for _, weight in tables], [planes.shape[1] for planes in packed]).astype(np.int64)
    ports = 3 * (2 * len(tips) - 2)
    sets = np.empty((ports + LONGEST_WALK + 2, *tips.shape[1:]), np.uint64)
    sets[: 3 * len(tips) : 3] = tips
    fitch = Fitch(sets, weights, np.zeros(ports, np.int64), np.zeros(ports, bool), np.empty(ports + 8, np.int32))
    forget(fitch)
    return fitch


def forget(fitch: Fitch) -> None:
    """Call this before using the sets with another tree."""
    tip_ports = len(fitch.valid) // 2 + 3
    fitch.valid[:tip_ports], fitch.valid[tip_ports:] = True, False


def _packed(masks: np.ndarray, states: int) -> np.ndarray:
    padded = np.pad(masks, ((0, 0), (0, -masks.shape[1] % GROUP)), constant_values=1)
    planes = np.zeros((len(masks), padded.shape[1] // GROUP, states, WORDS), np.uint64)
    for state in range(min(states, 8 * masks.itemsize)):
        bits = np.packbits(padded & padded.dtype.type(1 << state) != 0, axis=1, bitorder="little")
        planes[:, :, state] = np.ascontiguousarray(bits).view(np.uint64).reshape(len(masks), -1, WORDS)
    return planes


def can_differ(masks: np.ndarray) -> np.ndarray:
    """Which columns may need more steps on one tree than on another: those where no state fits all cells but one."""
    telling = np.ones(masks.shape[1], bool)
    for state in range(int(masks.max(initial=0)).bit_length()):
        telling &= np.count_nonzero(masks & masks.dtype.type(1 << state), axis=0) < len(masks) - 1
    return telling
