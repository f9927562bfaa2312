"""Loading a 300 MB FASTA alignment and a 100,000-tip Newick tree, beside Biopython, and at a quarter of each size.

Run from the project's root: python -m tests.benchmarks.loading
"""

import tempfile
import time
from pathlib import Path

import numpy as np
from Bio import AlignIO, Phylo

from phylogui.formats.files import read_file
from phylogui.formats.newick import to_newick
from tests.samples import random_tree


def seconds(load, path):
    """CPU time, the better of two runs."""
    times = []
    for _ in range(2):
        start = time.process_time()
        loaded = load(path)
        times.append(time.process_time() - start)
        del loaded
    return min(times)


def write_fasta(path, taxa, columns, width, symbols=b"ACGT-"):
    row = np.random.default_rng(1).choice(np.frombuffer(symbols, np.uint8), columns).tobytes()
    body = b"".join(row[start : start + width] + b"\n" for start in range(0, columns, width))
    with path.open("wb") as file:
        for taxon in range(taxa):
            file.write(b">sample_%d\n%b" % (taxon, body))


def write_tree(path, tips):
    path.write_text(to_newick(random_tree(tips)))


def compare(title, write, size, theirs, path):
    write(path, size // 4)
    quarter = seconds(read_file, path)
    write(path, size)
    ours, biopython = seconds(read_file, path), seconds(theirs, path)
    print(f"{title:<52}{ours:8.2f} s{biopython:9.2f} s{biopython / ours:8.1f}×{ours / quarter:14.1f}×", flush=True)


def main():
    print(f"{'':<52}{'PhyloGUI':>10}{'Biopython':>11}{'faster':>9}{'4× the data':>15}")
    alignments = {
        "FASTA 10,000 × 30,000, lines of 60": (10_000, 30_000, 60),
        "FASTA 10,000 × 30,000, lines of 60, lower case": (10_000, 30_000, 60, b"acgt-"),
        "FASTA 10,000 × 30,000, one line each": (10_000, 30_000, 30_000),
        "FASTA 200,000 × 1,500, lines of 60": (200_000, 1_500, 60),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "data"
        for title, (taxa, *shape) in alignments.items():
            compare(title, lambda p, n, s=shape: write_fasta(p, n, *s), taxa, lambda p: AlignIO.read(p, "fasta"), path)
        compare("Newick, 100,000 tips", write_tree, 100_000, lambda p: Phylo.read(p, "newick"), path)


if __name__ == "__main__":
    main()
