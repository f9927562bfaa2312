"""Settings of the simulator."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from phylogui.analysis.model_options import genetic_code_option, rate_matrix_option
from phylogui.analysis.result import Result
from phylogui.analysis.settings import Option, Settings
from phylogui.data.contents import Data
from phylogui.data.genetic_code import STANDARD
from phylogui.data.tree import Tree
from phylogui.models.catalog import USER_MATRIX
from phylogui.runtime.progress import Progress

MOST_TAXA, MOST_EXTINCTION, MOST_RATE_SPREAD = 100_000, 0.95, 3.0
USUAL_TAXA, USUAL_HEIGHT, USUAL_COLUMNS = 12, 0.2, 1200
PROCESSES = {
    "none": ("None", "The given tree is used as it is."),
    "yule": ("Yule", "Every lineage splits at the same rate, and none dies out."),
    "birth-death": ("Birth–death", "Lineages split and die out, so splits crowd towards the present."),
    "coalescent": ("Coalescent", "The genealogy of a sample from one population: short tips and a deep root."),
}
USUAL_MODELS = (
    "JC",
    "K80{4}",
    "HKY{4}+F{0.3,0.2,0.2,0.3}+G4{0.5}",
    "GTR{1.5,4,0.7,1.2,5.5}+F{0.3,0.2,0.2,0.3}+I{0.2}+G4{0.8}",
    "LG+G4{0.8}",
    "GY{0.2,3}+FQ",
    "MK+ASC",
)
_SHIFTS = "as in A,B=K80{8}; C=JC. Taxa stand for their common ancestor."


def _uses(*names: str) -> Callable[[Any, Data], bool]:
    return lambda settings, _: settings.model.strip().upper().startswith(names)


class Evolution(Settings, frozen=True, kw_only=True):
    """How sequences evolve, on a given tree or on random trees of the same taxa and height."""

    model: Annotated[
        str,
        Option("Model", "How the sequences change. Values go in braces.", suggest=lambda *_: list(USUAL_MODELS)),
    ] = "JC"
    clade_models: Annotated[str, Option("Clade models", f"Other models for whole clades, {_SHIFTS}", True)] = ""
    branch_models: Annotated[str, Option("Branch models", f"Other models for single branches, {_SHIFTS}", True)] = ""
    genetic_code: Annotated[int, genetic_code_option(_uses("GY", "MG"))] = STANDARD
    rate_matrix: Annotated[str, rate_matrix_option(_uses(USER_MATRIX))] = ""
    states: Annotated[
        int, Option("States", "How many states each character of MK has.", shown=_uses("MK"), least=2, most=10)
    ] = 2
    random_tree: Annotated[
        Literal["none", "yule", "birth-death", "coalescent"],
        Option("Random trees", "The process that draws the tree, anew for each replicate.", True, PROCESSES),
    ] = "none"
    extinction: Annotated[
        float,
        Option(
            "Extinction",
            "The death rate of the birth–death process, as a share of its birth rate.",
            advanced=True,
            shown=lambda settings, _: settings.random_tree == "birth-death",
            least=0,
            most=MOST_EXTINCTION,
        ),
    ] = 0.5
    rate_spread: Annotated[
        float,
        Option(
            "Rate spread",
            "The standard deviation of the log of each branch's rate in a random tree; 0 is a strict clock.",
            advanced=True,
            shown=lambda settings, _: settings.random_tree != "none",
            least=0,
            most=MOST_RATE_SPREAD,
        ),
    ] = 0.0

    @classmethod
    def fits(cls, data: Data) -> bool:
        return isinstance(data, Tree)


class Recovery(Evolution, frozen=True, kw_only=True, tag="recovery"):
    """Simulates sequences on this tree many times, and counts how often each method finds it again."""

    title = "Simulate and recover"

    methods: Annotated[
        str,
        Option(
            "Methods",
            "The methods to try, each with a model after a colon if you wish, as in nj:p,ml:JC.",
            suggest=lambda *_: ["nj, parsimony, ml", "upgma, nj, bionj, bme", "nj:p, nj:JC, ml:JC, ml"],
        ),
    ] = "nj, parsimony, ml"
    lengths: Annotated[str, Option("Lengths", "The numbers of columns to try.")] = "30, 120, 450, 1500, 6000"
    replicates: Annotated[
        int, Option("Replicates", "How many alignments to simulate at each length.", least=1, most=100_000)
    ] = 50

    def perform(self, data: Data, progress: Progress) -> Result:
        from phylogui.analysis.simulation.recovery import recover

        assert isinstance(data, Tree)
        return recover(self, data, progress)
