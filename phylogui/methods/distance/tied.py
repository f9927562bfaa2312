"""UPGMA that breaks no tie: all clusters that are linked by the least distance join at once, in one node."""

import numpy as np

from phylogui.runtime.progress import Progress


def tied_upgma(square: np.ndarray, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """Each node's parent and branch length, as from `agglomerate`. It uses up `square`."""
    taxa = live = len(square)
    slack = 1 + 16 * np.finfo(square.dtype).eps  # equal means may be rounded differently
    np.fill_diagonal(square, np.inf)
    nearest, size, node = square.min(axis=1), np.ones(taxa), np.arange(taxa)
    parent, height = np.full(2 * taxa, -1), [0.0] * taxa
    while live > 1:
        progress.check()
        progress.report(1 - live / taxa)
        least = nearest.min()
        for members in _linked_groups(square, np.flatnonzero(nearest <= least * slack), least * slack):
            parent[node[members]] = node[members[0]] = len(height)
            height.append(float(least) / 2)
            _merge(square, members, size, nearest)
            live -= len(members) - 1
    parent, heights = parent[: len(height)], np.array(height)
    return parent, np.where(parent < 0, np.nan, np.maximum(heights[parent] - heights, 0))


def _linked_groups(square: np.ndarray, slots: np.ndarray, limit: float) -> list[list[int]]:
    groups = []
    while len(slots):
        group, slots = [int(slots[0])], slots[1:]
        for member in group:
            linked = square[member, slots] <= limit
            group += slots[linked].tolist()
            slots = slots[~linked]
        groups.append(group)
    return groups


def _merge(square: np.ndarray, members: list[int], size: np.ndarray, nearest: np.ndarray) -> None:
    """Put the group into its first slot."""
    rows, slot = square[members], members[0]
    mean = np.average(rows, axis=0, weights=size[members]).astype(square.dtype)
    lost_nearest = (rows.min(axis=0) <= nearest) & (mean > nearest) & np.isfinite(mean)
    size[slot] = size[members].sum()
    square[:, members] = nearest[members] = np.inf
    square[slot] = square[:, slot] = mean
    np.minimum(nearest, mean, out=nearest)
    nearest[lost_nearest], nearest[slot] = square[lost_nearest].min(axis=1), mean.min()
