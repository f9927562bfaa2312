"""Settings of the analyses that compare trees."""

from typing import Annotated, Any

from phylogui.analysis.likelihood.settings import AUTO, GeneticCode, Model, PartitionBy, Partitions, RateMatrix
from phylogui.analysis.result import Result
from phylogui.analysis.settings import Option, Settings
from phylogui.data.alignment import Alignment
from phylogui.data.contents import Data
from phylogui.data.genetic_code import STANDARD
from phylogui.data.tree import Tree
from phylogui.models.partitions import Scheme
from phylogui.runtime.progress import Progress


def _lacks_tree(settings: Any, data: Data) -> bool:
    return not isinstance(data, Tree)


def _has_columns(settings: Any, data: Data) -> bool:
    return isinstance(data, Alignment)


def _for_test(declared: Any) -> Option:
    """A likelihood option, shown only where there is a test to use it."""
    (option,) = declared.__metadata__

    def shown(settings: Any, data: Data) -> bool:
        return _has_columns(settings, data) and settings.test and option.shown(settings, data)

    return Option(**vars(option) | {"shown": shown})


GeneTrees = Annotated[str, Option("Gene trees", "A tree for each gene. They may lack taxa.", content="tree")]


class _OnTrees(Settings, frozen=True, kw_only=True):
    @classmethod
    def fits(cls, data: Data) -> bool:
        return True


class Comparison(_OnTrees, frozen=True, kw_only=True, tag="comparison"):
    """Shows where two trees conflict and, given sequences, which columns favour each and whether they differ
    significantly."""

    title = "Comparison of two trees"

    tree: Annotated[str, Option("First tree", "The tree on the left.", content="tree", shown=_lacks_tree)] = ""
    other: Annotated[str, Option("Second tree", "The tree on the right.", content="tree")] = ""
    first_name: Annotated[str, Option("Name of the first", "What to call the first tree.", True)] = "Tree 1"
    second_name: Annotated[str, Option("Name of the second", "What to call the second tree.", True)] = "Tree 2"
    test: Annotated[
        bool, Option("Test by likelihood", "Fits both trees to the sequences, for the AU test.", shown=_has_columns)
    ] = True
    model: Annotated[str, _for_test(Model)] = AUTO
    genetic_code: Annotated[int, _for_test(GeneticCode)] = STANDARD
    rate_matrix: Annotated[str, _for_test(RateMatrix)] = ""
    partition_by: Annotated[Scheme, _for_test(PartitionBy)] = "none"
    partitions: Annotated[str, _for_test(Partitions)] = ""

    def perform(self, data: Data, progress: Progress) -> Result:
        from phylogui.analysis.compare.two_trees import compare

        return compare(self, data, progress)


class Concordance(_OnTrees, frozen=True, kw_only=True, tag="concordance"):
    """Gives each branch of a tree the share of the columns, and of the gene trees, that agree with it."""

    title = "Concordance"

    tree: Annotated[str, Option("Tree", "The tree whose branches are judged.", content="tree", shown=_lacks_tree)] = ""
    gene_trees: GeneTrees = ""

    def perform(self, data: Data, progress: Progress) -> Result:
        from phylogui.analysis.compare.concordance import concordance

        return concordance(self, data, progress)


class SpeciesTree(_OnTrees, frozen=True, kw_only=True, tag="species-tree"):
    """Finds the tree that shares the most quartets with a set of gene trees."""

    title = "Species tree from gene trees"

    gene_trees: GeneTrees = ""

    def perform(self, data: Data, progress: Progress) -> Result:
        from phylogui.analysis.compare.concordance import species

        return species(self, progress)


class Duplications(_OnTrees, frozen=True, kw_only=True, tag="duplications"):
    """Fits a gene tree into a species tree, to tell duplications from speciations, and paralogues from orthologues."""

    title = "Duplications and orthologues"

    tree: Annotated[str, Option("Gene tree", "The tree of a gene family.", content="tree", shown=_lacks_tree)] = ""
    species_tree: Annotated[str, Option("Species tree", "A rooted tree of the species.", content="tree")] = ""
    species: Annotated[
        str,
        Option(
            "Table of species",
            "A gene and its species on each row, for genes whose names do not hold that of their species.",
            content="file",
        ),
    ] = ""

    def perform(self, data: Data, progress: Progress) -> Result:
        from phylogui.analysis.compare.duplications import duplications

        return duplications(self, data)
