"""Exact draws from the priors, made without the sampler."""

import numpy as np

from phylogui.methods.bayes.state import State
from phylogui.methods.topology import Topology, unlinked


def unrooted_tree(taxa, shape, rate, rng):
    """Adding each taxon to a random branch makes all topologies equally likely."""
    links = {0: 3 * taxa, 3: 3 * taxa + 1, 6: 3 * taxa + 2}
    for tip in range(3, taxa):
        one = list(links)[rng.integers(len(links))]
        ports = 3 * (taxa + tip - 2) + rng.permutation(3)
        links[ports[0]], links[one], links[3 * tip] = links[one], ports[1], ports[2]
    back = unlinked(taxa)
    ends, others, length = list(links), list(links.values()), np.zeros(len(back))
    back[ends], back[others] = others, ends
    length[ends] = length[others] = rng.gamma(shape, 1 / rate) * rng.dirichlet(np.ones(len(ends)))
    return Topology(back, length)


def time_tree(taxa, priors, rng, relaxed=True, extinction=True):
    """A topology and the extras of a state. Taxon i is tip i + 1."""
    growth, turnover = rng.exponential(priors.growth_mean), rng.random() * extinction
    spread = rng.exponential(priors.spread_mean) * relaxed
    # A node's share u of the root's height has the distribution (1 − x) / (1 − turnover x), x = exp(−growth u).
    level = rng.random(taxa - 2) * -np.expm1(-growth) / (1 - turnover * np.exp(-growth))
    shares = -np.log((1 - level) / (1 - turnover * level)) / growth
    heights = np.concatenate([np.zeros(taxa + 1), np.sort(shares), [1]]) * rng.exponential(priors.root_height_mean)
    rates = rng.lognormal(-(spread**2) / 2, spread, 2 * taxa)
    back, loose = unlinked(taxa + 1), list(range(1, taxa + 1))
    length = np.zeros(len(back))
    for node in range(taxa + 1, 2 * taxa):
        for port in 3 * node + 1, 3 * node + 2:
            child = loose.pop(rng.integers(len(loose)))
            back[port], back[3 * child] = 3 * child, port
            length[port] = length[3 * child] = rates[child] * (heights[node] - heights[child])
        loose.append(node)
    back[0], back[3 * loose[0]] = 3 * loose[0], 0
    length[[0, back[0]]] = rates[-1]
    return Topology(back, length), {"heights": heights, "rates": rates, "process": np.array([growth, turnover, spread])}


def ancestor_height(tree, heights, taxa):
    def lineage(node):
        return {node} | lineage(tree.back[3 * node] // 3) if node else set()

    return min(heights[node] for node in set.intersection(*(lineage(taxon + 1) for taxon in taxa)))


def state_of(tree, extras, problem, rng):
    return State(tree, problem.models, problem.speeds, int(rng.choice(np.flatnonzero(tree.back >= 0))), extras)
