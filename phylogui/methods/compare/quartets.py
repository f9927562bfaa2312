"""The quartets of a set of gene trees, counted without listing them, and the species tree that has the most.

Around a node of a gene tree, each branch leads to a part of its taxa. A quartet ab|cd has exactly one node at which a
and b lie in two parts and c and d together in a third, so products of the parts' counts add up to the quartets.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from phylogui.data.matrix import DistanceMatrix
from phylogui.data.splits import split_keys, taxon_keys
from phylogui.data.tree import Tree
from phylogui.data.tree_edits import unrooted
from phylogui.methods.compare.corners import corners_of, sums_before
from phylogui.runtime.errors import Refusal, listed
from phylogui.runtime.progress import Progress

MOST_SPECIES = 2000
_SUBSETS = 4  # of the genes, each of which gives one more starting tree


class GeneQuartets:
    """The genes' tips laid end to end, with a range of them for each part. Taxa outside `names` are absent."""

    def __init__(self, genes: Sequence[Tree], names: Sequence[str]) -> None:
        self._place = {name: place for place, name in enumerate(names)}
        genes = [unrooted(gene) for gene in genes]
        self._taxon = np.array([self._place.get(name, len(names)) for gene in genes for name in gene.tip_names])
        offsets = sums_before(np.array([len(gene.tips) for gene in genes]))
        tables = [_parts_of(gene) + offset for gene, offset in zip(genes, offsets, strict=False)]
        node, self._start, self._stop, self._gene_start, self._gene_stop = np.concatenate(tables, axis=1)
        self._is_above = self._start > self._stop
        self._node = np.cumsum(np.diff(node, prepend=node[:1]) != 0)
        self._known: dict[bytes, np.ndarray] = {}

    def around_branches(self, tree: Tree, progress: Progress) -> np.ndarray:
        """For each node of an `unrooted` tree, how many quartets of its branch the gene trees resolve as it does, and
        as its two rivals do (3 × nodes)."""
        corners, counts = corners_of(tree), np.zeros((tree.node_count, 3))
        circle = np.tile(self._taxa_of(tree), 2)
        keys = corners.sums(sums_before(taxon_keys(tree.tip_names))).T
        for node, starts, stops, key in zip(*corners, keys, strict=True):
            progress.check()
            order = key.argsort()  # a search meets the same four groups in every order
            if (name := key[order].tobytes()) not in self._known:
                self._known[name] = self._arrangements([circle[starts[group] : stops[group]] for group in order])
            rank = order.argsort()
            counts[node] += self._known[name][(rank[0] ^ rank[1:]) - 1]
        return counts.T

    def score(self, tree: Tree, progress: Progress) -> float:
        """How many of the gene trees' quartets a binary `unrooted` tree has. Each is met at two of its nodes."""
        taxa, total = self._taxa_of(tree), 0.0
        first, stop = tree.tip_range
        for node in np.flatnonzero(~tree.is_tip).tolist():
            progress.check()
            start, middle, end = first[node], stop[node + 1], stop[tree.end[node + 1]]
            x, y, z = map(self._counts, (taxa[start:middle], taxa[middle:end], np.append(taxa[:start], taxa[end:])))
            total += sum((c * (c - 1)) @ self._apart(a, b) for a, b, c in ((x, y, z), (x, z, y), (y, z, x))) / 4
        return total

    def _taxa_of(self, tree: Tree) -> np.ndarray:
        return np.array([self._place[name] for name in tree.tip_names])

    def _arrangements(self, groups: Sequence[np.ndarray]) -> np.ndarray:
        a, b, c, d = map(self._counts, groups)
        return np.array([(c * d) @ self._apart(a, b), (b * d) @ self._apart(a, c), (b * c) @ self._apart(a, d)])

    def _counts(self, taxa: np.ndarray) -> np.ndarray:
        """How many of these taxa each part has."""
        member = np.zeros(len(self._place) + 1)
        member[taxa] = 1
        before = sums_before(member[self._taxon])
        whole = before[self._gene_stop] - before[self._gene_start]
        return before[self._stop] - before[self._start] + self._is_above * whole

    def _apart(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """For each part, the pairs that lie in two different other parts of its node."""
        rest_a, rest_b, together = (np.bincount(self._node, values)[self._node] - values for values in (a, b, a * b))
        return rest_a * rest_b - together


def _parts_of(gene: Tree) -> np.ndarray:
    """A column for each part: a number for its node, its range of tips, and the gene's. The part above a node is all
    but the node's clade, and has that clade's range backwards."""
    (first, stop), above = gene.tip_range, np.flatnonzero(~gene.is_tip)[1:]
    node = (np.cumsum(~gene.is_tip) - 1)[np.append(gene.parent[1:], above)]
    ranges = np.append(first[1:], stop[above]), np.append(stop[1:], first[above])
    return np.array([node, *ranges, 0 * node, 0 * node + len(gene.tips)])[:, node.argsort(kind="stable")]


def quartet_count(genes: Sequence[Tree]) -> float:
    """All the sets of four tips, resolved or not."""
    tips = np.array([len(gene.tips) for gene in genes], float)
    return float((tips * (tips - 1) * (tips - 2) * (tips - 3)).sum() / 24)


def species_tree(genes: Sequence[Tree], progress: Progress | None = None) -> tuple[Tree, float]:
    """An unrooted tree without lengths that no interchange improves, and how many of the genes' quartets it has.

    Each climb starts from the BIONJ tree of the mean numbers of branches between taxa (Liu and Yu 2011).
    """
    progress = progress or Progress()
    names = tuple(sorted({name for gene in genes for name in gene.tip_names}))
    if len(names) > MOST_SPECIES:
        raise Refusal(f"The gene trees have {len(names):,} taxa, but a species tree takes at most {MOST_SPECIES:,}.")
    if not quartet_count(genes):
        raise Refusal("No gene tree has four tips, so there are no quartets to count. Add larger gene trees.")
    _require_linked(genes, names)
    quartets, found = GeneQuartets(genes, names), {}
    for number, start in enumerate(_starting_trees(genes, names, progress)):
        progress.report(number / (_SUBSETS + 1), "Searching")
        tree = _climbed(start, quartets, progress)
        if (shape := np.unique(split_keys(tree)).tobytes()) not in found:
            found[shape] = tree, quartets.score(tree, progress)
    return max(found.values(), key=lambda pair: pair[1])


def _require_linked(genes: Sequence[Tree], names: Sequence[str]) -> None:
    """A taxon that is in no quartet, or in genes that share nothing with the rest, would be placed by chance."""
    waiting = sorted((set(gene.tip_names) for gene in genes if len(gene.tips) > 3), key=len)
    linked = waiting.pop()
    while joining := [taxa for taxa in waiting if taxa & linked and not taxa <= linked]:
        linked = linked.union(*joining)
    if loose := sorted(set(names) - linked):
        raise Refusal(
            f"No gene tree of four or more tips links {listed(loose)} with the other taxa. Name each species the same "
            "in all the gene trees, or leave these out."
        )


def _starting_trees(genes: Sequence[Tree], names: tuple[str, ...], progress: Progress) -> Iterator[Tree]:
    from phylogui.methods.distance.trees import joined_tree

    place = {name: number for number, name in enumerate(names)}
    tallies = np.zeros((min(_SUBSETS, len(genes)), 2, len(names), len(names)), np.float32)
    for number, gene in enumerate(map(unrooted, genes)):
        progress.check()
        taxa = [place[name] for name in gene.tip_names]
        steps, times = tallies[number % _SUBSETS]
        steps[np.ix_(taxa, taxa)] += _branches_between(gene)
        times[np.ix_(taxa, taxa)] += 1
    steps, times = tallies.sum(axis=0, dtype=float)
    overall = np.where(times > 0, steps / np.maximum(times, 1), steps.sum() / times.sum())
    for mean in overall, *((steps + overall) / (times + 1) for steps, times in tallies):
        triangle = DistanceMatrix.from_square(names, mean).values.copy()
        tree = unrooted(joined_tree(triangle, names, "bionj", progress.silent()))
        yield replace(tree, length=np.full(tree.node_count, np.nan))


def _branches_between(tree: Tree) -> np.ndarray:
    level, (first, stop) = tree.sum_from_root(np.ones(tree.node_count)), tree.tip_range
    meeting = np.diag(level[tree.tips] / 2)
    for node, parent in enumerate(tree.parent[1:].tolist(), 1):
        meeting[first[node] : stop[node], stop[node] : stop[parent]] = level[parent]
    return level[tree.tips][:, None] + level[tree.tips] - 2 * (meeting + meeting.T)


def _climbed(tree: Tree, quartets: GeneQuartets, progress: Progress) -> Tree:
    """An interchange alters only its own branch's quartets, so the gains of branches that do not touch add up."""
    while True:
        counts = quartets.around_branches(tree, progress)
        gains, parent, touched = counts.max(axis=0) - counts[0], tree.parent.copy(), set[int]()
        if not gains.any():
            return tree
        for node in np.argsort(-gains, kind="stable")[: np.count_nonzero(gains)].tolist():
            above = int(tree.parent[node])
            if not touched & {node, above}:
                touched |= {node, above}
                leaving, joining = _interchange(tree, node, int(counts[:, node].argmax()))
                parent[[leaving, joining]] = above, node
        tree = tree.arranged(parent)


def _interchange(tree: Tree, node: int, rival: int) -> tuple[int, int]:
    """The child and the sibling of a node whose exchange gives this rival of its branch."""
    siblings = tree.children(tree.parent[node]).tolist()
    sibling = siblings[(siblings.index(node) + 1) % len(siblings)]
    is_third_group = sibling > node or len(siblings) == 3
    return int(tree.children(node)[int((rival == 1) == is_third_group)]), sibling
