"""Random time trees, and lengths drawn on them."""

from dataclasses import replace

import numpy as np

from phylogui.data.tree import Tree


def random_time_tree(rng, taxa, spread=0.0):
    """A coalescent whose tips are up to `spread` old, with the ages of its nodes."""
    ages = list(rng.uniform(0, spread, taxa) * (np.arange(taxa) > 0))
    waiting, active, parent, now = sorted(range(taxa), key=lambda tip: -ages[tip]), [], [-1] * (2 * taxa - 1), 0.0
    while waiting or len(active) > 1:
        now += rng.exponential(20 / (len(active) * (len(active) - 1))) if len(active) > 1 else np.inf
        if waiting and ages[waiting[-1]] <= now:
            now = ages[waiting[-1]]
            active.append(waiting.pop())
            continue
        for _ in range(2):
            parent[active.pop(rng.integers(len(active)))] = len(ages)
        active.append(len(ages))
        ages.append(now)
    parent, ages = np.array(parent), np.array(ages)
    tree = Tree.from_parents(parent, ages[parent] - ages, [f"t{tip}" for tip in range(taxa)], rooted=True)
    return tree, np.maximum(ages.max() - tree.depth, 0).round(10)


def with_changes(rng, tree, rate, columns):
    return replace(tree, length=rng.poisson(tree.length * rate * columns) / columns)


def tip_ages(tree, ages):
    return {name: (age, age) for name, age in zip(tree.tip_names, ages[tree.tips].tolist(), strict=True)}
