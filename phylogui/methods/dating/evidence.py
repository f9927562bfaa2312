"""What is known of ages, and the bounds that it sets on the nodes of one rooted tree."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from phylogui.data.tree import Tree
from phylogui.methods.dating.calibrations import Calibration
from phylogui.runtime.errors import Refusal
from phylogui.runtime.jit import kernel

UNKNOWN = (-np.inf, np.inf)


class Bounds(NamedTuple):
    """The least and the most age of each node; they are equal where it is fixed."""

    least: np.ndarray
    most: np.ndarray


@dataclass(frozen=True, eq=False)
class Evidence:
    """`tip_ages` hold the least and the most age of each dated tip. If there are none, all tips are of age 0."""

    calibrations: tuple[Calibration, ...] = ()
    tip_ages: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    def tip_bounds(self, tree: Tree) -> Bounds:
        least, most = np.full(tree.node_count, -np.inf), np.full(tree.node_count, np.inf)
        missing = UNKNOWN if self.tip_ages else (0.0, 0.0)
        least[tree.tips], most[tree.tips] = np.array([self.tip_ages.get(name, missing) for name in tree.tip_names]).T
        return Bounds(least, most)

    def middle_ages(self, tree: Tree) -> np.ndarray:
        """For each node; NaN but for the dated tips."""
        least, most = self.tip_bounds(tree)
        return (np.where(np.isfinite(least), least, np.nan) + most) / 2

    def nodes_in(self, tree: Tree) -> list[int]:
        """The node that each calibration dates."""
        tip_of = dict(zip(tree.tip_names, tree.tips.tolist(), strict=True)) if self.calibrations else {}
        return [tree.common_ancestor([tip_of[name] for name in each.taxa or tip_of]) for each in self.calibrations]

    def bounds(self, tree: Tree) -> Bounds:
        """Ages that this tree cannot have are refused."""
        (least, most), nodes = self.tip_bounds(tree), self.nodes_in(tree)
        for node, each in zip(nodes, self.calibrations, strict=True):
            least[node], most[node] = max(least[node], each.least or -np.inf), min(most[node], each.most)
        implied = _implied(tree.parent, Bounds(least, most))
        for node, each in zip(nodes, self.calibrations, strict=True):
            if implied.least[node] > each.most:
                inner = node + int(least[node : tree.end[node]].argmax())
                others = (
                    o for n, o in zip(nodes, self.calibrations, strict=True) if (n, o.least) == (inner, least[inner])
                )
                subject = f"'{tree.labels[inner]}'" if tree.is_tip[inner] else next(others).subject
                relation = "is the same node" if inner == node else "descends from it"
                raise Refusal(
                    f"By its calibration, {each.subject} is at most {each.most:g} old. But in this tree {subject} "
                    f"{relation}, and is at least {least[inner]:g} old. Correct an age, or root the tree elsewhere."
                )
        squeezed = implied.least == implied.most
        return Bounds(np.where(squeezed, implied.least, least), np.where(squeezed, implied.most, most))


@kernel()
def _implied(parent: np.ndarray, given: Bounds) -> Bounds:
    """No node is younger than its descendants, or older than its ancestors."""
    least, most = given.least.copy(), given.most.copy()
    for node in range(len(parent) - 1, 0, -1):
        least[parent[node]] = max(least[parent[node]], least[node])
    for node in range(1, len(parent)):
        most[node] = min(most[node], most[parent[node]])
    return Bounds(least, most)
