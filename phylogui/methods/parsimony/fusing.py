"""Tree fusing: where two trees differ in several places, take the shorter arrangement in each.

The splits that both trees have cut them into matching patches, and a patch of one fits into the other.
"""

import numpy as np

from phylogui.methods.parsimony.scoring import Scorer, first_inner_port, length_at
from phylogui.methods.topology import children, connect, invalidate_beyond, is_tip, stale_subtrees
from phylogui.runtime.integers import wide
from phylogui.runtime.jit import kernel, step


def clade_keys(trees: np.ndarray, taxon_keys: np.ndarray) -> np.ndarray:
    """For each tree and inner port, the wrapping sum of the keys of its taxa."""
    keys, ports = np.empty(trees.shape, np.uint64), trees.shape[1]
    _sum_keys(trees, taxon_keys, keys, np.zeros(ports, bool), np.empty(ports, np.int32))
    return keys[:, 3 * len(taxon_keys) :]


@kernel(allocates=False)
def _sum_keys(trees: np.ndarray, taxon_keys: np.ndarray, keys: np.ndarray, no: np.ndarray, order: np.ndarray) -> None:
    everyone = np.uint64(0)
    for key in taxon_keys:
        everyone += key
    for tree in range(len(trees)):
        back = trees[tree]
        for place in range(stale_subtrees(back, no, wide(back[0]), order) - 1, -1, -1):
            port = wide(order[place])
            if is_tip(back, port):
                keys[tree, port] = taxon_keys[port // 3]
            else:
                left, right = children(back, port)
                keys[tree, port] = keys[tree, left] + keys[tree, right]
            keys[tree, back[port]] = everyone - keys[tree, port]


def fuse(scorer: Scorer, back: np.ndarray, donor: np.ndarray, taxon_keys: np.ndarray) -> int:
    """Give `back` each patch of the donor that shortens it, and return the steps saved."""
    own, other = clade_keys(np.stack([back, donor]), taxon_keys)
    order = own.argsort()
    match = order[np.searchsorted(own[order], other) % len(own)]
    twin = np.full(len(back), -1)
    twin[-len(own) :] = np.where(own[match] == other, match + len(back) - len(own), -1)
    shared = np.zeros(len(back), bool)
    shared[twin[twin >= 0]] = True
    return _take_patches(scorer, back, donor, twin, twin >= 0, shared, np.full((5, len(back)), -1))


@step
def _patch(back: np.ndarray, shared: np.ndarray, node: int, nodes: np.ndarray, entries: np.ndarray) -> int:
    """List the nodes that hang together with this one by branches that are not shared, and return their number."""
    nodes[0], entries[0], count, place = node, -1, 1, 0
    while place < count:
        for port in range(3 * nodes[place], 3 * nodes[place] + 3):
            if not shared[port] and port != entries[place]:
                nodes[count], entries[count] = back[port] // 3, back[port]
                count += 1
        place += 1
    return count


@step
def _rewire(scorer: Scorer, back: np.ndarray, nodes: np.ndarray, count: int, links: np.ndarray) -> None:
    """Link the ports of these nodes anew. Afterwards `links` holds the old links."""
    for place in range(3 * count):
        port = 3 * nodes[place // 3] + place % 3
        back[port], links[place] = links[place], back[port]
        scorer.valid[port] = False
    for place in range(3 * count):
        port = 3 * nodes[place // 3] + place % 3
        connect(back, port, wide(back[port]))
        invalidate_beyond(back, scorer.valid, port, scorer.stack)


@kernel(allocates=False)
def _take_patches(
    scorer: Scorer, back: np.ndarray, donor: np.ndarray, twin: np.ndarray, given: np.ndarray, shared: np.ndarray,
    room: np.ndarray
) -> int:  # fmt: skip
    """`twin` is the port of `back` with the same taxa as each port of the donor. `given` and `shared` say which ports
    of the donor and of `back` have a twin."""
    own, theirs, links, entries, stand_in = room[0], room[1], room[2], room[3], room[4]
    saved = 0
    for border in range(first_inner_port(back), len(back)):
        if not given[border] or stand_in[border // 3] >= 0:
            continue
        count = _patch(donor, given, border // 3, theirs, entries)
        if count == 1:
            continue
        _patch(back, shared, twin[border] // 3, own, entries)
        for place in range(count):
            stand_in[theirs[place]] = own[place]
        for place in range(3 * count):
            port = 3 * theirs[place // 3] + place % 3
            links[place] = back[twin[port]] if given[port] else 3 * stand_in[donor[port] // 3] + donor[port] % 3
        before = length_at(scorer, back, 3 * own[0])
        _rewire(scorer, back, own, count, links)
        gain = before - length_at(scorer, back, 3 * own[0])
        if gain > 0:
            saved += gain
        else:
            _rewire(scorer, back, own, count, links)
    return saved
