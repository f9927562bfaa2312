"""Places in the plane for the nodes of a spanning tree."""

import numpy as np

from phylogui.runtime.progress import Progress

_MOST_RELAXED = 2000  # nodes; relaxing takes quadratic time
_ROUNDS = 120


def lay_out(ends: np.ndarray, lengths: np.ndarray, progress: Progress) -> np.ndarray:
    """Each link runs from a node that is reached already to a new one, starting from node 0.

    Longer links are drawn longer, but not in proportion, so that an outlier does not squeeze the rest into a dot.
    """
    usual = np.median(lengths[lengths > 0]) if lengths.any() else 1.0
    drawn = 0.4 + np.sqrt(np.minimum(lengths / usual, 25))
    places = _fanned(ends, drawn)
    if 2 < len(places) <= _MOST_RELAXED:
        places = _relaxed(places, _path_lengths(ends, drawn), progress)
    places -= places.mean(axis=0)
    return places @ np.linalg.eigh(places.T @ places)[1][:, ::-1]  # the long side across


def _fanned(ends: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """From the central node outwards, each subtree gets a wedge in proportion to its size, so no links cross."""
    count = len(ends) + 1
    size = np.ones(count)
    for parent, child in ends[::-1].tolist():
        size[parent] += size[child]
    neighbours: list[list[tuple[int, float, float]]] = [[] for _ in range(count)]
    for (parent, child), length in zip(ends.tolist(), lengths.tolist(), strict=True):
        neighbours[parent].append((child, length, size[child]))
        neighbours[child].append((parent, length, count - size[child]))
    places = np.zeros((count, 2))
    pending = [(int(np.where(size > count / 2, size, np.inf).argmin()), -1, 0.0, 2 * np.pi)]
    while pending:
        node, origin, start, wedge = pending.pop()
        onward = [entry for entry in neighbours[node] if entry[0] != origin]
        total = sum(beyond for _, _, beyond in onward)
        for other, length, beyond in onward:
            share = wedge * beyond / total
            places[other] = places[node] + length * np.array([np.cos(start + share / 2), np.sin(start + share / 2)])
            pending.append((other, node, start, share))
            start += share
    return places


def _path_lengths(ends: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    paths, reached = np.zeros((len(ends) + 1,) * 2, np.float32), np.append(0, ends[:, 1])
    for count, ((parent, child), length) in enumerate(zip(ends.tolist(), lengths.tolist(), strict=True), 1):
        paths[child, reached[:count]] = paths[reached[:count], child] = paths[parent, reached[:count]] + length
    return paths


def _relaxed(places: np.ndarray, paths: np.ndarray, progress: Progress) -> np.ndarray:
    """Stress majorisation: distances in the plane come close to those along the tree, short ones above all."""
    np.fill_diagonal(paths, np.inf)
    pull = 1 / paths
    solve = np.linalg.inv(np.diag((pull**2).sum(axis=1, dtype=float)) - pull**2 + 1 / len(places))
    for _ in range(_ROUNDS):
        progress.check()
        x, y = places.T.astype(np.float32)
        push = pull / np.sqrt((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2 + np.float32(1e-6))
        places = solve @ (push.sum(axis=1)[:, None] * places - push @ places.astype(np.float32))
    return places
