"""The Yule, birth–death and Moran processes, event by event, and what each expects of a tree."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from string import ascii_uppercase

import numpy as np
from matplotlib.axes import Axes

from phylogui.data.tree import Tree
from phylogui.data.tree_edits import pruned
from phylogui.lessons.inputs import Number
from phylogui.lessons.lesson import Part, Step, ask, number
from phylogui.lessons.panels import Panel, beside, chart, theme
from phylogui.lessons.trees import tree_panel
from phylogui.methods.random_trees import (
    Replacement,
    birth_death_history,
    birth_death_tree,
    coalescent_tree,
    moran_history,
)
from phylogui.plot.colors import CATEGORIES, VERMILION
from phylogui.plot.tree.layout import lay_out
from phylogui.runtime.progress import Progress

_MOST_EVENTS_SHOWN, _DRAWS = 8, 300
_TAXA, _SEED = Number("taxa", "Taxa", 6, 3, 8), Number("seed", "Seed", 1, 1, 100)


def _history(tree: Tree, until: float, event: int = -1) -> Panel:
    y, depth, present = lay_out(tree, False).y, tree.depth, tree.depth.max()

    def plot(axes: Axes) -> None:
        for node, parent in list(enumerate(tree.parent.tolist()))[1:]:
            if depth[parent] <= until:
                xs = [depth[parent], depth[parent], min(depth[node], until)]
                axes.plot(xs, y[[parent, node, node]], color=theme().ink, lw=1.5)
        for tip in tree.tips[depth[tree.tips] <= until].tolist():
            if tree.labels[tip]:
                axes.text(present * 1.015, y[tip], tree.labels[tip], va="center")
            else:
                axes.plot(depth[tip], y[tip], "x", color=VERMILION, ms=8, mew=2)
        if event >= 0:
            axes.plot(depth[event], y[event], "o", color=theme().accent, ms=16, mfc="none", mew=2)
        axes.axvline(min(until, present), color=theme().muted, ls=":", lw=1)
        axes.set(xlim=(-0.04 * present, 1.06 * present), ylim=(y.max() + 0.6, y.min() - 0.6), yticks=[])
        axes.spines["left"].set_visible(False)

    return chart(plot, "Time since the first split", "")


def _just_after(history: Tree, node: int) -> float:
    depth = history.depth
    return min((depth[node] + depth[depth > depth[node]].min()) / 2, depth[node] + depth.max() / 30)


def _event_step(history: Tree, events: Sequence[int], place: int, death: float) -> Step:
    node, alive = events[place], 1 + sum(-1 if history.is_tip[each] else 1 for each in events[:place])
    wait, rate = history.depth[node] - history.depth[events[place - 1]], alive * (1 + death)
    lines = [
        f"rate of events = lineages × {'(λ + μ)' if death else 'λ'} = {alive} × {number(1 + death)} = {number(rate)}",
        f"mean wait = 1 / {number(rate)} = {number(1 / rate, 3)}; this wait was {number(wait, 3)}",
        *[f"chance of a split = λ / (λ + μ) = 1 / {number(1 + death)} = {1 / (1 + death):.2f}"] * bool(death),
    ]
    return Step(
        f"Event {place}: a lineage {'dies out' if history.is_tip[node] else 'splits'}",
        beside(_history(history, _just_after(history, node), node)),
        "\n".join(lines),
        "Any lineage is as likely as another to be next, whatever its age. The more there are, the sooner the next "
        "event comes; but the waits are exponential, so they vary widely around their mean.",
        ask(
            "How long is the mean wait for the next event?",
            number(1 / rate, 3),
            (number(value, 3) for value in (rate, 1 / (1 + death), 1 / (rate + 1 + death))),
        ),
    )


def _branching(progress: Progress, taxa: int, seed: int, death: float = 0.0) -> Iterator[Step]:
    names = ascii_uppercase[:taxa]
    history = birth_death_history(names, 1.0, death, np.random.default_rng(seed))
    events = [node for node in np.argsort(history.depth, kind="stable").tolist() if not history.labels[node]]
    yield Step(
        "The first split",
        beside(_history(history, _just_after(history, 0), 0)),
        "each lineage splits at the rate λ = 1\n"
        + (f"and dies out at the rate μ = {number(death)}" if death else "and none dies out")
        + f"\nthe number of lineages tends to grow as exp({'(λ − μ)' if death else 'λ'} t)",
        f"{'The birth–death process' if death else 'The Yule process'} describes how species arise"
        f"{' and vanish' if death else ''}, before any sequence is seen. This history is drawn from among those that "
        f"end with {taxa} living species.",
    )
    for place in range(1, min(len(events), _MOST_EVENTS_SHOWN + 1)):
        yield _event_step(history, events, place, death)
    tree, extinct = pruned(history, names), history.taxon_count - taxa
    yield Step(
        "The tree of the living",
        beside(_history(history, np.inf), tree_panel(tree, axis="time before the present")),
        f"1 lineage + {history.taxon_count - 1} splits − {extinct} extinct = {taxa} living species\n"
        f"age of their common ancestor: {number(tree.depth.max(), 3)}",
        "Sequences show only the splits with living descendants on both sides. Young lineages have had less time to "
        "die out, so extinction makes the visible splits crowd towards the present."
        if death
        else "All tips end at the present, so the tree is ultrametric. Without extinction, every split that ever "
        "happened can be seen in the tree of the living species.",
        outcome=tree,
    )
    yield _as_priors(taxa, death or 0.5, tree)


def _population(events: Sequence[Replacement], done: int, size: int, traced: bool = False) -> Panel:
    """Each line is a place in the population, in the colour of the founder that its occupant descends from."""
    times = [0.0, *(1.08 * events[0].age - event.age for event in events), 1.08 * events[0].age]
    founders, ancestral = [list(range(size))], [set(range(size))]
    for _, parent, replaced in events[:done]:
        founders.append([founders[-1][parent if place == replaced else place] for place in range(size)])
    for _, parent, replaced in events[::-1]:
        ancestral.insert(0, {parent if place == replaced else place for place in ancestral[0]})

    def plot(axes: Axes) -> None:
        for stage, row in enumerate(founders):
            end = times[stage + 1] if stage < done or done == len(events) else (times[stage] + times[stage + 1]) / 2
            for place, founder in enumerate(row):
                bold = traced and place in ancestral[stage]
                color = theme().ink if bold else theme().faded(CATEGORIES[founder], 0.4 if traced else 1)
                axes.plot([times[stage], end], [place] * 2, color=color, lw=3, solid_capstyle="butt")
                if stage == done and not traced:
                    axes.annotate(str(founder + 1), (end, place), (5, 0), textcoords="offset points", va="center")
        for stage, (_, parent, replaced) in enumerate(events[:done], 1):
            bold = replaced in ancestral[stage] if traced else stage == done
            arrow = {"arrowstyle": "->", "color": theme().faded(theme().ink, 1 if bold else 0.35), "lw": 1 + bold}
            ends = (times[stage], replaced), (times[stage], parent)
            axes.annotate("", *ends, arrowprops=arrow | {"shrinkA": 0, "shrinkB": 0})
        axes.set(
            xlim=(0, 1.04 * times[-1 if traced else min(_MOST_EVENTS_SHOWN + 1, len(times) - 1)]),
            ylim=(size - 0.5, -0.5),
        )
        axes.set_yticks(range(size), ascii_uppercase[:size])

    return chart(plot, "Time, in coalescent units", "Place in the population")


def _moran(progress: Progress, taxa: int, seed: int) -> Iterator[Step]:
    events, tree = moran_history(ascii_uppercase[:taxa], np.random.default_rng(seed))
    pairs, founders = taxa * (taxa - 1) // 2, list(range(1, taxa + 1))
    yield Step(
        "A population of constant size",
        beside(_population(events, 0, taxa)),
        f"N = {taxa} individuals, each the founder of a numbered line\nthe chance of each to take over = 1/{taxa}",
        "In the Moran process every birth is matched by a death: one individual reproduces, and its offspring takes "
        "the place of another. No line is fitter than any other.",
    )
    for done, (_, parent, replaced) in enumerate(events[:_MOST_EVENTS_SHOWN], 1):
        founders[replaced], (one, other) = founders[parent], (ascii_uppercase[parent], ascii_uppercase[replaced])
        line, count = founders[parent], founders.count(founders[parent])
        yield Step(
            f"Event {done}: the offspring of {one} replaces {other}",
            beside(_population(events, done, taxa)),
            f"lines left: {len(set(founders))} of {taxa}\nline {line} holds {count} of the {taxa} places\n"
            f"its chance to take over is now {count}/{taxa} = {count / taxa:.2f}",
            "Lines grow and shrink by chance alone, which is genetic drift. One that is lost never returns, so in the "
            "end everyone descends from a single founder.",
            ask(
                f"The offspring of {one} replaces {other}. How many places will line {line} hold?",
                str(count),
                (str(count + miss) for miss in (-1, 1, -2) if 0 < count + miss <= taxa),
            ),
        )
        if count == taxa:
            break
    yield Step(
        "Looking back: the coalescent",
        beside(_population(events, len(events), taxa, True), tree_panel(tree, axis="time before the present")),
        f"k lineages join at the rate k(k − 1)/2\nat first {taxa} × {taxa - 1}/2 = {pairs}, at last 1\n"
        f"mean age of the root = 2 × (1 − 1/{taxa}) = {2 - 2 / taxa:.2f}; here it is {tree.depth.max():.2f}",
        f"After {len(events)} events, trace the living back along the arrows: their lines join into a tree. Many "
        "lineages meet quickly and the last two slowly, so such trees tend to have short tips and a deep root.",
        outcome=tree,
    )
    yield _as_priors(taxa, 0.5, tree)


@cache
def _split_ages(taxa: int, death: float | None) -> np.ndarray:
    """Of all splits but the root's in many trees, as shares of the root's age. No `death` means the coalescent."""
    names, rng = ascii_uppercase[:taxa], np.random.default_rng(1)
    draw: Callable[[], Tree] = (
        partial(coalescent_tree, names, rng) if death is None else partial(birth_death_tree, names, 1.0, death, rng)
    )
    trees = (draw() for _ in range(_DRAWS))
    return np.sort(np.concatenate([1 - tree.depth[~tree.is_tip][1:] / tree.depth.max() for tree in trees]))


def _as_priors(taxa: int, death: float, tree: Tree) -> Step:
    kinds = {"Yule": 0.0, f"birth–death, μ = {number(death)}": death, "Moran (coalescent)": None}
    ages = {name: _split_ages(taxa, rate) for name, rate in kinds.items()}

    def plot(axes: Axes) -> None:
        for (name, values), dashes in zip(ages.items(), ("-", "--", ":"), strict=True):
            axes.plot(values, np.linspace(0, 1, len(values)), dashes, label=name)
        axes.legend(loc="lower right")

    curves = chart(plot, "Age, as a share of the root's", "Share of splits that are younger", f"{_DRAWS} trees of each")
    return Step(
        "The process as a prior",
        beside(tree_panel(tree, title="One draw"), curves, widths=(2, 3)),
        "posterior ∝ prior of the tree × likelihood\nthe median age of a split, as a share of the root's:\n"
        + "\n".join(f"{name}: {np.median(values):.2f}" for name, values in ages.items()),
        "A prior weighs each tree by how readily the process makes it. All three treat the taxa alike, and differ in "
        "when they expect the splits. Yule and birth–death suit species, and the coalescent a single population.",
        outcome=tree,
    )


PARTS = (
    Part("yule", "The Yule process", (_TAXA, replace(_SEED, default=4)), _branching),
    Part(
        "birth-death",
        "The birth–death process",
        (_TAXA, Number("death", "Death rate μ", 0.5, 0.05, 0.8, 0.05), _SEED),
        _branching,
    ),
    Part("moran", "The Moran process", (_TAXA, _SEED), _moran),
)
