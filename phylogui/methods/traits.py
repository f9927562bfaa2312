"""Tracing a discrete trait back along a tree."""

import numpy as np

from phylogui.data.tree import Tree

MOST_STATES = 100


def certain_states(tree: Tree, tip_states: np.ndarray) -> tuple[np.ndarray, int]:
    """The state that each node has in every most parsimonious history, else −1, and the changes that those need.

    All changes cost the same, and a tip of state −1 is unknown, and stays so. Nodes at one depth are done together.
    """
    states, known = np.unique(tip_states[tip_states >= 0]), tip_states >= 0
    if not len(states):
        return np.full(tree.node_count, -1), 0
    costs = np.zeros((tree.node_count, len(states)), np.int32)
    costs[tree.tips[known]] = 2 * (tip_states[known, None] != states)  # dearer than a change on the tip's own branch
    depth = tree.sum_from_root(np.ones(tree.node_count, int))
    levels = np.split(np.argsort(depth), np.cumsum(np.bincount(depth))[:-1])[1:]
    for nodes in reversed(levels):
        np.add.at(costs, tree.parent[nodes], _across_a_branch(costs[nodes]))
    for nodes in levels:  # now with the rest of the tree too
        costs[nodes] += _across_a_branch(costs[tree.parent[nodes]] - _across_a_branch(costs[nodes]))
    is_certain = (costs == costs.min(axis=1, keepdims=True)).sum(axis=1) == 1
    found = np.where(is_certain & (tree.sum_over_clades(known.astype(int)) > 0), states[costs.argmin(axis=1)], -1)
    found[tree.tips] = tip_states
    return found, int(costs[0].min())


def _across_a_branch(costs: np.ndarray) -> np.ndarray:
    return np.minimum(costs, costs.min(axis=1, keepdims=True) + 1)
