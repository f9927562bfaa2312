"""Bayesian inference: Metropolis–Hastings, and the processes that serve as priors on trees."""

from phylogui.lessons.topics.mcmc import chain, priors

PARTS = (chain.PART, *priors.PARTS)
