"""What one horizontal transfer does to a gene tree."""

from collections.abc import Iterator

import numpy as np

from phylogui.data.splits import clade_keys
from phylogui.data.tree import Tree
from phylogui.data.tree_edits import without_unary_nodes
from phylogui.lessons.inputs import Input, Newick
from phylogui.lessons.lesson import Part, Step, ask, number
from phylogui.lessons.panels import beside
from phylogui.lessons.topics.genes.duplication import events_panel, rooted_binary, species_panel
from phylogui.lessons.topics.genes.tubes import tubes
from phylogui.lessons.trees import Marks, tree_panel
from phylogui.lessons.words import group, short
from phylogui.methods.compare.reconciliation import DUPLICATION, reconcile
from phylogui.runtime.errors import Refusal, listed
from phylogui.runtime.progress import Progress


def _tip(species: Tree, name: str, role: str) -> int:
    if name not in species.tip_names:
        raise Refusal(f"{role}: there is no species '{name}'. Use one of {listed(species.tip_names, 8)}.")
    return int(species.tips[species.tip_names.index(name)])


def _transferred(species: Tree, donor: int, recipient: int) -> tuple[Tree, float]:
    """The gene tree, and the age of a transfer halfway through the time that both species have existed."""
    pair, fork = [donor, recipient], species.node_count
    start, end = species.depth[species.parent[pair]].max(), species.depth[pair].min()
    if start >= end:
        raise Refusal("The donor and the recipient never lived at the same time. Give all tips the same depth.")
    parent, depth = np.append(species.parent, species.parent[donor]), np.append(species.depth, (start + end) / 2)
    parent[pair] = fork
    gene = Tree(parent.copy(), np.where(parent < 0, np.nan, depth - depth[parent]), (*species.labels, ""), rooted=True)
    return without_unary_nodes(gene.arranged(parent, np.append(np.arange(fork), donor))), depth.max() - depth[fork]


def _conflicts(tree: Tree, other: Tree) -> list[int]:
    return np.flatnonzero(~np.isin(clade_keys(tree), clade_keys(other))).tolist()


def _steps(progress: Progress, species: Tree, donor: str, recipient: str) -> Iterator[Step]:
    species = rooted_binary(species, "Species tree")
    giver, taker = _tip(species, donor, "Donor"), _tip(species, recipient, "Recipient")
    if giver == taker:
        raise Refusal("The donor and the recipient are the same species. Change one of them.")
    (gene, age), donor, recipient = _transferred(species, giver, taker), short(donor), short(recipient)
    parted = species.depth.max() - species.depth[species.common_ancestor([giver, taker])]
    yield Step(
        "Genes usually follow their species",
        beside(tubes(species, title="Species tree"), tree_panel(species, title="An inherited gene")),
        f"{donor} and {recipient} parted {number(parted)} time units ago\nso did their copies of this gene",
        "A gene that only passes from parents to offspring splits whenever the species do. Its tree then has the "
        "same shape as theirs.",
    )
    crossing, lost = tubes(species, title="Species tree", transfer=(giver, taker, age)), _conflicts(species, gene)
    marks = Marks(bold=[gene.labels.index(species.labels[tip]) for tip in (giver, taker)])
    yield Step(
        f"A gene jumps from {donor} to {recipient}",
        beside(crossing, tree_panel(gene, marks, "The transferred gene")),
        f"time since the species parted: {number(parted)}; since their copies did: {number(age)}\n"
        f"clades of species that the gene tree lacks: {len(lost)}"
        + "\n" * bool(lost)
        + ", ".join(group(species.clade_names(node)) for node in lost),
        "A plasmid or a virus carries the gene across, and it replaces the recipient's own. The two copies are now "
        "more alike than their species' age allows. Other genes are untouched, and still give the species tree.",
        ask(
            f"A gene of {donor} replaces that of {recipient}. Whose copy is then closest to that of {recipient}?",
            donor,
            (short(name) for name in species.tip_names if name != species.labels[taker]),
        ),
    )
    found = reconcile(gene, species, {name: name for name in species.tip_names})
    assert found.losses is not None
    duplications, inner = int((found.event == DUPLICATION).sum()), np.flatnonzero(~gene.is_tip).tolist()
    yield Step(
        "Could duplication and loss explain it?",
        beside(events_panel(found, species, inner, losses=True), species_panel(species), widths=(3, 2)),
        f"with transfer: 1 event\nwithout it, duplications (D): {duplications}, and losses: {found.losses.sum()}",
        "Old duplications and just the right losses can mimic any transfer, but take more events. They also predict "
        "that the two copies are older than their species, whereas a transfer makes them younger."
        if duplications
        else "A transfer between sister species leaves the shape of the tree as it was. Only the copies' youth, "
        "compared with other genes, gives it away.",
        outcome=found,
    )


_INPUTS = (
    Newick("species", "Species tree", "(((A:2,B:2):2,C:4):2,(D:3,E:3):3);", 3, 8, needs_lengths=True),
    Input("donor", "Donor", "D"),
    Input("recipient", "Recipient", "B"),
)
PART = Part("transfer", "Horizontal transfer", _INPUTS, _steps)
