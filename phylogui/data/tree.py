"""The one tree type: arrays in preorder, so that nothing recurses and every clade is a range of nodes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np


@dataclass(frozen=True, eq=False)
class Tree:
    """Node 0 is the root, with parent −1, and node i's clade is the nodes from i up to `end[i]`.

    `labels` name the nodes, and are "" where there is no name. The rest describes the branch above each node, that is
    its split: `length` and each kind of `support` are NaN where absent, and each of `notes` is an object array with
    None there. A tree that is not `rooted` is merely drawn from node 0.
    """

    parent: np.ndarray
    length: np.ndarray
    labels: tuple[str, ...]
    support: Mapping[str, np.ndarray] = field(default_factory=dict)
    notes: Mapping[str, np.ndarray] = field(default_factory=dict)
    rooted: bool = False
    name: str = ""

    def __post_init__(self) -> None:
        self.parent.flags.writeable = self.length.flags.writeable = False

    @classmethod
    def from_parents(
        cls, parent: np.ndarray, length: np.ndarray, tip_names: Sequence[str], rooted: bool = False
    ) -> "Tree":
        """From a method's arrays, in which the tips come first and the rest are in any order."""
        labels = (*tip_names, *[""] * (len(parent) - len(tip_names)))
        return cls(np.array(parent), np.array(length, float), labels, rooted=rooted).arranged(parent)

    def arranged(self, parent: np.ndarray, rank: np.ndarray | None = None) -> "Tree":
        """These nodes hung from new parents, in preorder, siblings by `rank`. The root has −1; nodes with −2 go."""
        order = preorder(parent, rank)
        place = np.full(len(parent) + 1, -1, np.int32)
        place[order] = np.arange(len(order))
        return self.take(order, place[parent[order]])

    def take(self, nodes: np.ndarray, parent: np.ndarray) -> "Tree":
        """The values of these nodes, on a new parent array."""
        return replace(
            self,
            parent=parent,
            length=self.length[nodes],
            labels=tuple(self.labels[node] for node in nodes.tolist()),
            support={kind: values[nodes] for kind, values in self.support.items()},
            notes={key: values[nodes] for key, values in self.notes.items()},
        )

    def with_support(self, kind: str, values: np.ndarray) -> "Tree":
        return replace(self, support={**self.support, kind: values})

    @property
    def node_count(self) -> int:
        return len(self.parent)

    @cached_property
    def child_count(self) -> np.ndarray:
        return np.bincount(self.parent[1:], minlength=self.node_count)

    @cached_property
    def is_tip(self) -> np.ndarray:
        return self.child_count == 0

    @cached_property
    def tips(self) -> np.ndarray:
        return np.flatnonzero(self.is_tip)

    @cached_property
    def tip_names(self) -> tuple[str, ...]:
        return tuple(self.labels[tip] for tip in self.tips.tolist())

    @property
    def names(self) -> tuple[str, ...]:
        """The taxa, as other data gives them."""
        return self.tip_names

    @property
    def taxon_count(self) -> int:
        return len(self.tips)

    @cached_property
    def end(self) -> np.ndarray:
        """One past the last node of each clade."""
        last = np.arange(self.node_count)
        np.maximum.at(last, self.parent[1:], np.arange(1, self.node_count))
        while not np.array_equal(further := last[last], last):  # pointer doubling down the last children
            last = further
        return last + 1

    @cached_property
    def tip_range(self) -> tuple[np.ndarray, np.ndarray]:
        """For each clade, its first tip and one past its last, as places in `tips`."""
        tips_before = np.concatenate([[0], np.cumsum(self.is_tip)])
        return tips_before[:-1], tips_before[self.end]

    @cached_property
    def clade_size(self) -> np.ndarray:
        first, stop = self.tip_range
        return stop - first

    @property
    def has_lengths(self) -> bool:
        return not np.isnan(self.length[1:]).all()

    def children(self, node: int) -> np.ndarray:
        return node + np.flatnonzero(self.parent[node : self.end[node]] == node)

    def clade_names(self, node: int) -> tuple[str, ...]:
        first, stop = self.tip_range
        return self.tip_names[first[node] : stop[node]]

    def sum_over_clades(self, tip_values: np.ndarray) -> np.ndarray:
        """For each node, the sum of a value over its tips."""
        running = np.cumsum(tip_values, axis=0)
        running = np.concatenate([np.zeros_like(running[:1]), running])
        first, stop = self.tip_range
        return running[stop] - running[first]

    def sum_from_root(self, branch_values: np.ndarray) -> np.ndarray:
        """For each node, the sum of a value over the branches between it and the root."""
        total = np.array(branch_values)
        total[0] = 0
        above = np.maximum(self.parent, 0)
        while above.any():  # pointer doubling
            total += total[above]
            above = above[above]
        return total

    @cached_property
    def depth(self) -> np.ndarray:
        """Each node's distance from the root."""
        return self.sum_from_root(np.nan_to_num(self.length))

    def tips_by_name(self) -> dict[str, int]:
        return dict(zip(self.tip_names, self.tips.tolist(), strict=True))

    def common_ancestor(self, nodes: Sequence[int] | np.ndarray) -> int:
        return int(np.flatnonzero(self.end[: min(nodes) + 1] > max(nodes))[-1])


def preorder(parent: np.ndarray, rank: np.ndarray | None = None) -> np.ndarray:
    """The nodes below the one whose parent is −1, each before its children, siblings by `rank` or else by index."""
    by_parent = np.argsort(parent, kind="stable") if rank is None else np.lexsort((rank, parent))
    starts = np.searchsorted(parent[by_parent], np.arange(-1, len(parent) + 1)).tolist()
    children = by_parent.tolist()
    order, pending = [], [children[starts[0]]]
    while pending:
        node = pending.pop()
        order.append(node)
        pending += children[starts[node + 1] : starts[node + 2]][::-1]
    return np.array(order)
