"""From sequences to a phylogenetic tree you can trust, explain and publish."""

__version__ = "0.1.0"
