"""Sequences evolved along a tree under a model."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import DNA, PROTEIN, standard
from phylogui.data.genetic_code import CODONS, STANDARD
from phylogui.data.genetic_code import genetic_code as code_numbered
from phylogui.data.tree import Tree
from phylogui.models.model import Model, bind
from phylogui.models.process import Eigen, Process, eigen, transition_matrices
from phylogui.models.sites import as_alignment, encode
from phylogui.models.spec import parse_model
from phylogui.runtime.errors import Refusal
from phylogui.runtime.memory import free_bytes, size_text
from phylogui.runtime.progress import Progress

_MOST_DRAWS_PER_SITE = 1000
_FEWEST_AT_ONCE = 1000
_BYTES_PER_SITE = 100  # for its rate, and for the draws on one branch


class Simulation(NamedTuple):
    """The tips' sequences, and the truth behind them: `states` is nodes × sites, and each site has one of `rates`."""

    alignment: Alignment
    states: np.ndarray
    rates: np.ndarray


def model_without_data(text: str, genetic_code: int = STANDARD, states: str = "01", user_matrix: str = "") -> Model:
    """A model to simulate under. Frequencies that would be counted are equal, and other values without braces are
    those that a fit starts from; `fitted` names them all. `states` are the symbols of Mk."""
    spec = parse_model(text)
    alphabet = {"protein": PROTEIN, "standard": standard(states)}.get(spec.kind, DNA)
    row = alphabet.states
    if spec.kind == "codon":
        letters = code_numbered(genetic_code).amino_acids
        row = "".join(codon for codon, letter in zip(CODONS, letters, strict=True) if letter != "*")
    return bind(
        spec, encode(Alignment.from_rows(["each state"], [row], alphabet), spec.kind, genetic_code), user_matrix
    )


def simulate(
    tree: Tree,
    model: Model,
    sites: int,
    seed: int | np.random.SeedSequence = 0,
    progress: Progress | None = None,
    branch_models: Mapping[int, Model] | None = None,
) -> Simulation:
    """A codon site is three columns. Under +ASC, constant sites are drawn again.

    `branch_models` give the branches above some nodes another rate matrix. The root's states, and the rate that each
    site keeps throughout, are always those of `model`.
    """
    if sites < 1:
        raise Refusal(f"A simulation needs at least one site, not {sites:,}.")
    require_lengths(tree)
    _require_room(sites * (tree.node_count + 2 * tree.taxon_count * len(model.state_names[0]) + _BYTES_PER_SITE))
    systems = {own: eigen(own.process()) for own in {model, *(branch_models or {}).values()}}
    by_node = [systems[(branch_models or {}).get(node, model)] for node in range(tree.node_count)]
    evolve = partial(_evolve, tree, model.process(), by_node, np.random.default_rng(seed))
    progress = progress or Progress()
    states, rates = (
        _variable_sites(tree, evolve, sites, progress) if model.spec.ascertained else evolve(sites, progress)
    )
    return Simulation(
        as_alignment(tree.tip_names, states[tree.tips], model.spec.kind, model.state_names), states, rates
    )


def require_lengths(tree: Tree) -> None:
    if len(wrong := 1 + np.flatnonzero(~(np.isfinite(tree.length[1:]) & (tree.length[1:] >= 0)))):
        below = tree.clade_names(int(wrong[0]))[0]
        raise Refusal(f"A branch above '{below}' has no length, or a negative one. Give each a length of 0 or more.")


def _require_room(size: int) -> None:
    if size > (free := free_bytes()):
        raise Refusal(
            f"This simulation needs about {size_text(size)} of memory, but only {size_text(free)} is free. Use fewer "
            "taxa or columns."
        )


def _evolve(
    tree: Tree, process: Process, systems: Sequence[Eigen], rng: np.random.Generator, sites: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    size, rates = len(process.frequencies), np.append(process.rates, 0.0)
    category = rng.choice(len(rates), sites, p=np.append(process.weights, process.invariant))
    first_row = category * size
    states = np.empty((tree.node_count, sites), np.uint8)
    states[0] = rng.choice(size, sites, p=process.frequencies)
    for node in range(1, tree.node_count):
        progress.check()
        progress.report(node / tree.node_count, "Simulating")
        states[node] = states[tree.parent[node]]
        _mutate(states[node], first_row, transition_matrices(systems[node], rates * tree.length[node]), rng)
    return states, rates[category]


def _mutate(states: np.ndarray, first_row: np.ndarray, matrices: np.ndarray, rng: np.random.Generator) -> None:
    """One draw decides each site. Most draws would be too high for any state to change, and are never made."""
    size = matrices.shape[-1]
    bounds = (matrices * (1 - np.eye(size))).cumsum(axis=-1).reshape(-1, size)
    most = min(bounds[:, -1].max(), 1.0)
    sites = rng.choice(len(states), rng.binomial(len(states), most), replace=False, shuffle=False)
    rows, draws = first_row[sites] + states[sites], most * rng.random(len(sites))
    changing = np.flatnonzero(draws < bounds[:, -1][rows])
    states[sites[changing]] = (draws[changing, None] < bounds.take(rows[changing], axis=0)).argmax(axis=1)


def _variable_sites(
    tree: Tree, evolve: Callable[[int, Progress], tuple[np.ndarray, np.ndarray]], sites: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    kept_states, kept_rates, found, batch = [], [], 0, max(sites, _FEWEST_AT_ONCE)
    for _ in range(-(-_MOST_DRAWS_PER_SITE * sites // batch)):
        states, rates = evolve(batch, progress.silent())
        variable = np.ptp(states[tree.tips], axis=0) > 0
        kept_states.append(states[:, variable])
        kept_rates.append(rates[variable])
        found += int(variable.sum())
        progress.report(found / sites, "Simulating")
        if found >= sites:
            return np.hstack(kept_states)[:, :sites], np.concatenate(kept_rates)[:sites]
    raise Refusal(
        f"+ASC keeps only variable sites, but on this tree fewer than 1 in {_MOST_DRAWS_PER_SITE:,} vary. Lengthen its "
        "branches, or leave out +ASC."
    )
