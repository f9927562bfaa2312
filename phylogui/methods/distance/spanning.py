"""Minimum spanning trees, and the k-order networks that successive ones make."""

from collections.abc import Iterator
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from phylogui.methods.distance.triangle import between
from phylogui.runtime.progress import Progress


class Link(NamedTuple):
    """`order` is the number of the forest that it belongs to, from 1."""

    one: int
    other: int
    distance: float
    order: int


def row_digests(triangle: np.ndarray, taxa: int, progress: Progress) -> np.ndarray:
    """A row of bytes for each taxon, which is the same for taxa that the matrix cannot tell apart."""
    everyone, digests = np.arange(taxa), []
    for taxon in range(taxa):
        progress.check()
        digests.append(blake2b((between(triangle, taxon, everyone) + 0.0).tobytes(), digest_size=16).digest())
    return np.frombuffer(b"".join(digests), np.uint8).reshape(taxa, -1)


def spanning_links(triangle: np.ndarray, taxa: np.ndarray, order: int, progress: Progress) -> list[Link]:
    """`order` minimum spanning forests on these taxa, each from the links that the earlier ones left (Prim 1957).

    The ends of a link are places in `taxa`. Within a forest, `one` is always reached before `other`.
    """
    links: list[Link] = []
    linked: list[list[int]] = [[] for _ in taxa]
    for number in range(order):
        forest = list(_forest(triangle, taxa, linked, progress.part(number / order, (number + 1) / order)))
        for one, other, distance in forest:
            links.append(Link(one, other, distance, number + 1))
            linked[one].append(other)
            linked[other].append(one)
    return links


def _forest(
    triangle: np.ndarray, taxa: np.ndarray, linked: list[list[int]], progress: Progress
) -> Iterator[tuple[int, int, float]]:
    waiting, nearest, source = np.arange(len(taxa)), np.full(len(taxa), np.inf), np.zeros(len(taxa), np.intp)
    while len(waiting):
        progress.check()
        progress.report(1 - (len(waiting) / len(taxa)) ** 2)
        place = int(nearest.argmin())
        node = int(waiting[place])
        if nearest[place] < np.inf:
            yield int(source[place]), node, float(nearest[place])
        waiting, nearest, source = (np.delete(values, place) for values in (waiting, nearest, source))
        row = between(triangle, taxa[node], taxa[waiting])
        closer = (row < nearest) & ~np.isin(waiting, linked[node])
        nearest[closer], source[closer] = row[closer], node
