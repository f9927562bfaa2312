"""Where two trees differ. Between the splits that they share lie regions that can be exchanged one at a time."""

from typing import NamedTuple

import numpy as np

from phylogui.methods.topology import Topology, children, is_tip, tree_ports
from phylogui.runtime.chance import scrambled
from phylogui.runtime.integers import wide
from phylogui.runtime.jit import kernel

_TO_SIBLINGS = np.array([[1, 2], [-1, 1], [-2, -1]])


class Graft(NamedTuple):
    """Joining each of `parents` to its entry of `subtrees` gives a region the donor's shape and `lengths`."""

    parents: np.ndarray
    subtrees: np.ndarray
    lengths: np.ndarray


@kernel(allocates=False)
def _sum_keys(back: np.ndarray, ports: np.ndarray, keys: np.ndarray) -> None:
    for port in ports[::-1]:
        if is_tip(back, port):
            keys[port] = scrambled(np.uint64(port + 1))
        else:
            left, right = children(back, wide(port))
            keys[port] = keys[left] ^ keys[right]


def keyed_subtrees(back: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The subtrees that do not hold tip 0, in preorder, and a key for the set of tips in each."""
    ports, keys = np.append(back[0], tree_ports(back)[1:]), np.zeros(len(back), np.uint64)
    _sum_keys(back, ports, keys)
    return ports, keys[ports]


def split_keys(back: np.ndarray) -> np.ndarray:
    """For each port, the key of the side of its branch that lacks tip 0."""
    (ports, subtree_keys), keys = keyed_subtrees(back), np.zeros(len(back), np.uint64)
    keys[ports] = keys[back[ports]] = subtree_keys
    return keys


def swapped_key(back: np.ndarray, keys: np.ndarray, port: int, which: int) -> np.uint64:
    """From the `split_keys`, the key that an inner branch would have after an interchange."""
    near, far = _other_ports(np.array([port, back[port]])).reshape(2, 2)
    return keys[near[1]] ^ keys[far[which]]


def matched_subtrees(back: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The subtrees of a tree, and for each the port of the same one in another tree, or −1."""
    (ports, keys), (other_ports, other_keys) = keyed_subtrees(back), keyed_subtrees(other)
    order = other_keys.argsort()
    places = order[np.searchsorted(other_keys[order], keys).clip(max=len(order) - 1)]
    return ports, np.where(other_keys[places] == keys, other_ports[places], -1)


def _regions(back: np.ndarray, ports: np.ndarray, twins: np.ndarray) -> dict[int, list[int]]:
    """For each shared subtree, the unshared ones directly inside it, in preorder."""
    port_at = np.zeros(len(back) // 3, int)
    port_at[ports // 3] = ports
    own = ports[twins < 0]
    top_of: dict[int, int] = {}
    regions: dict[int, list[int]] = {}
    for port, parent in zip(own.tolist(), port_at[back[own] // 3].tolist(), strict=True):
        top_of[port] = top = top_of.get(parent, parent)
        regions.setdefault(top, []).append(port)
    return regions


def grafts(back: np.ndarray, donor: Topology) -> list[Graft]:
    """One for each region in which the donor differs. Making one leaves the others valid."""
    ports, twins = matched_subtrees(donor.back, back)
    twin = np.full(len(back), -1)
    twin[ports] = twins
    ours, found = _regions(back, *matched_subtrees(back, donor.back)), []
    for top, members in _regions(donor.back, ports, twins).items():
        twin[members] = ours[twin[top]]
        nodes = np.array([top, *members])
        inside = donor.back[_other_ports(nodes)]
        found.append(Graft(_other_ports(twin[nodes]), twin[inside], donor.length[inside]))
    return found


def _other_ports(ports: np.ndarray) -> np.ndarray:
    """The `siblings` of each port, in one row."""
    return (ports[:, None] + _TO_SIBLINGS[ports % 3]).ravel()
