"""The depth-first walk over all ways to add the taxa in a fixed order, behind both exact searches."""

from typing import NamedTuple

import numpy as np

from phylogui.methods.parsimony.fitch import UNLIMITED, relinked
from phylogui.methods.parsimony.scoring import Scorer, add_tip, addition_costs, first_inner_port
from phylogui.methods.topology import children, connect, prune, regraft
from phylogui.runtime.jit import kernel


class Descent(NamedTuple):
    """Where the walk is. Each array is indexed by the number of taxa in the tree.

    `tips` are added in order, and those yet to come add at least `ahead`. `costs` are those of `addition_costs`, and
    `place` is the next of them to try, or −1 before they are known.
    """

    tips: np.ndarray
    ahead: np.ndarray
    length: np.ndarray
    costs: np.ndarray
    place: np.ndarray


@kernel(allocates=False)
def descend(
    scorer: Scorer, back: np.ndarray, descent: Descent, size: int, longest: int, budget: int, found: np.ndarray,
    histogram: np.ndarray, width: int
) -> tuple[int, int, int]:  # fmt: skip
    """Go on from a tree of `size` taxa for `budget` partial trees, or until `found` is full of the shortest trees.

    Trees longer than `longest` are cut off, unless there is a `histogram` to count every length in, with bins of this
    `width`. Return the size to go on with (2 at the end), the length of the trees found, and their number.
    """
    tips, ahead, length, costs, place = descent
    trees = 0
    while size > 2 and budget > 0:
        ports, whole = 3 * (size - 2), size == len(tips) - 1
        room = UNLIMITED - 1 if len(histogram) else longest - length[size] - ahead[size + 1]
        if place[size] < 0:
            addition_costs(scorer, back, tips[size], room, costs[size, :ports])
            place[size] = 0
            budget -= 1
        chosen = place[size]
        while chosen < ports:
            if costs[size, chosen] <= room:
                reached = length[size] + costs[size, chosen]
                if not whole:
                    break
                if reached <= longest:
                    if trees == len(found):
                        place[size] = chosen
                        return size, longest, trees
                    trees, longest = (trees if reached == longest else 0), reached
                    _write_whole(back, tips[size], chosen, found[trees])
                    trees += 1
                if len(histogram):
                    histogram[reached if width == 1 else reached // width] += 1
            chosen += 1
        place[size] = chosen + 1
        if chosen < ports:
            add_tip(scorer, back, tips[size], ports, chosen)
            length[size + 1], place[size + 1] = length[size] + costs[size, chosen], -1
            size += 1
        else:
            size -= 1
            if size > 2:
                last = first_inner_port(back) + ports - 3
                neighbour = children(back, last)[0]
                prune(back, last)
                relinked(scorer, back, neighbour)
    return size, longest, trees


@kernel(allocates=False)
def _write_whole(back: np.ndarray, tip: int, place: int, tree: np.ndarray) -> None:
    for port in range(len(back)):
        tree[port] = back[port]
    connect(tree, len(back) - 3, tip)
    regraft(tree, len(back) - 3, first_inner_port(back) + place)
