"""What a fitted tree and model say, as the values, arrays and summary of a result."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

import numpy as np

from phylogui.analysis.likelihood.setup import Setup
from phylogui.analysis.result import Result
from phylogui.analysis.settings import Settings
from phylogui.data.tree import Tree
from phylogui.formats.nexus.charsets import columns_text
from phylogui.methods.likelihood.exact import site_values
from phylogui.methods.likelihood.layout import LONGEST_BRANCH
from phylogui.methods.likelihood.problem import Problem
from phylogui.methods.likelihood.selection import information_scores
from phylogui.methods.topology import Topology
from phylogui.runtime.errors import listed
from phylogui.runtime.words import signed

Row = dict[str, Any]


def fitted_result(
    title: str, setup: Setup, problem: Problem, topology: Topology, tree: Tree, table: Sequence[Row] = ()
) -> Result:
    """`problem` has all the taxa, and `tree` is the `topology` as the user will see it."""
    sites, parts = site_values(problem, topology), setup.parts
    value, partition_of_site = float(sites.log_likelihoods.sum()), _partition_of_site(problem)
    parameters = problem.parameter_count + branch_count(tree)
    entries = list(_partition_entries(setup, problem, np.bincount(partition_of_site, sites.log_likelihoods)))
    values = {
        "log_likelihood": value,
        "model": ", ".join(entry["model"] for entry in entries),
        "fitted": ", ".join(entry["fitted"] for entry in entries),
        "tree_length": float(np.nansum(tree.length[1:])),
        "length_unit": length_unit(setup),
        "parameters": parameters,
        **information_scores(value, parameters, problem.sites),
        "partitions": entries,
        **({"criterion": setup.settings.criterion, "table": list(table)} if table else {}),
    }
    column_rates = np.zeros(setup.alignment.column_count)
    for place, part in enumerate(parts):
        rates = sites.rates[partition_of_site == place]
        column_rates[part.columns] = rates.repeat(len(part.columns) // len(rates))
    arrays = {
        "site_columns": np.concatenate([part.site_columns for part in parts]),
        "site_partitions": partition_of_site,
        "site_log_likelihoods": sites.log_likelihoods[None],
        "column_rates": column_rates,
    }
    name = values["model"] if len(parts) == 1 else f"{len(parts)} partitions"
    return Result(
        cast(Settings, setup.settings),
        f"{title}, {name}",
        tree,
        (),
        values,
        arrays,
        (*_summary(values, tree), *setup.remarks),
    )


def length_unit(setup: Setup) -> str:
    return f"substitutions per {'codon' if all(part.sites.kind == 'codon' for part in setup.parts) else 'site'}"


def branch_count(tree: Tree) -> int:
    """The two branches at a root count as one."""
    return tree.node_count - 1 - int(tree.child_count[0] == 2)


def _partition_of_site(problem: Problem) -> np.ndarray:
    return np.repeat(np.arange(len(problem.models)), problem.site_counts.astype(int))


def _partition_entries(setup: Setup, problem: Problem, values: np.ndarray) -> Iterator[Row]:
    for part, model, speed, value in zip(setup.parts, problem.models, problem.speeds, values, strict=True):
        facts = {"columns": columns_text(part.columns), "sites": len(part.site_columns), "log_likelihood": float(value)}
        yield {**model.describe(), "name": part.name, "model": model.name, "rate": float(speed), **facts}


def _summary(values: Row, tree: Tree) -> Iterator[str]:
    yield f"Log-likelihood: {signed(values['log_likelihood'], 3)}"
    chosen = {row["partition"] for row in values.get("table", ())}
    for entry in values["partitions"]:
        many = len(values["partitions"]) > 1
        heading = f"{entry['name']} ({entry['sites']:,} sites, rate {entry['rate']:.3g})" if many else "Model"
        how = f", chosen by {values['criterion'].upper().replace('CC', 'Cc')}" if entry["name"] in chosen else ""
        named = {"kappa": "kappa", "dn_ds": "dN/dS", "alpha": "alpha", "invariant": "invariant share"}
        details = [f"{label} {entry[key]:.3g}" for key, label in named.items() if key in entry]
        yield "; ".join([f"{heading}: {entry['model']}{how}", *details])
    yield f"Tree length: {values['tree_length']:.4g} {values['length_unit']}"
    yield f"BIC: {signed(values['bic'])}; AIC: {signed(values['aic'])}; {values['parameters']:,} parameters"
    if len(saturated := np.flatnonzero(tree.length[1:] > 0.999 * LONGEST_BRANCH) + 1):
        yield _overlong(tree, saturated)


def _overlong(tree: Tree, nodes: np.ndarray) -> str:
    if tree.length[nodes].max() > 2 * LONGEST_BRANCH:  # which no fit gives
        return "These lengths are too long to be substitutions per site. Choose 'Fit the lengths' (--optimize)."
    clades = (tree.clade_names(node) for node in nodes[:3].tolist())
    ends = ", ".join(f"the clade of {listed(names, 2)}" if names[1:] else listed(names) for names in clades)
    more = f", and {len(nodes) - 3:,} more" if len(nodes) > 3 else ""
    return (
        f"The longest length allowed was reached on the branch to {ends}{more}: check for unrelated or misaligned data."
    )
