"""Simulated sequences, and how well methods recover the tree behind them."""

from phylogui.analysis.settings import Settings
from phylogui.analysis.simulation.settings import Evolution, Recovery

__all__ = ["ANALYSES", "Evolution", "Recovery"]

ANALYSES: tuple[type[Settings], ...] = (Recovery,)
