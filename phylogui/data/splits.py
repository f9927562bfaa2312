"""Splits as 64-bit keys, so that trees of any size compare with array operations."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from phylogui.data.tree import Tree


@lru_cache(maxsize=1 << 17)
def _name_key(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest(), "little")


def taxon_keys(names: Sequence[str]) -> np.ndarray:
    return np.array([_name_key(name) for name in names], np.uint64)


def clade_keys(tree: Tree) -> np.ndarray:
    """For each node, the wrapping sum of its tips' keys. Two different clades agree by a 1 in 2⁶⁴ chance."""
    return tree.sum_over_clades(taxon_keys(tree.tip_names))


def split_keys(tree: Tree) -> np.ndarray:
    """For each node, a key for the branch above it that is the same from either side."""
    keys = clade_keys(tree)
    return np.minimum(keys, keys[:1] - keys)


def inner_branches(tree: Tree) -> np.ndarray:
    """Which nodes hang from a branch that has at least two tips on each side."""
    return (tree.clade_size > 1) & (tree.clade_size < len(tree.tips) - 1)
