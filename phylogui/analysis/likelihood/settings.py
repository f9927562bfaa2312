"""Settings of the likelihood analyses."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, Protocol

from phylogui.analysis.model_options import genetic_code_option, rate_matrix_option
from phylogui.analysis.result import Result
from phylogui.analysis.settings import Option, Settings, TreeSettings
from phylogui.analysis.support import SUPPORT_CHOICES, SUPPORT_HELP
from phylogui.data.alignment import Alignment
from phylogui.data.contents import Data
from phylogui.data.genetic_code import STANDARD
from phylogui.models.catalog import USER_MATRIX
from phylogui.models.partitions import SCHEMES, Scheme, scheme_fits
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress

AUTO, AUTO_CODON = "auto", "codon"
QUICK_REPLICATES = 1000

_USUAL_MODELS = {
    "dna": ["GTR+F+G4", "GTR+F+I+G4", "HKY+F+G4", "TN+F+G4", "K80", "JC", AUTO_CODON, "GY+F3X4"],
    "protein": ["LG+G4", "LG+F+G4", "WAG+G4", "JTT+G4", "mtREV+G4", "Poisson"],
    "standard": ["MK+ASC+G4", "MK+ASC", "MK+G4", "MK"],
}
_SUPPORTS = {
    "none": SUPPORT_CHOICES["none"],
    "ufboot": ("Ultrafast bootstrap", "A quick stand-in for the bootstrap. Trust branches with 95 or more."),
    "sh-alrt+ufboot": ("SH-aLRT and ultrafast", "Both values, in this order. Trust branches with at least 80 and 95."),
    "bootstrap": SUPPORT_CHOICES["bootstrap"],
    "transfer": ("Transfer bootstrap", "A bootstrap that forgives a few stray taxa; it suits hundreds of taxa."),
    "sh-alrt": ("SH-aLRT", "Tests each branch against its two nearest rearrangements. Trust 80 or more."),
    "abayes": ("aBayes", "The probability of each branch against its two nearest rearrangements."),
}
_EFFORTS = {
    "quick": ("Quick", "One climb and a few trials: for a first look, or for thousands of taxa."),
    "normal": ("Normal", "Goes on until new starts and shaken trees no longer find a better tree."),
    "thorough": ("Thorough", "Tries more moves, and waits five times as long for a better tree."),
}
_CRITERIA = {
    "bic": ("BIC", "Charges most for each parameter, and so prefers simpler models."),
    "aicc": ("AICc", "AIC with a correction for short alignments."),
    "aic": ("AIC", "Charges least for each parameter, and so prefers richer models."),
}


class ModelOptions(Protocol):
    """The settings of any analysis that has a substitution model."""

    @property
    def model(self) -> str: ...
    @property
    def genetic_code(self) -> int: ...
    @property
    def rate_matrix(self) -> str: ...
    @property
    def criterion(self) -> str: ...
    @property
    def partition_by(self) -> str: ...
    @property
    def partitions(self) -> str: ...


def _uses(*words: str) -> Callable[[Any, Data], bool]:
    return lambda settings, _: any(word in f"{settings.model} {settings.partitions}".upper() for word in words)


def _chooses_model(settings: Any, data: Data) -> bool:
    return settings.model.lower() in (AUTO, AUTO_CODON) or "," in settings.model


def _searches(settings: Any, data: Data) -> bool:
    return not (settings.start and settings.keep_topology)


Model = Annotated[
    str,
    Option(
        "Model",
        "How the sequences change. With auto, the model that fits best is chosen.",
        suggest=lambda _, data: [AUTO, *_USUAL_MODELS.get(getattr(data, "kind", ""), [])],
        content="model",
    ),
]
PartitionBy = Annotated[
    Scheme,
    Option(
        "Partition",
        "Which columns get a model and a rate of their own.",
        advanced=True,
        choices=SCHEMES,
        allows=lambda scheme, data: isinstance(data, Alignment) and scheme_fits(scheme, data),
        shown=lambda settings, _: not settings.partitions,
    ),
]
Partitions = Annotated[
    str,
    Option("Own partitions", "Your own sets of columns, as NEXUS charsets or a RAxML file.", True, content="file"),
]
Criterion = Annotated[
    Literal["bic", "aicc", "aic"],
    Option("Criterion", "How models are compared.", advanced=True, choices=_CRITERIA, shown=_chooses_model),
]
GeneticCode = Annotated[int, genetic_code_option(_uses("GY", "MG", "CODON"))]
RateMatrix = Annotated[str, rate_matrix_option(_uses(USER_MATRIX))]


def _alignment(data: Data) -> Alignment:
    assert isinstance(data, Alignment)
    return data


def memory_forecast(settings: ModelOptions, data: Data) -> str:
    from phylogui.analysis.likelihood.forecast import memory_sentence

    try:
        return memory_sentence(settings.model, _alignment(data))
    except Refusal:  # the run itself will say what is wrong
        return ""


class LikelihoodTree(TreeSettings, frozen=True, kw_only=True, tag="likelihood-tree"):
    """Finds the tree under which the sequences are most probable."""

    title = "Maximum likelihood"

    method: Annotated[
        Literal["ml"],
        Option(
            "Method",
            "How to build the tree.",
            choices={"ml": ("Maximum likelihood", "The tree that makes the data most probable; the usual choice.")},
        ),
    ] = "ml"
    model: Model = AUTO
    genetic_code: GeneticCode = STANDARD
    rate_matrix: RateMatrix = ""
    support: Annotated[
        Literal["none", "ufboot", "sh-alrt+ufboot", "bootstrap", "transfer", "sh-alrt", "abayes"],
        Option("Support", SUPPORT_HELP, choices=_SUPPORTS),
    ] = "none"
    replicates: Annotated[
        int | None,
        Option(
            "Replicates",
            f"Without a number, the ultrafast bootstrap and SH-aLRT take {QUICK_REPLICATES:,}, and the others run "
            "until their values settle.",
            advanced=True,
            shown=lambda settings, _: settings.support not in ("none", "abayes"),
            least=1,
            most=100_000,
        ),
    ] = None
    effort: Annotated[
        Literal["quick", "normal", "thorough"],
        Option("Effort", "How long the search looks for a better tree.", True, _EFFORTS, shown=_searches),
    ] = "normal"
    criterion: Criterion = "bic"
    partition_by: PartitionBy = "none"
    partitions: Partitions = ""
    start: Annotated[str, Option("Starting tree", "A tree of all the taxa to begin with.", True, content="tree")] = ""
    keep_topology: Annotated[
        bool,
        Option(
            "Keep its topology",
            "Fits only the lengths and the model to the starting tree.",
            advanced=True,
            shown=lambda settings, _: bool(settings.start),
        ),
    ] = False
    constraint: Annotated[
        str,
        Option(
            "Constraint",
            "A tree of some or all taxa, whose groups the result must have.",
            advanced=True,
            content="tree",
            shown=_searches,
        ),
    ] = ""
    time_limit: Annotated[
        float | None, Option("Time limit", "Seconds after which the best tree so far is kept.", True, least=0.1)
    ] = None

    @classmethod
    def fits(cls, data: Data) -> bool:
        return isinstance(data, Alignment)

    def perform(self, data: Data, progress: Progress) -> Result:
        from phylogui.analysis.likelihood.tree import TreeJob

        return TreeJob(self, _alignment(data), progress).run(None)

    def resume(self, data: Data, progress: Progress, earlier: Result) -> Result:
        from phylogui.analysis.likelihood.tree import TreeJob

        return TreeJob(self, _alignment(data), progress).run(earlier)

    def forecast(self, data: Data) -> str:
        return memory_forecast(self, data)


class ModelChoice(Settings, frozen=True, kw_only=True, tag="model-choice"):
    """Fits many substitution models to the data, and ranks them."""

    title = "Model selection"

    model: Annotated[
        str,
        Option(
            "Candidates",
            "With auto, all models for this type of data; with codon, the codon models; or a list such as HKY,GTR.",
            suggest=lambda _, data: [AUTO, *([AUTO_CODON, "JC,K80,HKY,GTR"] * (getattr(data, "kind", "") == "dna"))],
        ),
    ] = AUTO
    genetic_code: GeneticCode = STANDARD
    rate_matrix: RateMatrix = ""
    criterion: Annotated[
        Literal["bic", "aicc", "aic"], Option("Criterion", "How models are compared.", choices=_CRITERIA)
    ] = "bic"
    exhaustive: Annotated[
        bool, Option("Try every combination", "Fits each matrix with each kind of rate variation, hopeless or not.")
    ] = False
    partition_by: PartitionBy = "none"
    partitions: Partitions = ""
    tree: Annotated[
        str, Option("Tree", "The tree to fit the models on; without one, a quick one is built.", True, content="tree")
    ] = ""

    @classmethod
    def fits(cls, data: Data) -> bool:
        return isinstance(data, Alignment)

    def perform(self, data: Data, progress: Progress) -> Result:
        from phylogui.analysis.likelihood.choice import choose_model

        return choose_model(self, _alignment(data), progress)

    def forecast(self, data: Data) -> str:
        return memory_forecast(self, data)


class LikelihoodScore(Settings, frozen=True, kw_only=True, tag="likelihood-score"):
    """Gives the likelihood of a tree, or tests whether several trees differ significantly (KH, SH and AU)."""

    title = "Likelihood and tree tests"

    trees: Annotated[str, Option("Trees", "One tree to score, or several to compare.", content="tree")] = ""
    model: Model = AUTO
    genetic_code: GeneticCode = STANDARD
    rate_matrix: RateMatrix = ""
    optimize: Annotated[
        bool,
        Option("Fit the lengths", "Fits the tree's branch lengths. Trees that are compared are always fitted."),
    ] = False
    replicates: Annotated[
        int, Option("Replicates", "How often the tree tests resample the columns.", True, least=100, most=1_000_000)
    ] = 10_000
    criterion: Criterion = "bic"
    partition_by: PartitionBy = "none"
    partitions: Partitions = ""

    @classmethod
    def fits(cls, data: Data) -> bool:
        return isinstance(data, Alignment)

    def perform(self, data: Data, progress: Progress) -> Result:
        from phylogui.analysis.likelihood.score import score

        return score(self, _alignment(data), progress)

    def forecast(self, data: Data) -> str:
        return memory_forecast(self, data)


LikelihoodSettings = LikelihoodTree | ModelChoice | LikelihoodScore
