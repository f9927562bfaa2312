"""What a frame of each view costs: `python -m tests.benchmarks.frames`."""

import os
import sys
import tempfile
import time
from io import StringIO
from pathlib import Path
from statistics import median

import numpy as np
import psutil

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from phylogui.data.regions import RegionFinder
from phylogui.data.splits import inner_branches
from phylogui.formats.files import read_alignment
from phylogui.formats.newick import to_newick
from phylogui.gui.alignment.view import AlignmentView
from phylogui.gui.selection import Selection
from phylogui.gui.tree.view import TreeView
from phylogui.gui.workers import running_tasks
from tests.samples import random_tree

PRIMATES = Path(__file__).parents[2] / "resources/examples/primates.fasta"
TAXA, COLUMNS = 10_000, 30_000
WIDTH, HEIGHT = 800, 600


def milliseconds(act, times):
    """The median CPU time of `act(0)`, `act(1)` and so on."""
    costs = []
    for number in range(times):
        started = time.process_time()
        act(number)
        costs.append(time.process_time() - started)
    return 1000 * median(costs)


def settle(view):
    view.resize(WIDTH, HEIGHT)
    view.show()
    while running_tasks():
        time.sleep(0.01)
        QApplication.processEvents()
    QApplication.processEvents()
    return view


def write_large_alignment(path):
    """Copies of one sequence, each changed in one column in twenty."""
    rng, symbols = np.random.default_rng(1), np.frombuffer(b"ACGT-", np.uint8)
    ancestor = rng.choice(symbols[:4], COLUMNS)
    with path.open("wb") as file:
        for number in range(TAXA):
            row = ancestor.copy()
            row[rng.integers(COLUMNS, size=COLUMNS // 20)] = rng.choice(symbols, COLUMNS // 20)
            file.write(b">sequence_%d\n%s\n" % (number, row.tobytes()))


def alignment_frame(path):
    """Each frame scrolls both ways, from the middle, and repaints the whole view."""
    view = AlignmentView(Selection())
    view.set_alignment(read_alignment(path))
    bars = settle(view).grid.horizontalScrollBar(), view.grid.verticalScrollBar()

    def frame(number):
        for bar in bars:
            bar.setValue(bar.maximum() // 2 + number)
        view.repaint()

    return view, milliseconds(frame, 200)


def peak_memory():
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def alignments(path):
    _, small = alignment_frame(PRIMATES)
    view, large = alignment_frame(path)
    peak, size = peak_memory(), path.stat().st_size
    print(f"Alignment frame, primates           {small:8.2f} ms")
    print(f"Alignment frame, {TAXA:,} x {COLUMNS:,}    {large:8.2f} ms   {large / small:.2f} times (at most 2)")
    print(f"Peak memory of the whole process    {peak / 1e6:8.0f} MB   {peak / size:.2f} times the file (under 3)")
    finder, rows = RegionFinder(view.alignment), np.arange(2000, 4000)
    finder.find()
    ours = milliseconds(lambda _: finder.find(rows), 3)
    masks = view.alignment.alphabet.masks
    plain = milliseconds(lambda _: np.bitwise_and.reduce(masks[view.alignment.cells[rows]]), 3)
    print(f"Regions of a clade of 2,000         {ours:8.0f} ms   one NumPy pass takes {plain:.0f} ms")


def tree_frames(tree, layout="rectangular"):
    """Whole redraws: zooming with the tree fitted, zooming from there to the names, and panning over those."""
    view = TreeView(Selection())
    view.set_look({"layout": layout})
    view.set_tree(tree)
    canvas = settle(view).canvas
    settle(view)
    tip = tree.tips[len(tree.tips) // 3]

    def zoom(factor):
        canvas.zoom(1, factor, QPointF(view.point_of(tip)))
        view.repaint()

    def pan(number):
        bar = canvas.verticalScrollBar()
        bar.setValue(bar.value() + (10 if number < 15 else -10))
        view.repaint()

    fitted = milliseconds(lambda _: zoom(1.001), 30)
    zoomed = milliseconds(lambda _: zoom((len(tree.tips) / 30) ** (1 / 30)), 30)
    return fitted, zoomed, milliseconds(pan, 30)


def restyling(tree):
    """How long the window's thread is kept from answering."""
    view = TreeView(Selection())
    view.set_tree(tree)
    settle(settle(view))
    started = time.thread_time()
    view.set_look({"italic": True, "layout": "circular"})
    view.repaint()
    settle(view)
    return 1000 * (time.thread_time() - started)


def biopython_frames(tree):
    """`Bio.Phylo.draw` and a render, and a second render of the same artists."""
    import matplotlib

    matplotlib.use("agg")
    from Bio import Phylo
    from matplotlib import pyplot

    parsed = Phylo.read(StringIO(to_newick(tree)), "newick")
    figure, axes = pyplot.subplots(figsize=(WIDTH / 100, HEIGHT / 100), dpi=100)
    first = milliseconds(lambda _: (Phylo.draw(parsed, axes=axes, do_show=False), figure.canvas.draw()), 1)
    return first, milliseconds(lambda _: figure.canvas.draw(), 3)


def supported_tree(tips):
    tree = random_tree(tips)
    values = np.random.default_rng(1).integers(40, 101, tree.node_count)
    return tree.with_support("bootstrap", np.where(inner_branches(tree), values, np.nan))


def trees():
    small, large = supported_tree(1000), supported_tree(100_000)
    first, again = biopython_frames(small)
    print(f"Bio.Phylo.draw, 1,000 tips          {first:8.0f} ms   and {again:.0f} ms to render its artists again")
    print(f"Ours is {again / max(tree_frames(small)):.0f} times as fast as the latter (at least 30)")
    print("Tree frame, in ms          1,000 tips  100,000 tips  ratio (at most 3; 33 ms is 30 frames a second)")
    for layout in ("rectangular", "slanted", "circular", "unrooted"):
        costs = zip(("fitted", "zoomed", "panned"), tree_frames(small, layout), tree_frames(large, layout), strict=True)
        for name, few, many in costs:
            print(f"{layout:<12} {name:<12} {few:11.1f} {many:13.1f} {many / few:6.2f}")
    print(f"A restyle of 100,000 tips takes {restyling(large):.0f} ms of the window's thread")


if __name__ == "__main__":
    application = QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        write_large_alignment(large_file := Path(folder) / "large.fasta")
        alignments(large_file)
    trees()
