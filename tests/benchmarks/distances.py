"""Distance trees beside ape's: `python -m tests.benchmarks.distances`. It needs Rscript with ape."""

import subprocess
import tempfile
import time
from pathlib import Path

from phylogui.analysis.distance import DistanceTree
from phylogui.analysis.run import run
from phylogui.data.contents import Contents
from phylogui.formats.files import write_file
from phylogui.runtime.parallel import use_threads
from tests.samples import evolved, random_tree

JC = "dist.dna(x, 'JC69')"
CASES = (
    ("NJ", 2000, DistanceTree(method="nj", model="JC"), f"nj({JC})"),
    ("BIONJ", 1000, DistanceTree(method="bionj", model="JC"), f"bionj({JC})"),
    ("Minimum evolution", 1000, DistanceTree(method="bme", model="JC"), f"fastme.bal({JC}, nni=TRUE, spr=TRUE)"),
    (
        "NJ, 100 replicates",
        200,
        DistanceTree(method="nj", model="JC", support="bootstrap", replicates=100),
        f"boot.phylo(nj({JC}), x, function(x) nj({JC}), B=100, quiet=TRUE)",
    ),
)


def ape_seconds(alignment, expression):
    with tempfile.TemporaryDirectory() as folder:
        write_file(Path(folder) / "a.fasta", Contents(alignment))
        script = f"library(ape); x <- read.dna('a.fasta', 'fasta'); cat(system.time({expression})[1])"
        return float(subprocess.check_output(["Rscript", "-e", script], cwd=folder))


def main():
    use_threads(1)
    print("CPU seconds on one thread, for 1,000 columns, distances included")
    for name, taxa, settings, expression in CASES:
        alignment = evolved(random_tree(taxa, 1, 0.01), 1000)
        run(alignment.take_rows(range(10)), settings)  # loads the kernels
        started = time.process_time()
        run(alignment, settings)
        ours, theirs = time.process_time() - started, ape_seconds(alignment, expression)
        print(f"{name:<20}{taxa:>6,} taxa: {ours:6.2f}, ape {theirs:6.2f}: {theirs / ours:.0f}x")


if __name__ == "__main__":
    main()
