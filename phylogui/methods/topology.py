"""The mutable, unrooted, binary tree that searches work on.

Node v has the ports 3v, 3v + 1 and 3v + 2; the tips come first and use only their first port. `back[port]` is the port
at the other end of its branch, or −1. A port also stands for the subtree on its own side of that branch, so whatever is
cached for each port is cached for both directions of every branch.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phylogui.data.tree import Tree
from phylogui.data.tree_edits import unrooted
from phylogui.runtime.integers import wide
from phylogui.runtime.jit import inlined, kernel, step


class Topology(NamedTuple):
    """Both ports of a branch hold its length."""

    back: np.ndarray
    length: np.ndarray

    def copy(self) -> "Topology":
        return Topology(self.back.copy(), self.length.copy())


def unlinked(taxa: int) -> np.ndarray:
    return np.full(3 * (2 * taxa - 2), -1, np.int32)


def from_tree(tree: Tree, names: Sequence[str]) -> Topology:
    """Tip i is `names[i]`; the tree must have just these three or more tips. Polytomies get branches of length 0."""
    tree = unrooted(tree)
    back = unlinked(len(names))
    length = np.zeros(len(back))
    tip_of = {name: tip for tip, name in enumerate(names)}
    new_ports = iter(range(3 * len(names), len(back), 3))
    waiting: list[list[tuple[int, float]]] = [[] for _ in range(tree.node_count)]

    def gather(subtrees: list[tuple[int, float]]) -> int:
        port = next(new_ports)
        for own, (other, between) in zip((port + 1, port + 2, port), subtrees, strict=False):
            back[own], back[other] = other, own
            length[own] = length[other] = between
        return port

    for node in range(tree.node_count - 1, -1, -1):
        children = waiting[node]
        while len(children) > (2 if node else 3):
            children.append((gather([children.pop(), children.pop()]), 0.0))
        port = gather(children[::-1]) if children else 3 * tip_of[tree.labels[node]]
        if node:
            waiting[tree.parent[node]].append((port, tree.length[node]))
    return Topology(back, length)


def to_tree(back: np.ndarray, names: Sequence[str], length: np.ndarray | None = None) -> Tree:
    """The tree drawn from the node next to tip 0. Its node i + 1 is the subtree `tree_ports(back)[i]`."""
    ports = tree_ports(back)
    place = np.zeros(len(back) // 3, np.int32)
    place[ports // 3] = np.arange(1, len(ports) + 1)
    lengths = np.full(len(ports), np.nan) if length is None else length[ports]
    labels = ("", *(names[node] if node < len(names) else "" for node in (ports // 3).tolist()))
    return Tree(np.append(np.int32(-1), place[back[ports] // 3]), np.append(np.nan, lengths), labels)


def tree_ports(back: np.ndarray) -> np.ndarray:
    """One port for each branch, in preorder: tip 0, then the subtrees that do not hold it."""
    ports = np.empty(len(back), np.int32)
    count = stale_subtrees(back, np.zeros(len(back), bool), int(back[0]), ports)
    ports[0] = 0
    return ports[:count]


@inlined
def is_tip(back: np.ndarray, port: int) -> bool:
    return port < len(back) // 2 + 3


@inlined
def siblings(port: int) -> tuple[int, int]:
    """The other two ports of an inner node."""
    first = port - port % 3
    return first + (port == first), first + 2 - (port == first + 2)


@inlined
def children(back: np.ndarray, port: int) -> tuple[int, int]:
    """The two subtrees that make up the subtree of an inner port."""
    left, right = siblings(port)
    return wide(back[left]), wide(back[right])


@inlined
def connect(back: np.ndarray, one: int, other: int) -> None:
    back[one], back[other] = other, one


@inlined
def prune(back: np.ndarray, port: int) -> None:
    """Take out an inner node, together with the subtree `back[port]` that it carries."""
    left, right = children(back, port)
    connect(back, left, right)


@inlined
def regraft(back: np.ndarray, port: int, target: int) -> None:
    """Put a pruned node into the branch of `target`. Its first sibling port then faces `target`."""
    left, right = siblings(port)
    connect(back, right, back[target])
    connect(back, left, target)


@kernel(allocates=False)
def stale_subtrees(back: np.ndarray, valid: np.ndarray, port: int, found: np.ndarray) -> int:
    """List in preorder the subtrees to compute, last first, before that of `port` is valid. Return their number."""
    count, top = 0, len(found) - 1  # the far end of `found` serves as the stack
    found[top] = port
    while top < len(found):
        port = found[top]
        top += 1
        if valid[port]:
            continue
        found[count] = port
        count += 1
        if not is_tip(back, port):
            top -= 2
            found[top], found[top + 1] = children(back, port)
    return count


@step
def invalidate_beyond(back: np.ndarray, valid: np.ndarray, port: int, stack: np.ndarray) -> None:
    """Mark as stale every larger subtree that holds the subtree `port`. A stale one has no valid ones beyond it."""
    stack[0], top = port, 1
    while top:
        top -= 1
        entry = back[stack[top]]
        if is_tip(back, entry):
            continue
        for beyond in siblings(entry):
            if valid[beyond]:
                valid[beyond] = False
                stack[top] = beyond
                top += 1
