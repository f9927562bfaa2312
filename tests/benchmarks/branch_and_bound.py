"""Branch and bound beside phangorn's `bab`, each as a whole process on one thread. It needs Rscript with phangorn.

Run from the project's root: python -m tests.benchmarks.branch_and_bound DNA.fasta
"""

import json
import subprocess
import sys
import time

BAB = """
suppressMessages(library(phangorn)); set.seed(1)
data <- read.phyDat(commandArgs(TRUE)[1], 'fasta'); trees <- bab(data, trace = 0)
if (inherits(trees, 'phylo')) trees <- c(trees)
cat(fitch(trees[[1]], data), length(trees))
"""


def timed(*words):
    start = time.perf_counter()
    output = subprocess.run(words, capture_output=True, text=True, check=True).stdout
    return time.perf_counter() - start, output


def main(path):
    ours = [sys.executable, "-m", "phylogui", "tree", path, "--method", "parsimony", "--search", "branch-and-bound"]
    ours += ["--threads", "1", "--seed", "1", "--json"]
    timed(*ours)  # fills the kernel cache
    seconds, output = timed(*ours)
    answer = json.loads(output)
    print(f"PhyloGUI {seconds:7.2f} s: length {answer['parsimony_length']}, {answer['trees']} trees")
    peer_seconds, output = timed("Rscript", "-e", BAB.strip().replace("\n", "; "), path)
    length, trees = output.split()
    print(f"phangorn {peer_seconds:7.2f} s: length {length}, {trees} trees")
    print(f"{peer_seconds / seconds:.1f} times as fast")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
