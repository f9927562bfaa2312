"""The support for the branches of a likelihood tree."""

from dataclasses import dataclass, replace

import numpy as np

from phylogui.analysis.likelihood.placement import Twins
from phylogui.analysis.likelihood.settings import QUICK_REPLICATES, LikelihoodTree
from phylogui.analysis.result import Result
from phylogui.analysis.support import with_bootstrap
from phylogui.data.splits import inner_branches, split_keys
from phylogui.data.tree import Tree
from phylogui.data.tree_edits import collapsed
from phylogui.methods.bootstrap import bootstrap
from phylogui.methods.likelihood.branch_tests import branch_tests
from phylogui.methods.likelihood.crew import Crew
from phylogui.methods.likelihood.problem import Problem
from phylogui.methods.likelihood.search import EFFORTS, search
from phylogui.methods.likelihood.ultrafast import ultrafast_bootstrap
from phylogui.methods.topology import Topology, to_tree
from phylogui.methods.transfer import transfer_support
from phylogui.runtime.progress import Progress


@dataclass(frozen=True)
class SupportJob:
    """`reduced` lacks the twins, which `whole` and the `topology` have."""

    settings: LikelihoodTree
    reduced: Problem
    whole: Problem
    topology: Topology
    twins: Twins
    constraint: np.ndarray | None
    progress: Progress

    def added_to(self, result: Result) -> Result:
        kinds = self.settings.support.split("+")
        if kinds == ["none"]:
            return result
        if self.progress.stopping:
            return _unfinished(result, "Stopped before the support was measured.")
        if kinds[0] in ("bootstrap", "transfer"):
            return self._bootstrap(result)
        crew = Crew(self.whole, self.progress, self.constraint)
        if kinds[0] != "ufboot":
            crew.progress = self.progress.part(0, 0.1 if "ufboot" in kinds else 1)
            result = self._branch_test(result, crew, kinds[0])
            crew.progress = self.progress.part(0.1, 1)
        return self._ultrafast(result, crew) if "ufboot" in kinds else result

    @property
    def _seed(self) -> int:
        return self.settings.seed or 0

    @property
    def _replicates(self) -> int:
        return self.settings.replicates or QUICK_REPLICATES

    def _labelled(self, result: Result, kind: str, values: np.ndarray) -> Result:
        """`values` belong to the topology's `tree_ports`."""
        assert result.tree
        of_split = dict(
            zip(split_keys(to_tree(self.topology.back, self.twins.all_names))[1:].tolist(), values, strict=True)
        )
        support = np.array([of_split.get(key, np.nan) for key in split_keys(result.tree).tolist()])
        support = support.round(3 if kind == "abayes" else 1)
        support[~inner_branches(result.tree)] = np.nan
        counted = {} if kind == "abayes" else {"replicates": self._replicates}
        return replace(result, tree=result.tree.with_support(kind, support), values={**result.values, **counted})

    def _branch_test(self, result: Result, crew: Crew, kind: str) -> Result:
        sh_alrt, abayes = branch_tests(crew, self.topology, self._replicates, self._seed)
        result = self._labelled(result, kind, abayes if kind == "abayes" else sh_alrt)
        return _unfinished(result, "Stopped before every branch was tested.") if self.progress.stopping else result

    def _ultrafast(self, result: Result, crew: Crew) -> Result:
        found = ultrafast_bootstrap(crew, self.topology, self._replicates, self._seed)
        if not found.converged and self.progress.stopping:  # its first rounds give nearly every branch full support
            return _unfinished(result, "Stopped before the ultrafast bootstrap had settled, so it is not shown.")
        ending = "" if found.converged else "; the values had not settled, so check them with the standard bootstrap"
        line = f"Ultrafast bootstrap: {self._replicates:,} replicates, {found.rounds:,} rounds{ending}."
        return replace(self._labelled(result, "ufboot", found.support), summary=(*result.summary, line))

    def _bootstrap(self, result: Result) -> Result:
        ends = np.cumsum(self.reduced.site_counts).astype(int)
        groups = [sites[:, None] for sites in np.split(np.arange(ends[-1]), ends[:-1])]
        replicates = bootstrap(self._replicate, groups, self.settings.replicates, self._seed, self.progress)
        labelled = with_bootstrap(result, replicates)
        if self.settings.support == "bootstrap" or not replicates.count:
            return labelled
        assert result.tree
        tree = result.tree.with_support("transfer", transfer_support(result.tree, replicates.trees))
        return replace(labelled, tree=tree, summary=(*labelled.summary, "The values are transfer bootstrap support."))

    def _replicate(self, site_weights: np.ndarray, rng: np.random.Generator) -> Tree:
        """A search of its own, since a start from the main tree would favour that tree's branches."""
        by_partition = np.split(site_weights, np.cumsum(self.reduced.site_counts).astype(int)[:-1])
        drawn = zip(self.reduced.patterns, by_partition, strict=True)
        problem = self.reduced.reweighted([np.bincount(part.pattern_of_site, weights) for part, weights in drawn])
        effort = EFFORTS["normal" if self.settings.effort == "thorough" else "quick"]
        crew = Crew(problem, self.progress.silent(), self.constraint)
        best = search(crew, effort, int(rng.integers(1 << 62)), lambda best: None, None)
        topology = self.twins.restored(best.tree, problem.shortest)
        tree = to_tree(topology.back, self.twins.all_names, topology.length)
        return collapsed(tree, tree.length <= 2 * problem.shortest)  # a tie is no support


def _unfinished(result: Result, line: str) -> Result:
    return replace(result, summary=(*result.summary, line), stopped_early=True)
