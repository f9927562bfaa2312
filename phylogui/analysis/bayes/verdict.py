"""Convergence in plain words: that it was reached, or what has not mixed and what to do about it."""

from collections.abc import Sequence

from phylogui.analysis.likelihood.report import Row
from phylogui.methods.bayes.diagnostics import LEAST_ESS, LEAST_SPLIT_ESS, MOST_DIFFERENCE, Diagnosis
from phylogui.methods.bayes.mcmc import FIRST_CHECK
from phylogui.runtime.errors import listed

_STUCK = 0.5  # runs that differ this much on a split are not merely noisy
_LONG_RUN = 10 * FIRST_CHECK


def problems_of(diagnosis: Diagnosis, parameters: Sequence[Row], splits: Sequence[Row], rounds: int) -> list[str]:
    """Nothing, if the runs have converged. Otherwise the last line is the remedy."""
    if rounds < FIRST_CHECK:
        return [
            f"The runs are too short to judge: {rounds:,} rounds of at least {FIRST_CHECK:,}.",
            "They must run longer.",
        ]
    if any(row["mean"] is None for row in parameters):
        return ["The sampled trees do not meet all the calibrations.", "Check that the calibrations fit one tree."]
    if diagnosis.is_good:
        return []
    return [*_on_splits(diagnosis, splits), *_on_parameters(diagnosis, parameters), _remedy(diagnosis, rounds)]


def _on_splits(diagnosis: Diagnosis, splits: Sequence[Row]) -> list[str]:
    if diagnosis.difference >= MOST_DIFFERENCE:
        worst = max(splits, key=lambda row: max(row["runs"]) - min(row["runs"]))
        low, high = min(worst["runs"]), max(worst["runs"])
        return [f"The runs disagree on the tree: they give {listed(worst['taxa'], 3)} from {low:.2f} to {high:.2f}."]
    if diagnosis.split_sizes.min(initial=LEAST_SPLIT_ESS) < LEAST_SPLIT_ESS:
        worst = min((row for row in splits if row["ess"]), key=lambda row: row["ess"])
        counts = f"{worst['ess']:,.0f} effective samples of the {LEAST_SPLIT_ESS} needed"
        return [f"The probability of the group {listed(worst['taxa'], 3)} rests on {counts}."]
    return [f"The runs' split frequencies still deviate by {diagnosis.deviation:.3f}."] * diagnosis.runs_disagree


def _on_parameters(diagnosis: Diagnosis, parameters: Sequence[Row]) -> list[str]:
    unmixed = sorted((parameters[place] for place in diagnosis.unmixed_parameters), key=lambda row: row["ess"])
    if not unmixed:
        return []
    worst, names = unmixed[0], listed([row["name"] for row in unmixed], 3)
    if worst["ess"] < LEAST_ESS:
        return [f"Not mixed: {names}, with as few as {worst['ess']:,.0f} effective samples of the {LEAST_ESS} needed."]
    return [f"The runs still differ slightly in {names}."]


def _remedy(diagnosis: Diagnosis, rounds: int) -> str:
    if diagnosis.difference > _STUCK and rounds > _LONG_RUN:
        return "They seem stuck on different peaks. Start again with more chains, or try a model that fits better."
    factor = 1 / min(max(diagnosis.share_done, 1e-3), 0.7)
    longer = "a little longer" if factor < 2 else f"about {factor:.0f} times as long" if factor < 20 else "far longer"
    return f"The runs need to be {longer}: resume them if they were stopped, or run them without a fixed length."


def verdict(diagnosis: Diagnosis, problems: Sequence[str], runs: int) -> list[str]:
    if problems:
        return ["Not converged: do not rely on these probabilities yet.", *problems]
    return [
        f"Converged: the {runs} runs agree, and the probabilities of the branches are right to about 0.05. Each "
        f"parameter has at least {diagnosis.sizes.min():,.0f} effective samples."
    ]
