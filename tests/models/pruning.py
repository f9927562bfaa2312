"""Felsenstein's pruning at its plainest, to test the models apart from the likelihood engine."""

import numpy as np

from phylogui.models.model import bind
from phylogui.models.process import eigen, transition_matrices
from phylogui.models.sites import encode
from phylogui.models.spec import parse_model


def site_log_likelihoods(alignment, text, tree, genetic_code=1):
    spec = parse_model(text)
    sites = encode(alignment, spec.kind, genetic_code)
    process, size = bind(spec, sites).process(), sites.state_count
    with_constant_sites = np.hstack([sites.codes, np.tile(np.arange(size), (alignment.taxon_count, 1))])
    tips = sites.allowed[with_constant_sites]
    partials = np.ones((tree.node_count, len(process.rates), *tips.shape[1:]))
    partials[tree.tips] = tips[alignment.rows_named(tree.tip_names), None]
    for node in range(tree.node_count - 1, 0, -1):
        matrices = transition_matrices(eigen(process), process.rates * tree.length[node])
        partials[tree.parent[node]] *= partials[node] @ matrices.mT
    at_root = np.tensordot(process.weights, partials[0], 1) + process.invariant * tips.all(axis=0)
    likelihoods = at_root @ process.frequencies
    return np.log(likelihoods[:-size] / (1 - spec.ascertained * likelihoods[-size:].sum()))
