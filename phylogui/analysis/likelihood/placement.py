"""Between the trees that users give and see, and the binary topologies that the engine works on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phylogui.data.patterns import distinct_rows
from phylogui.data.tree import Tree
from phylogui.data.tree_edits import pruned, unrooted
from phylogui.methods.topology import Topology, from_tree, to_tree
from phylogui.models.sites import Sites


class Placement:
    """A given tree, without its root. Its polytomies are resolved by branches of length 0, which must be `held` so."""

    def __init__(self, tree: Tree, names: Sequence[str]) -> None:
        self.tree = tree = unrooted(tree)
        self.back, numbers = from_tree(replace(tree, length=np.arange(tree.node_count, dtype=float)), names)
        self.node_of_port = numbers.astype(int)
        self.held = self.node_of_port == 0

    def topology(self, shortest: float, unknown: float = 0.05) -> Topology:
        """With the tree's lengths. At length 0 any difference would be impossible, so those become `shortest`."""
        lengths = np.nan_to_num(self.tree.length, nan=unknown)
        return Topology(self.back, np.where(self.held, 0, np.where(lengths > 0, lengths, shortest)[self.node_of_port]))

    def with_lengths(self, topology: Topology) -> Tree:
        lengths = np.full(self.tree.node_count, np.nan)
        lengths[self.node_of_port[~self.held]] = topology.length[~self.held]
        return replace(self.tree, length=lengths)

    def without_floor(self, topology: Topology, shortest: float) -> Topology:
        """With 0 for inner branches that ended at the shortest length allowed.

        That length costs every constant column the same trifle, which a test would find highly significant.
        """
        is_empty = ~self.tree.is_tip[self.node_of_port] & (topology.length <= 1.01 * shortest)
        return Topology(topology.back, np.where(is_empty, 0, topology.length))

    def engine_nodes(self) -> np.ndarray:
        """The topology's node for each of the tree's. There, a node's number is below its parent's."""
        nodes, ports = np.full(self.tree.node_count, len(self.back) // 3 - 1), np.flatnonzero(~self.held)
        nodes[self.node_of_port[ports]] = np.minimum(ports, self.back[ports]) // 3
        return nodes


class Twins:
    """Identical sequences are set aside, since no tree is more likely than one with them side by side."""

    def __init__(self, names: Sequence[str], partitions: Sequence[Sites], set_aside: bool) -> None:
        self.all_names = names
        self.rows, self.kind_of_row = distinct_rows(np.concatenate([sites.codes for sites in partitions], axis=1))
        if not set_aside or len(self.rows) < 3:
            self.rows = self.kind_of_row = np.arange(len(names))
        self.names = [names[row] for row in self.rows.tolist()]
        self.count = len(names) - len(self.rows)

    def reduced(self, tree: Tree) -> Tree:
        return pruned(tree, self.names) if self.count else tree

    def restored(self, topology: Topology, shortest: float) -> Topology:
        """With each twin beside the sequence that stood for it."""
        if not self.count:
            return topology
        tree = to_tree(topology.back, self.names, topology.length)
        parent, length, labels = tree.parent.tolist(), tree.length.tolist(), list(tree.labels)
        tip_of = tree.tips_by_name()
        for name, kind in zip(self.all_names, self.kind_of_row.tolist(), strict=True):
            if name not in tip_of:
                twin = tip_of[self.names[kind]]
                parent += [parent[twin], len(labels)]
                length += [length[twin], shortest]
                parent[twin], length[twin] = len(labels), shortest
                labels += ["", name]
        whole = Tree(np.array(parent), np.array(length), tuple(labels))
        return from_tree(whole.arranged(whole.parent), self.all_names)
