"""From a triangle of distances to a tree."""

from dataclasses import replace

import numpy as np

from phylogui.data.matrix import DistanceMatrix
from phylogui.data.tree import Tree
from phylogui.methods.distance.joining import agglomerate
from phylogui.runtime.progress import Progress

LINKAGES = ("upgma", "wpgma", "single", "complete")


def joined_tree(triangle: np.ndarray, names: tuple[str, ...], rule: str, progress: Progress) -> Tree:
    """By one of `joining.RULES`, or "tied" for UPGMA with ties merged. It uses up `triangle`."""
    if rule == "tied":
        from phylogui.methods.distance.tied import tied_upgma

        return Tree.from_parents(*tied_upgma(DistanceMatrix(names, triangle).square(), progress), names, rooted=True)
    return Tree.from_parents(*agglomerate(triangle, len(names), rule, progress), names, rooted=rule in LINKAGES)


def minimum_evolution_tree(triangle: np.ndarray, names: tuple[str, ...], spr: bool, progress: Progress) -> Tree:
    """The NJ tree, rearranged by NNI or SPR. After Stop it is the shortest so far."""
    from phylogui.methods.distance.minimum_evolution import shorten
    from phylogui.methods.topology import from_tree, to_tree

    start = joined_tree(triangle.copy(), names, "nj", progress.part(0, 0.1))
    if len(names) < 4:
        return start
    progress.show(start)
    back = from_tree(start, names).back
    lengths = shorten(back, triangle, spr, progress.part(0.1, 1))
    return replace(to_tree(back, names), length=np.append(np.nan, lengths))
