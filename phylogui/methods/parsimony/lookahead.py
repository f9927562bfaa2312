"""A lower bound on the steps that the missing taxa will add to a partial tree, beyond those for unseen states.

Wherever a taxon ends up, the columns in which it does not fit there gain a step. Two taxa may share that step, so each
taxon is given columns of its own, just enough to account for what its best branch costs, and the counts add up.
"""

import numpy as np
from numba.extending import overload

from phylogui.methods.parsimony.fitch import row
from phylogui.methods.parsimony.planes import Fitch
from phylogui.methods.parsimony.scoring import PASTED, Scorer, join
from phylogui.runtime.integers import wide
from phylogui.runtime.jit import inlined
from phylogui.runtime.simd import WORDS, Pointer, at, bit_count, filled, load, store, without

_FREE, _CLAIMED, _ELIGIBLE, _FIRST_BRANCH = range(4)
_EVERY_EIGHTH_BIT = 0x0101010101010101


def masks_for(scorer: Scorer, taxa: int) -> np.ndarray:
    """Room for sets of columns: the free ones, those that a taxon claims or may claim, and one set for each branch."""
    return np.empty((_FIRST_BRANCH + 2 * taxa, len(scorer.weights), WORDS), np.uint64)


def must_exceed(
    scorer: Scorer, back: np.ndarray, branches: int, tips: np.ndarray, masks: np.ndarray, room: int
) -> bool:
    """Whether these tips are sure to add more than `room`. The scorer's stack lists a port for each branch."""
    raise NotImplementedError("Only kernels call this.")


@overload(must_exceed, jit_options=PASTED, strict=False)
def _must_exceed_by_type(scorer, back, branches, tips, masks, room):  # type: ignore[no-untyped-def]
    return _fitch_must_exceed if scorer.instance_class is Fitch else _without_a_bound


def _without_a_bound(
    scorer: Scorer, back: np.ndarray, branches: int, tips: np.ndarray, masks: np.ndarray, room: int
) -> bool:
    return False


def _fitch_must_exceed(
    fitch: Fitch, back: np.ndarray, branches: int, tips: np.ndarray, masks: np.ndarray, room: int
) -> bool:
    for branch in range(branches):
        port = wide(fitch.stack[branch])
        join(fitch, len(back) + branch, port, wide(back[port]))
    for group in range(len(fitch.weights)):
        store(_mask(masks, _FREE), group * WORDS, -1)
    for tip in tips:
        _find_misfits(fitch, len(back), branches, tip, masks)
        least, best = room + 1, 0
        for branch in range(_FIRST_BRANCH, _FIRST_BRANCH + branches):
            steps = _shared(fitch, _mask(masks, branch), _mask(masks, _ELIGIBLE))
            if steps < least:
                least, best = steps, branch
        if least > room:
            return True
        _claim(fitch, masks, branches, best, least, room)
        room -= least
    return False


@inlined
def _mask(masks: np.ndarray, index: int) -> Pointer:
    return at(masks, index * masks.shape[1] * WORDS)


@inlined
def _shared(fitch: Fitch, one: Pointer, other: Pointer) -> int:
    steps = 0
    for group in range(len(fitch.weights)):
        steps += fitch.weights[group] * bit_count(load(one, group * WORDS) & load(other, group * WORDS))
    return steps


@inlined
def _find_misfits(fitch: Fitch, first_row: int, branches: int, tip: int, masks: np.ndarray) -> None:
    """Eligible are the free columns in which the tip has one definite state, which fits some branch."""
    states = fitch.sets.shape[2]
    for group in range(len(fitch.weights)):
        start, own = group * states * WORDS, row(fitch, tip)
        once = twice = fits_somewhere = filled(own, 0)
        for state in range(states):
            twice |= once & load(own, start + state * WORDS)
            once |= load(own, start + state * WORDS)
        for branch in range(branches):
            fits, there = filled(own, 0), row(fitch, first_row + branch)
            for state in range(states):
                fits |= load(own, start + state * WORDS) & load(there, start + state * WORDS)
            store(_mask(masks, _FIRST_BRANCH + branch), group * WORDS, without(once, fits))
            fits_somewhere |= fits
        free = load(_mask(masks, _FREE), group * WORDS)
        store(_mask(masks, _ELIGIBLE), group * WORDS, without(free & fits_somewhere, twice))


@inlined
def _claim(fitch: Fitch, masks: np.ndarray, branches: int, best: int, least: int, room: int) -> None:
    """Take columns from the free ones until every branch that is still possible misfits in `least` of them."""
    free, claimed, eligible = _mask(masks, _FREE), _mask(masks, _CLAIMED), _mask(masks, _ELIGIBLE)
    words = len(fitch.weights) * WORDS
    for word in range(0, words, WORDS):
        store(claimed, word, load(_mask(masks, best), word) & load(eligible, word))
    for branch in range(_FIRST_BRANCH, _FIRST_BRANCH + branches):
        misfits, stripe = _mask(masks, branch), _EVERY_EIGHTH_BIT
        while _shared(fitch, misfits, claimed) < least and _shared(fitch, misfits, eligible) <= room:
            for word in range(0, words, WORDS):
                store(claimed, word, load(claimed, word) | load(misfits, word) & load(eligible, word) & stripe)
            stripe <<= 1
    for word in range(0, words, WORDS):
        store(free, word, without(load(free, word), load(claimed, word)))
