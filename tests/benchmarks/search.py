"""A normal likelihood search on one and on two threads, and the peak memory of a quick one beside IQ-TREE's.

python -m tests.benchmarks.search threads|memory FASTA ...
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TREE = [sys.executable, "-m", "phylogui", "tree", "--model", "GTR+F+G4", "--seed", "1", "--json"]


def measured(*words):
    """The output, the seconds and the peak megabytes of a process."""
    began = time.perf_counter()
    with subprocess.Popen(list(map(str, words)), stdout=subprocess.PIPE) as child:
        output = child.stdout.read()
        usage = os.wait4(child.pid, 0)[2]
    return output, time.perf_counter() - began, usage.ru_maxrss / 1024


def threads(path):
    (one, alone, _), (two, together, _) = (measured(*TREE, path, "--threads", count) for count in (1, 2))
    one, two = json.loads(one), json.loads(two)
    same = "the same tree" if one["newick"] == two["newick"] else "THE TREES DIFFER"
    ratios = f"{alone / together:.2f}x; the analysis alone {one['seconds'] / two['seconds']:.2f}x"
    print(f"{path.stem}: whole process {alone:.1f} s and {together:.1f} s, {ratios}; {same}")


def memory(path):
    toy = Path(__file__).parents[2] / "resources" / "examples" / "toy.fasta"
    idle, ours = (measured(*TREE, data, "--effort", "quick", "--threads", 1)[2] for data in (toy, path))
    with tempfile.TemporaryDirectory() as folder:
        theirs = measured("iqtree2", "-s", path, "-m", "GTR+F+G4", "--fast", "-T", 1, "--prefix", f"{folder}/x")[2]
    used = ours - idle
    print(f"{path.stem}: {used:.0f} MB above {idle:.0f} MB idle, IQ-TREE {theirs:.0f} MB: {used / theirs:.2f}x")


if __name__ == "__main__":
    for name in sys.argv[2:]:
        {"threads": threads, "memory": memory}[sys.argv[1]](Path(name))
