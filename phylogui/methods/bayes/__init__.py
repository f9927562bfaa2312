"""Bayesian inference by Markov chain Monte Carlo, on the likelihood engine."""
