"""What searches ask of Fitch and Sankoff alike, so that each search is written once."""

import numpy as np
from numba.extending import overload

from phylogui.methods.parsimony import fitch, sankoff
from phylogui.methods.parsimony.fitch import UNLIMITED, moved
from phylogui.methods.parsimony.planes import Fitch
from phylogui.methods.parsimony.sankoff import Sankoff
from phylogui.methods.topology import children, connect, regraft, stale_subtrees
from phylogui.runtime.jit import inlined, kernel, step

Scorer = Fitch | Sankoff

_PASTED = {"forceinline": True, "_nrt": False, "no_cpython_wrapper": True, "error_model": "numpy"}


def join(scorer: Scorer, out: int, left: int, right: int) -> int:
    """Fill a row from two others, and return the steps that joining them takes."""
    raise NotImplementedError("Only kernels call this.")


def insertion_cost(scorer: Scorer, left: int, right: int, subtree: int, limit: int) -> int:
    """The steps added by putting a subtree between two others. Past `limit`, only that it is more."""
    raise NotImplementedError("Only kernels call this.")


@overload(join, jit_options=_PASTED, strict=False)
def _join_by_type(scorer, out, left, right):  # type: ignore[no-untyped-def]
    return fitch.join.py_func if scorer.instance_class is Fitch else sankoff.join  # type: ignore[attr-defined]


@overload(insertion_cost, jit_options=_PASTED, strict=False)
def _insertion_cost_by_type(scorer, left, right, subtree, limit):  # type: ignore[no-untyped-def]
    if scorer.instance_class is Fitch:
        return fitch.insertion_cost.py_func  # type: ignore[attr-defined]
    return sankoff.insertion_cost


@step
def _recompute(scorer: Scorer, back: np.ndarray, port: int) -> None:
    for place in range(stale_subtrees(back, scorer.valid, port, scorer.stack) - 1, -1, -1):
        stale = np.int64(scorer.stack[place])
        left, right = children(back, stale)
        scorer.steps[stale] = scorer.steps[left] + scorer.steps[right] + join(scorer, stale, left, right)
        scorer.valid[stale] = True


@inlined
def refresh(scorer: Scorer, back: np.ndarray, port: int) -> None:
    if not scorer.valid[port]:
        _recompute(scorer, back, port)


@kernel(allocates=False)
def length_at(scorer: Scorer, back: np.ndarray, port: int) -> int:
    """The length of the tree. Any branch gives it, and one near the last change gives it soonest."""
    other = np.int64(back[port])
    refresh(scorer, back, port)
    refresh(scorer, back, other)
    return scorer.steps[port] + scorer.steps[other] + join(scorer, len(back), port, other)


@inlined
def first_inner_port(back: np.ndarray) -> int:
    return len(back) // 2 + 3


@kernel(allocates=False)
def addition_costs(scorer: Scorer, back: np.ndarray, tip: int, limit: int, costs: np.ndarray) -> None:
    """What a tip would add on the branch of each inner port of a growing tree, which has `len(costs)` of them.

    A branch between two inner ports counts once: its other port gets `UNLIMITED`.
    """
    for place in range(len(costs)):
        port = first_inner_port(back) + place
        other = np.int64(back[port])
        costs[place] = UNLIMITED
        if other < port:
            refresh(scorer, back, port)
            refresh(scorer, back, other)
            costs[place] = insertion_cost(scorer, port, other, tip, limit)


@kernel(allocates=False)
def add_tip(scorer: Scorer, back: np.ndarray, tip: int, inner_ports: int, place: int) -> None:
    """Put a tip at one of the places of `addition_costs`."""
    port = first_inner_port(back) + inner_ports
    connect(back, port, tip)
    regraft(back, port, first_inner_port(back) + place)
    moved(scorer, back, port, port)
