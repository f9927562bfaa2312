"""The sampled trees and traces of a result, for figures and for other programs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from phylogui.analysis.bayes.checkpoint import samples_by_run
from phylogui.analysis.result import Result
from phylogui.data.contents import Contents
from phylogui.data.tree import Tree
from phylogui.formats.atomic import replacing
from phylogui.formats.files import write_file
from phylogui.formats.names import PLAIN
from phylogui.methods.bayes.posterior import tree_of

_MRBAYES_NAMES = {"log_likelihood": "LnL", "tree_length": "TL"}


def sampled_trees(result: Result, names: Sequence[str], most: int) -> list[Tree]:
    """Evenly spread over the samples after the burn-in. `names` are those of the alignment."""
    count, rooted = len(result.arrays["trace_rounds"]), "root_height" in result.values["means"]
    kept = [sample for run in samples_by_run(result) for sample in run[result.values["burn_in"] : count]]
    return [tree_of(sample, names, rooted) for sample in kept[:: -(-len(kept) // most)]]


def sample_paths(prefix: Path | str, runs: int) -> list[tuple[Path, Path]]:
    return [(Path(f"{prefix}.run{run + 1}.p"), Path(f"{prefix}.run{run + 1}.t")) for run in range(runs)]


def write_samples(result: Result, names: Sequence[str], prefix: Path | str) -> list[str]:
    """A .p and a .t file for each run, with the burn-in, as MrBayes writes them. Return remarks for the user."""
    rounds, rooted = result.arrays["trace_rounds"].tolist(), "root_height" in result.values["means"]
    header = ["Gen", *(_MRBAYES_NAMES.get(name, name) for name in result.values["trace_names"])]
    mark = "" if result.values["converged"] else "; not converged"
    runs, remarks = samples_by_run(result), []
    for samples, (values_path, trees_path) in zip(runs, sample_paths(prefix, len(runs)), strict=True):
        numbered = list(zip(rounds, samples, strict=False))
        rows = ["\t".join([str(at), *(f"{value:.8e}" for value in sample.values)]) for at, sample in numbered]
        with replacing(values_path) as file:
            file.write("\n".join([f"[ID: {result.settings.seed}{mark}]", "\t".join(header), *rows, ""]).encode())
        trees = tuple(replace(tree_of(sample, names, rooted), name=f"gen.{at}") for at, sample in numbered)
        needs_plain = any(PLAIN.fit(name) != name for name in names)
        remarks += write_file(trees_path, Contents(trees=trees), "nexus", plain_names=needs_plain)
    return list(dict.fromkeys(remarks))
