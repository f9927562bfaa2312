"""Settings of the Bayesian analysis."""

from typing import Annotated, Any, Literal

from phylogui.analysis.likelihood.settings import (
    AUTO,
    Criterion,
    GeneticCode,
    Model,
    PartitionBy,
    Partitions,
    RateMatrix,
    memory_forecast,
)
from phylogui.analysis.result import Result
from phylogui.analysis.settings import Option, TreeSettings
from phylogui.data.alignment import Alignment
from phylogui.data.contents import Data
from phylogui.data.genetic_code import STANDARD
from phylogui.methods.bayes.priors import Priors
from phylogui.runtime.progress import Progress

_CLOCKS = {
    "none": ("None", "An unrooted tree, with lengths in substitutions."),
    "strict": ("Strict", "A time tree on which all lineages change at one rate."),
    "relaxed": ("Relaxed lognormal", "A time tree on which each branch has its own rate."),
}
_TREE_PRIORS = {
    "birth-death": ("Birth–death", "Lineages split and die out at constant rates."),
    "yule": ("Yule", "Lineages split at a constant rate, and none dies out."),
}


def _has_clock(settings: Any, data: Data) -> bool:
    return settings.clock != "none"


def _prior(label: str, sentence: str, **more: Any) -> Option:
    return Option(label, sentence, advanced=True, least=0.001, most=1_000_000, **more)


class BayesTree(TreeSettings, frozen=True, kw_only=True, tag="bayes-tree"):
    """Samples trees in proportion to their probability, until the answer no longer changes."""

    title = "Bayesian inference"

    method: Annotated[
        Literal["bayes"],
        Option(
            "Method",
            "How to build the tree.",
            choices={
                "bayes": ("Bayesian inference", "Gives each branch a probability, and stops once these are sure.")
            },
        ),
    ] = "bayes"
    model: Model = AUTO
    genetic_code: GeneticCode = STANDARD
    rate_matrix: RateMatrix = ""
    clock: Annotated[Literal["none", "strict", "relaxed"], Option("Clock", "For a time tree.", choices=_CLOCKS)] = (
        "none"
    )
    tree_prior: Annotated[
        Literal["birth-death", "yule"],
        Option("Tree prior", "How the nodes of a time tree are spread.", choices=_TREE_PRIORS, shown=_has_clock),
    ] = "birth-death"
    calibrations: Annotated[
        str,
        Option("Calibrations", "Known ages, such as 'Homo, Pan = 6 to 8'.", content="file", shown=_has_clock),
    ] = ""
    time_unit: Annotated[
        str,
        Option(
            "Unit of time",
            "What the ages count. It only labels the result.",
            suggest=lambda settings, data: ["million years", "thousand years", "years"],
            shown=lambda settings, data: bool(settings.calibrations) and _has_clock(settings, data),
        ),
    ] = "million years"
    criterion: Criterion = "bic"
    partition_by: PartitionBy = "none"
    partitions: Partitions = ""
    branch_prior: Annotated[
        str,
        Option(
            "Branch prior",
            "gamma:SHAPE,RATE for the length of the whole tree, or exp:RATE for that of each branch.",
            advanced=True,
            suggest=lambda settings, data: [Priors.branches, "exp:10"],
            shown=lambda settings, data: not _has_clock(settings, data),
        ),
    ] = Priors.branches
    alpha_mean: Annotated[float, _prior("Mean of alpha", "Of the exponential prior on the shape of +G.")] = (
        Priors.alpha_mean
    )
    rate_concentration: Annotated[
        float, _prior("Rate prior", "The Dirichlet on the exchange rates: 1 is flat, and more favours equal ones.")
    ] = Priors.rate_concentration
    frequency_concentration: Annotated[
        float, _prior("Frequency prior", "The Dirichlet on the frequencies: 1 is flat, and more favours equal ones.")
    ] = Priors.frequency_concentration
    root_height_mean: Annotated[
        float,
        _prior("Mean root height", "Of the exponential prior on substitutions from root to tip.", shown=_has_clock),
    ] = Priors.root_height_mean
    growth_mean: Annotated[
        float,
        _prior("Mean growth", "Of the exponential prior on (birth − death) × the root's age.", shown=_has_clock),
    ] = Priors.growth_mean
    spread_mean: Annotated[
        float,
        _prior(
            "Mean rate spread",
            "Of the exponential prior on the standard deviation of the branches' log rates.",
            shown=lambda settings, data: settings.clock == "relaxed",
        ),
    ] = Priors.spread_mean
    prior_only: Annotated[bool, Option("Prior only", "Ignores the sequences, to show what the priors say.", True)] = (
        False
    )
    runs: Annotated[int, Option("Runs", "Independent runs, which must come to agree.", True, least=2, most=64)] = 2
    chains: Annotated[
        int | None,
        Option(
            "Chains",
            "In each run; all but one are heated. Without a number, it suits the data.",
            True,
            least=1,
            most=32,
        ),
    ] = None
    rounds: Annotated[
        int | None, Option("Rounds", "Runs for this many rounds, instead of until convergence.", True, least=4)
    ] = None
    time_limit: Annotated[
        float | None,
        Option("Time limit", "Samples for this many seconds, instead of until convergence.", True, least=0.1),
    ] = None

    @property
    def priors(self) -> Priors:
        names = ("alpha_mean", "rate_concentration", "frequency_concentration", "root_height_mean", "growth_mean")
        return Priors(self.branch_prior, **{name: getattr(self, name) for name in (*names, "spread_mean")})

    @classmethod
    def fits(cls, data: Data) -> bool:
        return isinstance(data, Alignment)

    def perform(self, data: Data, progress: Progress) -> Result:
        from phylogui.analysis.bayes.job import sample

        assert isinstance(data, Alignment)
        return sample(self, data, progress, None)

    def resume(self, data: Data, progress: Progress, earlier: Result) -> Result:
        from phylogui.analysis.bayes.job import sample

        assert isinstance(data, Alignment)
        return sample(self, data, progress, earlier)

    def forecast(self, data: Data) -> str:
        return memory_forecast(self, data)
