import argparse
import secrets
from pathlib import Path
from typing import TypeVar

import numpy as np

from phylogui.analysis.run import require_in_range
from phylogui.analysis.simulation.sequences import Simulator, numbered_taxa, random_tree
from phylogui.analysis.simulation.settings import USUAL_COLUMNS, USUAL_HEIGHT, USUAL_TAXA, Evolution, Recovery
from phylogui.cli.analyses import about, report_of, require_separate, write_trees
from phylogui.cli.options import add_settings, settings_from
from phylogui.cli.output import Report
from phylogui.cli.reporting import run_reported
from phylogui.data.contents import Contents
from phylogui.data.tree import Tree
from phylogui.formats.figures import figure_format
from phylogui.formats.files import read_trees, require_writable, write_file
from phylogui.formats.newick import to_newick
from phylogui.formats.outputs import chosen_format
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress

Kind = TypeVar("Kind", bound=Evolution)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tree", type=Path, nargs="?", metavar="TREE", help="a tree with lengths; or use --random-tree")
    parser.add_argument("--columns", type=int, metavar="N", help=f"the alignment's length (default: {USUAL_COLUMNS})")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="the alignment; the extension sets the format")
    parser.add_argument("--true-tree", type=Path, metavar="FILE", help="write the tree that the sequences evolved on")
    parser.add_argument("--taxa", type=int, metavar="N", help=f"how many a random tree has (default: {USUAL_TAXA})")
    parser.add_argument(
        "--height", type=float, metavar="X", help=f"substitutions per site, root to tip (default: {USUAL_HEIGHT})"
    )
    parser.add_argument("--recover", action="store_true", help="measure how often methods find the tree again")
    parser.add_argument("--plot", type=Path, metavar="FIGURE", help="with --recover, plot accuracy against length")
    add_settings(parser, [Recovery])


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    require_separate(arguments, "output", "true_tree", "plot")
    if arguments.true_tree:
        require_writable(arguments.true_tree, "trees")
    return (_recover if arguments.recover else _simulate)(arguments, progress)


def _refuse(arguments: argparse.Namespace, reason: str, *names: str) -> None:
    for name in names:
        if getattr(arguments, name) is not None:
            raise Refusal(f"--{name.replace('_', '-')} {reason}. Leave it out.")


def _settings_and_tree(arguments: argparse.Namespace, kind: type[Kind], progress: Progress) -> tuple[Kind, Tree]:
    seed = secrets.randbelow(1_000_000) if arguments.seed is None else arguments.seed
    settings = settings_from(arguments, kind, seed=seed)
    require_in_range(settings)
    if settings.random_tree != "birth-death":
        _refuse(arguments, "needs --random-tree birth-death", "extinction")
    lends_taxa = arguments.recover and arguments.tree  # and its height, to the random trees of the replicates
    if (settings.random_tree == "none") != bool(arguments.tree) and not lends_taxa:
        raise Refusal("Give either a file with a tree or --random-tree yule, birth-death or coalescent.")
    if not arguments.tree:
        names = numbered_taxa(USUAL_TAXA if arguments.taxa is None else arguments.taxa)
        height = USUAL_HEIGHT if arguments.height is None else arguments.height
        return settings, random_tree(settings, names, height, np.random.default_rng([seed, 0x7EE]))
    _refuse(arguments, "needs --random-tree, and no file with a tree", "taxa", "height")
    if settings.random_tree == "none":
        _refuse(arguments, "needs --random-tree", "rate_spread")
    first, *others = read_trees(arguments.tree, progress)
    if others:
        raise Refusal(f"{arguments.tree} holds {len(others) + 1:,} trees. Keep the one that you mean.")
    return settings, first


def _simulate(arguments: argparse.Namespace, progress: Progress) -> Report:
    _refuse(arguments, "needs --recover", "methods", "lengths", "replicates", "plot", "report", "methods_text")
    if not arguments.output:
        raise Refusal("There is nowhere to write the alignment. Add -o and a name, such as simulated.fasta.")
    holds_tree = chosen_format(arguments.output, ("alignment",)).name == "nexus"
    settings, tree = _settings_and_tree(arguments, Evolution, progress)
    with about(arguments.tree or "The random tree"):
        simulator = Simulator(settings, tree)
    columns = USUAL_COLUMNS if arguments.columns is None else arguments.columns
    alignment, truth = simulator.alignment(columns, settings.seed or 0, progress), simulator.true_tree
    remarks = write_file(arguments.output, Contents(alignment, (truth,) * holds_tree))
    write_trees(arguments.true_tree, [truth], progress)
    values = {"taxa": alignment.names, "columns": columns, "model": simulator.model.fitted, "newick": to_newick(truth)}
    lines = [f"Wrote {arguments.output}, with {alignment.taxon_count:,} sequences of {columns:,} columns."]
    lines += [*simulator.described(), f"Seed: {settings.seed}", *remarks]
    if not (arguments.tree or arguments.true_tree or holds_tree):
        lines.append(to_newick(truth))
    return Report(
        values | {"output": str(arguments.output), "seed": settings.seed, "remarks": remarks}, "\n".join(lines)
    )


def _recover(arguments: argparse.Namespace, progress: Progress) -> Report:
    _refuse(arguments, "does not go with --recover, which takes --lengths and --plot", "columns", "output")
    if arguments.plot:
        from phylogui.plot.chart import on_paper, save_chart
        from phylogui.plot.recovery import draw_recovery

        figure_format(arguments.plot)
    settings, tree = _settings_and_tree(arguments, Recovery, progress)
    if settings.random_tree != "none":
        _refuse(arguments, "does not apply, since each replicate has a tree of its own", "true_tree")
    with about(arguments.tree or "The random tree"):
        result = run_reported(arguments, tree, settings, progress)
    write_trees(arguments.true_tree, [result.tree], progress)
    if arguments.plot:
        save_chart(on_paper(lambda figure: draw_recovery(figure, result.values), (6, 4.2)), arguments.plot)
    return report_of(result)
