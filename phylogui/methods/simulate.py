"""Sequences evolved along a tree under a model."""

from typing import NamedTuple

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import DNA, PROTEIN, standard
from phylogui.data.genetic_code import CODONS, STANDARD
from phylogui.data.genetic_code import genetic_code as code_numbered
from phylogui.data.tree import Tree
from phylogui.models.model import Model, bind
from phylogui.models.process import Process, eigen, transition_matrices
from phylogui.models.sites import as_alignment, encode
from phylogui.models.spec import parse_model
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress

_MOST_DRAWS_PER_SITE = 1000
_FEWEST_AT_ONCE = 1000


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
    tree: Tree, model: Model, sites: int, seed: int | np.random.SeedSequence = 0, progress: Progress | None = None
) -> Simulation:
    """A codon site is three columns. Under +ASC, constant sites are drawn again."""
    if sites < 1:
        raise Refusal(f"A simulation needs at least one site, not {sites:,}.")
    if len(wrong := 1 + np.flatnonzero(~(np.isfinite(tree.length[1:]) & (tree.length[1:] >= 0)))):
        below = tree.clade_names(int(wrong[0]))[0]
        raise Refusal(f"A branch above '{below}' has no length, or a negative one. Give each a length of 0 or more.")
    rng, process, progress = np.random.default_rng(seed), model.process(), progress or Progress()
    states, rates = (_variable_sites if model.spec.ascertained else _evolve)(tree, process, sites, rng, progress)
    return Simulation(
        as_alignment(tree.tip_names, states[tree.tips], model.spec.kind, model.state_names), states, rates
    )


def _evolve(
    tree: Tree, process: Process, sites: int, rng: np.random.Generator, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    size, system = len(process.frequencies), eigen(process)
    rates = np.append(process.rates, 0.0)
    category = rng.choice(len(rates), sites, p=np.append(process.weights, process.invariant))
    first_row = category * size
    states = np.empty((tree.node_count, sites), np.uint8)
    states[0] = rng.choice(size, sites, p=process.frequencies)
    for node in range(1, tree.node_count):
        progress.check()
        progress.report(node / tree.node_count, "Simulating")
        states[node] = states[tree.parent[node]]
        _mutate(states[node], first_row, transition_matrices(system, rates * tree.length[node]), rng)
    return states, rates[category]


def _mutate(states: np.ndarray, first_row: np.ndarray, matrices: np.ndarray, rng: np.random.Generator) -> None:
    """One draw decides each site. Most draws are too high for any state to change, and are never looked up."""
    size = matrices.shape[-1]
    bounds = (matrices * (1 - np.eye(size))).cumsum(axis=-1).reshape(-1, size)
    draws = rng.random(len(states))
    sites = np.flatnonzero(draws < bounds[:, -1].max())
    rows = first_row[sites] + states[sites]
    changing = draws[sites] < bounds[rows, -1]
    sites, rows = sites[changing], rows[changing]
    states[sites] = (draws[sites, None] < bounds[rows]).argmax(axis=1)


def _variable_sites(
    tree: Tree, process: Process, sites: int, rng: np.random.Generator, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    kept_states, kept_rates, found, batch = [], [], 0, max(sites, _FEWEST_AT_ONCE)
    for _ in range(-(-_MOST_DRAWS_PER_SITE * sites // batch)):
        states, rates = _evolve(tree, process, batch, rng, progress.silent())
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
