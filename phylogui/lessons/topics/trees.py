"""Reading trees: roots, scales, rotations, and how many trees there are."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from string import ascii_uppercase

import numpy as np
from matplotlib.axes import Axes

from phylogui.analysis.dating.settings import Dating
from phylogui.analysis.parsimony import tree_count
from phylogui.analysis.run import run
from phylogui.data.splits import clade_keys, inner_branches
from phylogui.data.tree import Tree
from phylogui.data.tree_edits import rerooted, unrooted
from phylogui.lessons.inputs import Newick, Number
from phylogui.lessons.lesson import Part, Step, ask, ask_number, number
from phylogui.lessons.panels import Panel, above, beside, chart, theme
from phylogui.lessons.trees import Marks, in_order, length_texts, tree_panel, unrooted_panel
from phylogui.lessons.words import group, power_of_ten, short
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress

_EXAMPLE = "(((Ant:0.08,Bee:0.14):0.28,Crab:0.25):0.05,(Deer:0.25,Eel:0.4):0.1);"
_TREE = Newick("tree", "Tree", _EXAMPLE)
_MOST_LISTED = 4


def _clades(tree: Tree) -> list[str]:
    inner = np.flatnonzero(~tree.is_tip)[1:]
    return sorted((group(sorted(tree.clade_names(node))) for node in inner), key=lambda name: (len(name), name))


def _clade_lines(tree: Tree) -> str:
    clades = _clades(tree) or ["none but the whole tree"]
    return f"clades: {', '.join(clades[:_MOST_LISTED])}{', …' * (len(clades) > _MOST_LISTED)}"


def _root_steps(progress: Progress, tree: Tree) -> Iterator[Step]:
    loose, count = unrooted(tree), len(tree.tips)
    pair = int(np.flatnonzero(~tree.is_tip)[tree.clade_size[~tree.is_tip].argmin()])
    clade = group(tree.clade_names(pair))
    marks = Marks({pair: "ancestor", 0: "root"}, bold=range(pair + 1, tree.end[pair]))
    yield Step(
        "A rooted tree tells who descends from whom",
        beside(tree_panel(tree, marks, cladogram=True)),
        f"tips: {count}, ancestors: {tree.node_count - count}, branches: {tree.node_count - 1}\n{_clade_lines(tree)}",
        f"Time runs from the root to the tips. A clade, such as {clade}, is an ancestor with all its descendants. "
        "Two taxa are more closely related if their last common ancestor is more recent.",
    )
    splits = [
        f"{group(side)} | {group([name for name in loose.tip_names if name not in side])}"
        for side in map(loose.clade_names, np.flatnonzero(inner_branches(loose)).tolist())
    ]
    branches = loose.node_count - 1
    yield Step(
        "Without a root, only splits are left",
        beside(
            tree_panel(tree, title="Rooted", cladogram=True), unrooted_panel(loose, title="Unrooted", cladogram=True)
        ),
        "\n".join([f"branches: {branches}, of which inner: {len(splits)}", *splits[:_MOST_LISTED]]),
        "Each inner branch splits the taxa in two, but does not say which side is a clade. Most methods give such a "
        "tree, since their models look the same forwards and backwards in time.",
        ask_number("With the root taken out, how many branches are left?", branches, branches + 1, branches - 1, count),
    )
    for node in range(1, loose.node_count):
        rooted, side = rerooted(loose, node), group(loose.clade_names(node))
        holds = clade_keys(tree)[pair] in clade_keys(rooted)
        yield Step(
            f"Root {node} of {branches}: on the branch to {side}",
            beside(
                unrooted_panel(loose, Marks(branches={node: "root"}, bold=[node]), "Unrooted", cladogram=True),
                tree_panel(rooted, Marks(bold=rooted.children(0).tolist()), "Rooted there", cladogram=True),
            ),
            f"{_clade_lines(rooted)}\n{clade} is {'not ' * (not holds)}a clade",
            "Any branch can hold the root. The splits stay the same, but the clades change. An outgroup, known to lie "
            "outside the rest, or a clock decides which root is right.",
            ask(f"With the root on the branch to {side}, is {clade} a clade?", "yes" if holds else "no", ("yes", "no")),
            rooted,
        )


def _kind_steps(progress: Progress, tree: Tree, age: int) -> Iterator[Step]:
    if tree.child_count[0] != 2 or not tree.depth.any():
        raise Refusal(
            "This lesson needs a rooted tree, with two branches at the top, and lengths above 0. Root it first."
        )
    tree = replace(tree, length=np.append(np.nan, tree.length[1:]), rooted=True)
    depths = tree.depth[tree.tips]
    slow, fast = (short(tree.tip_names[place]) for place in (depths.argmin(), depths.argmax()))
    cladogram, phylogram = (
        tree_panel(tree, title=name, cladogram=name == "Cladogram") for name in ("Cladogram", "Phylogram")
    )
    yield Step(
        "A cladogram shows only the branching order",
        beside(tree_panel(tree, cladogram=True)),
        _clade_lines(tree),
        "Its branch lengths mean nothing. Here they are chosen to line up the tips.",
    )
    tip = int(tree.tips[depths.argmax()])
    path = [node for node in range(1, tip + 1) if tree.end[node] > tip]
    yield Step(
        "A phylogram shows the amount of change",
        beside(tree_panel(tree, Marks(branches=length_texts(tree), bold=path))),
        f"root to {fast} = {' + '.join(number(tree.length[node]) for node in path)} = {number(depths.max())}\n"
        f"root to {slow} = {number(depths.min())}",
        "A length is the expected number of substitutions per site: rate × time. Only the horizontal lines count. "
        "Living tips are all equally old, so one that reaches further has changed faster.",
    )
    dated = run(tree, Dating(replicates=0, seed=1), progress.silent()).tree
    assert dated
    dated = in_order(replace(dated, length=dated.length * age / dated.depth.max()), tree.tip_names)
    ages = {node: number(age - dated.depth[node], 3) for node in np.flatnonzero(~dated.is_tip).tolist()}
    yield Step(
        "A chronogram shows time",
        beside(tree_panel(dated, Marks(ages), axis="million years ago")),
        f"age of the root = {age} million years (Myr), given\n"
        f"mean rate towards {fast} = {number(depths.max())} / {age} = {number(depths.max() / age, 3)} per Myr\n"
        f"mean rate towards {slow} = {number(depths.min())} / {age} = {number(depths.min() / age, 3)} per Myr",
        "All living tips line up at the present. Sequences alone give only rate × time, so the scale must come from "
        "a fossil or from sampling dates. The other ages here are those that fit one rate best.",
        ask("In a tree scaled to time, which living tip lies furthest from the root?", "none: all equal", (fast, slow)),
    )
    yield Step(
        "Three pictures of one tree",
        beside(cladogram, phylogram, tree_panel(dated, title="Chronogram")),
        "cladogram: no scale\nphylogram: substitutions per site\nchronogram: time",
        "The clades are the same in all three. Tips that line up do not prove a chronogram: look for the scale.",
        outcome=dated,
    )


def _rotation_steps(progress: Progress, tree: Tree) -> Iterator[Step]:
    inner = np.flatnonzero(~tree.is_tip).tolist()
    ways = [math.factorial(count) for count in tree.child_count[inner]]
    start = tree_panel(tree, title="As given", cladogram=True)
    yield Step(
        "A tree is like a mobile",
        beside(start),
        f"orders of the tips = {' × '.join(map(str, ways))} = {math.prod(ways):,}\n{_clade_lines(tree)}",
        "The children of any node can swap places. All these pictures show the same tree.",
    )
    rank = np.arange(tree.node_count)
    for node in inner:
        rank[tree.children(node)] *= -1
        turned, clade = tree.arranged(tree.parent, rank), group(tree.clade_names(node)) if node else "the root"
        place = int(np.flatnonzero(clade_keys(turned) == clade_keys(tree)[node])[0])
        marks = Marks(bold=turned.children(place).tolist())
        is_same = set(clade_keys(turned)) == set(clade_keys(tree))
        yield Step(
            f"Rotate at {clade}",
            beside(start, tree_panel(turned, marks, "Rotated", cladogram=True)),
            f"order: {', '.join(map(short, turned.tip_names))}\n{_clade_lines(turned)}",
            "The order of the tips changed, but no clade did. Neighbours on the page need not be close relatives, and "
            "the top or bottom tip is no more advanced than any other. Read the nodes, not the order.",
            ask(f"Does a rotation at {clade} change any clade?", "no" if is_same else "yes", ("yes", "no")),
            turned,
        )


def _grown(trees: Sequence[Tree]) -> list[Tree]:
    """With one more tip on each branch of each."""
    grown = []
    for tree in trees:
        fork, labels = tree.node_count, (*tree.labels, "", ascii_uppercase[len(tree.tips)])
        for node in range(1, fork):
            parent = np.append(tree.parent, [tree.parent[node], fork])
            parent[node] = fork
            grown.append(Tree(parent, np.full(len(parent), np.nan), labels).arranged(parent))
    return grown


def _with_newest_bold(tree: Tree) -> Panel:
    return unrooted_panel(tree, Marks(bold=[tree.labels.index(max(tree.tip_names))]))


def _count_steps(progress: Progress, taxa: int) -> Iterator[Step]:
    three = [Tree.from_parents(np.array([3, 3, 3, -1]), np.full(4, np.nan), "ABC")]
    four = _grown(three)
    five = _grown(four)
    yield Step(
        "Three taxa have one unrooted tree",
        beside(unrooted_panel(three[0])),
        "trees = 1\nbranches = 2 × 3 − 3 = 3",
        "We count trees in which each ancestor has two children. An unrooted one of n taxa has 2n − 3 branches, and "
        "the next taxon can join any of them.",
    )
    yield Step(
        "Four taxa have three",
        beside(*map(_with_newest_bold, four)),
        f"trees = 1 × 3 = {len(four)}\nbranches = 2 × 4 − 3 = 5",
        "D joins the branch to A, to B or to C. Each choice gives another tree, and two more branches.",
        ask_number("How many trees can be made by adding D?", len(four), 1, 4, 6),
    )
    yield Step(
        "Five taxa have fifteen",
        beside(*(above(*map(_with_newest_bold, five[column::5])) for column in range(5))),
        f"trees = 1 × 3 × 5 = {len(five)}\nbranches = 2 × 5 − 3 = 7",
        "Each row is one of the three trees, with E on each of its five branches. No tree arises twice, since taking "
        "E away leads back to just one.",
        ask_number("How many trees can be made by adding E?", len(five), 5, 8, 12),
    )
    yield Step(
        f"{taxa} taxa have {tree_count(taxa)}",
        beside(chart(lambda axes: _plot_counts(axes, taxa), "taxa", "trees")),
        f"unrooted: (2n − 5)!! = 1 × 3 × … × {2 * taxa - 5} = {tree_count(taxa)}\n"
        f"rooted: (2n − 3)!! = {tree_count(taxa + 1)}",
        "A root is placed like one more taxon. The numbers grow faster than any exponential, so beyond about a dozen "
        "taxa no program tries every tree. Searches must cut corners.",
    )


def _plot_counts(axes: Axes, taxa: int) -> None:
    sizes = np.arange(3, taxa + 2)
    counts = np.cumprod(2.0 * sizes - 5)
    axes.semilogy(sizes[:-1], counts[1:], "--", label="rooted")
    axes.semilogy(sizes[:-1], counts[:-1], label="unrooted")
    axes.yaxis.set_major_formatter(lambda value, _: power_of_ten(value))
    axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    for count, meaning in (3.156e16, "a year, at a billion trees a second"), (1e80, "atoms in the observable universe"):
        if count < counts[-1]:
            axes.axhline(count, color=theme().muted, linewidth=0.8)
            is_low = count < counts[-1] ** 0.5
            axes.text(
                taxa if is_low else 3 + taxa / 6,
                count / counts[-1] ** 0.015,
                meaning,
                ha="right" if is_low else "left",
                va="top",
                color=theme().muted,
            )


PARTS = (
    Part("roots", "Rooted and unrooted", (_TREE,), _root_steps),
    Part(
        "kinds",
        "Cladogram, phylogram, chronogram",
        (replace(_TREE, needs_lengths=True), Number("age", "Age of the root, million years", 600, 1, 1000)),
        _kind_steps,
    ),
    Part("rotations", "Rotations change nothing", (_TREE,), _rotation_steps),
    Part("counting", "How many trees?", (Number("taxa", "Taxa", 55, 6, 100),), _count_steps),
)
