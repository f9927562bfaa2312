"""Simulating 1,000 sequences of 100,000 columns beside PAML's evolver: whole processes, each writing its file.

Run from the project's root: python -m tests.benchmarks.simulation
"""

import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from phylogui.formats.newick import to_newick
from phylogui.methods.random_trees import birth_death_tree, in_substitutions

TAXA, COLUMNS = 1000, 100_000
# Ours, the tree's height, and evolver's model number, rates, gamma, and frequencies of T, C, A and G.
CASES = (
    ("JC", 0.2, "0\n1\n0 0\n0.25 0.25 0.25 0.25"),
    ("HKY{4}+F{0.3,0.2,0.1,0.4}+G4{0.5}", 1.0, "4\n4\n0.5 4\n0.4 0.2 0.3 0.1"),
)


def seconds(command, folder):
    """On the clock, and of the processor."""
    began, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return np.array([time.perf_counter() - began, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime])


def compare(evolver, model, height, their_model, folder):
    rng = np.random.default_rng(1)
    tree = in_substitutions(birth_death_tree([f"t{number}" for number in range(TAXA)], 1, 0, rng), height, 0, rng)
    Path(folder, "tree.nwk").write_text(newick := to_newick(tree))
    Path(folder, "evolver.dat").write_text(f"0\n13147\n{TAXA} {COLUMNS} 1\n-1\n{newick}\n{their_model}\n")
    words = "simulate", "tree.nwk", "--model", model, "--columns", str(COLUMNS), "--threads", "1", "-o", "ours.phy"
    ours = seconds([sys.executable, "-m", "phylogui", *words], folder)
    theirs = seconds([evolver, "5", "evolver.dat"], folder)
    written = [path for path in Path(folder).iterdir() if path.stat().st_size > TAXA * COLUMNS]
    assert {"ours.phy"} < {path.name for path in written}, "a program wrote no full alignment"
    for kind, own, other in zip(("clock", "processor"), ours, theirs, strict=True):
        print(f"{model:<36}{kind:<10}{own:8.2f} s{other:8.2f} s{other / own:8.1f}×", flush=True)


def main():
    evolver = shutil.which("paml-evolver") or shutil.which("evolver") or sys.exit("Install PAML first.")
    print(f"{f'{TAXA:,} × {COLUMNS:,}':<46}{'PhyloGUI':>10}{'evolver':>10}{'faster':>9}")
    for case in CASES:
        with tempfile.TemporaryDirectory() as folder:
            compare(evolver, *case, folder)


if __name__ == "__main__":
    main()
