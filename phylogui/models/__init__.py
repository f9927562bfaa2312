"""Substitution models, rate variation and model strings."""
