"""Sequences evolved along a tree under a model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import DNA, PROTEIN, standard
from phylogui.data.genetic_code import CODONS, STANDARD
from phylogui.data.genetic_code import genetic_code as code_numbered
from phylogui.data.tree import Tree
from phylogui.models.model import Model, bind
from phylogui.models.process import Eigen, eigen, transition_matrices
from phylogui.models.sites import as_alignment, encode
from phylogui.models.spec import parse_model
from phylogui.runtime.errors import Refusal
from phylogui.runtime.memory import free_bytes, size_text
from phylogui.runtime.progress import Progress

_MOST_DRAWS_PER_SITE = 1000
_FEWEST_AT_ONCE = 1000
_SITES_AT_ONCE = 100_000
_BYTES_PER_SITE = 32  # for its rate and its category


class Simulation(NamedTuple):
    """The tips' sequences, and the true rate of each site."""

    alignment: Alignment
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
    if tree.node_count < 2:
        raise Refusal("The tree has no branch to evolve along. Give it two or more tips.")
    require_lengths(tree)
    _require_room(sites * (tree.taxon_count * len(model.state_names[0]) + _BYTES_PER_SITE))
    systems = {own: eigen(own.process()) for own in {model, *(branch_models or {}).values()}}
    by_node = [systems[(branch_models or {}).get(node, model)] for node in range(tree.node_count)]
    evolve = partial(_evolve, tree, model, by_node, np.random.default_rng(seed))
    progress = progress or Progress()
    cells, rates = _variable_sites(evolve, sites, progress) if model.spec.ascertained else evolve(sites, progress)
    first_site = as_alignment(tree.tip_names, np.zeros((tree.taxon_count, 1), int), model.spec.kind, model.state_names)
    return Simulation(replace(first_site, cells=cells.reshape(tree.taxon_count, -1)), rates)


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
    tree: Tree, model: Model, systems: Sequence[Eigen], rng: np.random.Generator, sites: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """The cells, as tips × sites × the symbols of a state, and the rates. An ancestor is kept only until its last
    child is made, since fresh memory costs more time than the changes do."""
    process, symbols = model.process(), np.array([list(name.encode()) for name in model.state_names], np.uint8)
    rates = np.append(process.rates, 0.0)
    category = rng.choice(len(rates), sites, p=np.append(process.weights, process.invariant))
    groups = [np.flatnonzero(category == number) for number in range(len(process.rates))]
    cells = np.empty((tree.taxon_count, sites, symbols.shape[1]), np.uint8)
    ancestors = {0: rng.choice(len(symbols), sites, p=process.frequencies).astype(np.uint8)}
    for node, parent in enumerate(tree.parent[1:].tolist(), 1):
        progress.check()
        progress.report(node / tree.node_count, "Simulating")
        states = ancestors.pop(parent) if tree.end[node] == tree.end[parent] else ancestors[parent].copy()
        matrices = transition_matrices(systems[node], process.rates * tree.length[node])
        for group, bounds in zip(groups, (matrices * (1 - np.eye(len(symbols)))).cumsum(axis=-1), strict=True):
            for start in range(0, len(group), _SITES_AT_ONCE):
                _mutate(states, group[start : start + _SITES_AT_ONCE], bounds, rng)
        if tree.is_tip[node]:
            symbols.take(states, axis=0, out=cells[tree.tip_range[0][node]], mode="clip")
        else:
            ancestors[node] = states
    return cells, rates[category]


def _mutate(states: np.ndarray, sites: np.ndarray, bounds: np.ndarray, rng: np.random.Generator) -> None:
    """One draw decides each site; `bounds` has, for each state, the running sum of its chances to become another.

    On a short branch most draws would be too high for any change, and are never made. The others fall on the sites
    as a Poisson process, and the last that a site gets counts.
    """
    if (most := bounds[:, -1].max()) < 0.5:
        sites = sites[rng.integers(len(sites), size=rng.poisson(-np.log1p(-most) * len(sites)))]
    else:
        most = 1.0
    old, draws = states[sites], most * rng.random(len(sites))
    new = (draws >= bounds.T.take(old, axis=1)).sum(axis=0, dtype=np.uint8)
    states[sites] = np.where(new < len(bounds), new, old)


def _variable_sites(
    evolve: Callable[[int, Progress], tuple[np.ndarray, np.ndarray]], sites: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    kept_cells, kept_rates, found, batch = [], [], 0, max(sites, _FEWEST_AT_ONCE)
    for _ in range(-(-_MOST_DRAWS_PER_SITE * sites // batch)):
        cells, rates = evolve(batch, progress.silent())
        variable = (cells != cells[0]).any(axis=(0, 2))
        kept_cells.append(cells[:, variable])
        kept_rates.append(rates[variable])
        found += int(variable.sum())
        progress.report(found / sites, "Simulating")
        if found >= sites:
            return np.hstack(kept_cells)[:, :sites], np.concatenate(kept_rates)[:sites]
    raise Refusal(
        f"+ASC keeps only variable sites, but on this tree fewer than 1 in {_MOST_DRAWS_PER_SITE:,} vary. Lengthen its "
        "branches, or leave out +ASC."
    )
