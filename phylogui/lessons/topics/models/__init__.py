"""Markov models of substitution."""

from phylogui.lessons.inputs import Number
from phylogui.lessons.lesson import Part
from phylogui.lessons.topics.models import branches, gamma, nesting, pam, rates

_KAPPA = Number("kappa", "κ: transition bias", 4.0, 0.5, 20, 0.5)
_GC = Number("gc", "Share of G and C", 0.4, 0.1, 0.9, 0.02)
_LENGTH = Number("length", "t: branch length", 0.5, 0.01, 3, 0.01)

PARTS = (
    Part("rates", "From Q to P(t)", (_KAPPA, _GC, _LENGTH), rates.steps),
    Part("nesting", "The nine classic models", (_KAPPA, _GC), nesting.steps),
    Part(
        "gamma",
        "Gamma rates",
        (Number("alpha", "α: shape", 0.5, 0.1, 10, 0.05), Number("categories", "Categories", 4, 2, 8), _LENGTH),
        gamma.steps,
    ),
    Part("pam", "PAM matrices", (Number("pam", "PAM distance", 250, 2, 400),), pam.steps),
    Part(
        "branches",
        "When Q differs between branches",
        (
            Number("rich", "G+C that W and Y drift to", 0.8, 0.5, 0.9, 0.02),
            Number("sites", "Sites", 20_000, 500, 50_000, 500),
            Number("seed", "Seed", 1, 0, 999),
        ),
        branches.steps,
    ),
)
