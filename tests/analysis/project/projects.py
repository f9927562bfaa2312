"""A project with one of everything, and a way to compare projects."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace

import numpy as np

from phylogui.analysis.distance import DistanceTree
from phylogui.analysis.project.model import Dataset, LoadedTrees, Outcome, Project, Queued
from phylogui.analysis.result import Result
from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import DNA, standard
from phylogui.data.matrix import DistanceMatrix
from tests.samples import evolved, random_tree

NAMES = ("O'Hara's frog: 12S", "中华鲟", "a\tb\n>c", "=1+1", "=1+1")


def varied_project():
    tree = random_tree(5)
    genes = evolved(tree, 60)
    messy = Alignment.from_rows(NAMES, ["ACGT", "", "A\n>\r", "%\xbf", "AC--"])
    cells = Alignment.from_rows("ab", ["AC0\x80", "A-1?"]).cells
    alphabets = DNA, standard("01", ("01",))
    mixed = Alignment(("a", "b"), cells, alphabets, np.array([0, 0, 1, 1]), {"my gene": np.array([0, 1])})
    notes = np.fromiter([None, 1.5, "text", (0.1, 0.2), None, None, ("a", "b"), None], object)
    annotated = replace(tree.with_support("bootstrap", np.array([np.nan, *range(7)])), notes={"note": notes}, name="é")
    result = Result(
        DistanceTree(seed=7, outgroup=("t1",)),
        "NJ",
        tree,
        (tree, annotated),
        {"score": -np.inf, "table": [{"a": 1, "b": None}], "third": 1 / 3},
        {"numbers": np.arange(6, dtype=np.float32).reshape(2, 3)},
        ("A line",),
        True,
        ("A log",),
        1.25,
    )
    home = Dataset(name="genes", data=genes)
    return Project().with_entries(
        home,
        Dataset(name="messy", data=messy),
        Dataset(name="mixed", data=mixed),
        Dataset(name="matrix", data=DistanceMatrix(tuple("abc"), np.array([0.1, 0.2, 1 / 3]))),
        LoadedTrees(name="trees", trees=(annotated, random_tree(4, rooted=True)), style={"font_size": 9.5}),
        Outcome(name="NJ", parent=home.id, data=genes.take_columns(range(30)), result=result, edited_tree=annotated),
        Queued(name="later", parent=home.id, data=genes, settings=DistanceTree()),
    )


def plain(value):
    """Everything that a value holds, in a form that == compares."""
    if is_dataclass(value):
        return type(value).__name__, {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, np.ndarray):
        return plain(value.tolist())
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return "nan" if value != value else value
