"""The depth-first walk over all ways to add the taxa one by one, behind both exact searches."""

from typing import NamedTuple

import numpy as np

from phylogui.methods.parsimony.fitch import UNLIMITED
from phylogui.methods.parsimony.lookahead import must_exceed
from phylogui.methods.parsimony.scoring import (
    Scorer,
    add_tip,
    branch_ports,
    fill_rows,
    first_inner_port,
    insertion_cost,
)
from phylogui.methods.topology import prune
from phylogui.runtime.integers import wide
from phylogui.runtime.jit import inlined, kernel
from phylogui.runtime.simd import WORDS, bit_count, load, store


class Descent(NamedTuple):
    """Where the walk is. The first five arrays are indexed by the number of taxa in the tree.

    `tips` are in the order of addition. The next one has `breadth` `choices`, each a target and the length with it, and
    `place` is the one to try, or −1 before they are known. `lacks` has a bit for each state that a taxon lacks, and
    each state that the whole tree lacks will yet cost `novelty` steps. `unseen` is room for those bits, and
    `masks` for `must_exceed`.
    """

    tips: np.ndarray
    length: np.ndarray
    choices: np.ndarray
    breadth: np.ndarray
    place: np.ndarray
    lacks: np.ndarray
    novelty: int
    unseen: np.ndarray
    masks: np.ndarray


@inlined
def _find_unseen(descent: Descent, size: int) -> None:
    width = len(descent.unseen)
    for word in range(0, width, WORDS):
        unseen = load(descent.lacks, descent.tips[0] // 3 * width + word)
        for place in range(1, size):
            unseen &= load(descent.lacks, descent.tips[place] // 3 * width + word)
        store(descent.unseen, word, unseen)


@inlined
def _steps_after(descent: Descent, tip: int) -> int:
    """The least that the other taxa add, once this one is in the tree."""
    width, states = len(descent.unseen), 0
    for word in range(0, width, WORDS):
        states += bit_count(load(descent.unseen, word) & load(descent.lacks, tip // 3 * width + word))
    return states * descent.novelty


@kernel(allocates=False)
def expand(scorer: Scorer, back: np.ndarray, descent: Descent, size: int, longest: int) -> None:
    """Put next the taxon that leaves the least leeway below `longest`, summed over its places, and list those.

    If some taxon has no place, no tree grown from this one is short enough.
    """
    tips, choices, trial, ports = descent.tips, descent.choices, len(descent.tips), scorer.stack
    fill_rows(scorer, back)
    _find_unseen(descent, size)
    branches = branch_ports(back, size, ports)
    descent.breadth[size] = descent.place[size] = 0
    spare = longest - descent.length[size] - _steps_after(descent, tips[0])
    if longest < UNLIMITED and must_exceed(scorer, back, branches, tips[size:], descent.masks, spare):
        return
    best, tightest = size, UNLIMITED
    for candidate in range(size, size + 1 if longest == UNLIMITED else len(tips)):
        room = longest - descent.length[size] - _steps_after(descent, tips[candidate])
        count = leeway = 0
        for branch in range(branches):
            port = wide(ports[branch])
            cost = insertion_cost(scorer, port, wide(back[port]), tips[candidate], room)
            choices[trial, count, 0], choices[trial, count, 1] = port, descent.length[size] + cost
            count += cost <= room
            leeway += min(max(room + 1 - cost, 0), 1 << 40)
            if leeway >= tightest:
                break
        if leeway < tightest:
            best, tightest, descent.breadth[size] = candidate, leeway, count
            for place in range(count):
                choices[size, place, 0], choices[size, place, 1] = choices[trial, place, 0], choices[trial, place, 1]
            if count == 0:
                break
    tips[size], tips[best] = tips[best], tips[size]


@kernel(allocates=False)
def descend(
    scorer: Scorer, back: np.ndarray, descent: Descent, size: int, longest: int, budget: int, found: np.ndarray,
    histogram: np.ndarray, width: int
) -> tuple[int, int, int]:  # fmt: skip
    """Go on from a tree of `size` taxa for `budget` partial trees, or until `found` is full of the shortest trees.

    Trees longer than `longest` are cut off, unless there is a `histogram` to count every length in, with bins of this
    `width`. Return the size to go on with (2 at the end), the length of the trees found, and their number.
    """
    tips, place, trees = descent.tips, descent.place, 0
    while size > 2 and budget > 0 and trees < len(found):
        if place[size] < 0:
            expand(scorer, back, descent, size, UNLIMITED if len(histogram) else longest)
            budget -= 1
            continue
        if place[size] == descent.breadth[size]:
            size -= 1
            if size > 2:
                prune(back, first_inner_port(back) + 3 * (size - 2))
            continue
        target, length = descent.choices[size, place[size], 0], descent.choices[size, place[size], 1]
        place[size] += 1
        if size < len(tips) - 1:
            add_tip(back, size, tips[size], target)
            size += 1
            descent.length[size], place[size] = length, -1
            continue
        if len(histogram):
            histogram[length if width == 1 else length // width] += 1
        if length <= longest:
            trees, longest = (trees if length == longest else 0), length
            for port in range(len(back)):
                found[trees, port] = back[port]
            add_tip(found[trees], size, tips[size], target)
            trees += 1
    return size, longest, trees
