"""Reading a tree's branch lengths as time."""

from typing import NamedTuple

import numpy as np

from phylogui.data.tree import Tree

_TOLERANCE = 0.03  # of the root's age: the heights of a consensus tree are means, and need not add up exactly
_AGE_WORDS = "height", "age", "time"


class Ages(NamedTuple):
    """`root` is the root's age, and `present` the calendar year at age 0, if the tree has dates.

    `intervals` has each node's least and greatest age, or NaN, from the annotation `interval_name`.
    `is_stated` tells whether the tree's own annotations say that it is in time.
    """

    root: float
    present: float | None
    intervals: np.ndarray
    interval_name: str
    is_stated: bool


def ages_of(tree: Tree) -> Ages:
    """Ages that no longer fit the branch lengths, as after rerooting, are passed over."""
    deepest, none = float(tree.depth.max()), np.full((tree.node_count, 2), np.nan)
    has_heights = "height" in tree.notes
    root = _constant(tree, "height", 1) if has_heights else deepest
    if root is None or not tree.rooted or deepest <= 0:
        return Ages(deepest, None, none, "", False)
    root_date = _constant(tree, "date", -1) if "date" in tree.notes else None
    present = None if root_date is None else root_date + root
    is_level = bool(np.ptp(tree.depth[tree.tips]) <= _TOLERANCE * deepest)
    for name in sorted(tree.notes, key=lambda name: ("95" not in name, "height" not in name)):
        if (is_level and name[:1].isdigit()) or any(word in name.lower() for word in _AGE_WORDS):
            intervals = np.sort([value if _is_pair(value) else (np.nan, np.nan) for value in tree.notes[name]])
            if _hold(intervals, root - tree.depth, _TOLERANCE * deepest):
                return Ages(root, present, intervals, name, has_heights or is_level)
    return Ages(root, present, none, "", has_heights)


def _constant(tree: Tree, name: str, sign: int) -> float | None:
    """The root's value, if the tips agree on it: an age plus the depth, or a date less the depth."""
    values = np.array([value if isinstance(value, float | int) else np.nan for value in tree.notes[name]])
    at_root = values + sign * tree.depth
    known = np.isfinite(at_root)
    at_root = at_root[known & tree.is_tip if known[tree.tips].any() else known]
    agrees = len(at_root) and np.ptp(at_root) <= _TOLERANCE * tree.depth.max()
    return float(np.median(at_root)) if agrees else None


def _is_pair(value: object) -> bool:
    return isinstance(value, tuple | list) and len(value) == 2 and all(isinstance(end, float | int) for end in value)


def _hold(intervals: np.ndarray, ages: np.ndarray, slack: float) -> bool:
    known = np.isfinite(intervals).all(axis=1)
    inside = (intervals[:, 0] - slack <= ages) & (ages <= intervals[:, 1] + slack)
    return bool(known.any() and inside[known].mean() >= 0.8)
