"""Settings of the region tree."""

from typing import Annotated, Literal

from phylogui.analysis.result import Result
from phylogui.analysis.settings import Option, Settings, TreeSettings
from phylogui.data.alignment import Alignment
from phylogui.data.contents import Data
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress

_METHODS = {"regions": ("Region tree", "Groups similar sequences; each branch counts the columns that become stable.")}


class RegionTree(TreeSettings, frozen=True, kw_only=True, tag="region-tree"):
    """Shows on which branch each column of the alignment becomes stable."""

    title = "The region tree"

    method: Annotated[Literal["regions"], Option("Method", "How to build the tree.", choices=_METHODS)] = "regions"
    gaps_as_unknown: Annotated[
        bool, Option("Gaps as unknown", "Reads each gap as ?, so that it makes no column unstable.")
    ] = False
    outgroup: Annotated[
        tuple[str, ...], Option("Outgroup", "Taxa to root the tree on.", content="taxa", shown=lambda *_: False)
    ] = ()

    @classmethod
    def fits(cls, data: Data) -> bool:
        return isinstance(data, Alignment)

    def perform(self, data: Data, progress: Progress) -> Result:
        from phylogui.methods.regions.tree import region_tree

        assert isinstance(data, Alignment)
        if self.outgroup:
            raise Refusal("A region tree has a root of its own, from which its lengths count. Leave the outgroup out.")
        if data.taxon_count < 2:
            raise Refusal("A region tree needs at least two sequences. Add more.")
        tree = region_tree(data, self.gaps_as_unknown, progress)
        unstable = data.column_count - int(tree.length[0])
        summary = [
            f"{unstable:,} of {data.column_count:,} columns are unstable over all taxa. The stem stands for the rest.",
            "Each branch is as long as the number of columns that become stable on it.",
        ]
        values = {"unstable": unstable, "length_unit": "columns"}
        return Result(self, "Region tree", tree, values=values, summary=tuple(summary))


ANALYSES: tuple[type[Settings], ...] = (RegionTree,)
