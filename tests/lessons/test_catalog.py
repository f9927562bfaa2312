"""Every part of every lesson, on its own example and on awkward input."""

import re

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from phylogui.lessons.catalog import LESSONS, find_lesson
from phylogui.lessons.inputs import Distances, Newick, Number, Sequences
from phylogui.lessons.panels import INCHES, styled
from phylogui.plot.colors import Colors
from phylogui.runtime.errors import Refusal

PARTS = {f"{lesson.name}/{part.name}": part for lesson in LESSONS for part in lesson.parts}
NOT_A_NUMBER = re.compile(r"\b(nan|inf)\b|np\.")


def each_part(kind=object):
    chosen = {name: part for name, part in PARTS.items() if any(isinstance(field, kind) for field in part.inputs)}
    return pytest.mark.parametrize("part", chosen.values(), ids=chosen)


def drawn(step):
    with styled(Colors()):
        canvas = FigureCanvasAgg(Figure(INCHES, dpi=72))
        step.picture(canvas.figure)
    return canvas


def check_words(steps):
    assert steps
    for step in steps:
        assert step.title and step.formula and step.why
        assert not NOT_A_NUMBER.search("\n".join([step.title, step.formula, step.why])), step
        if question := step.question:
            assert question.right & set(question.options) and set(question.options) - question.right
            assert not NOT_A_NUMBER.search(" ".join(question.options)), step


def result_or_message(part, texts):
    try:
        steps = part.steps(texts)
    except Refusal as refusal:
        assert len(str(refusal).split()) > 5 and not NOT_A_NUMBER.search(str(refusal))
    else:
        check_words(steps)
        drawn(steps[len(steps) // 2])
        drawn(steps[-1])


@each_part()
def test_the_example_fits_its_page(part):
    steps = part.steps()
    check_words(steps)
    assert max(step.formula.count("\n") for step in steps) < 6
    for step in steps[:: max(1, len(steps) // 4)]:
        canvas = drawn(step)
        page = canvas.figure.bbox.padded(1)
        for text in (text for axes in canvas.figure.axes for text in axes.texts if text.get_text()):
            box = text.get_window_extent(canvas.get_renderer())
            assert page.contains(*box.p0) and page.contains(*box.p1), (step.title, text)


def rows(field, sequence_of):
    names = field.read(field.default).names
    return "\n".join(f"{name} {sequence_of(row)}" for row, name in enumerate(names))


AWKWARD_SEQUENCES = {
    "identical": lambda row: "ACGTACGTACGG",
    "gaps": lambda row: ("AC-TRCGNA?GG---" * 2)[row % 6 :][:12],
    "saturated": lambda row: "ACGT"[row % 4] * 12,
    "nothing shared": lambda row: ("ACGCAT------", "------ACGCAT")[row % 2],
    "one column": lambda row: "AC"[row % 2],
    "protein": lambda row: "MKVLEEFWPQ" + "DE"[row % 2] * 2,
    "digits": lambda row: "01201" + "01"[row % 2],
}


@each_part(Sequences)
@pytest.mark.parametrize("case", AWKWARD_SEQUENCES)
def test_awkward_sequences(part, case):
    fields = [field for field in part.inputs if isinstance(field, Sequences)]
    result_or_message(part, {field.name: rows(field, AWKWARD_SEQUENCES[case]) for field in fields})


def square(values):
    return "\n".join(f"taxon_{row} {' '.join(map(str, line))}" for row, line in enumerate(values))


AWKWARD_DISTANCES = {
    "all tied": square(1 - np.eye(6)),
    "all zero": square(np.zeros((5, 5))),
    "three": square([[0, 1, 2], [1, 0, 3], [2, 3, 0]]),
    "no triangle inequality": square([[0, 1, 90, 1], [1, 0, 1, 1], [90, 1, 0, 0], [1, 1, 0, 0]]),
}


@each_part(Distances)
@pytest.mark.parametrize("case", AWKWARD_DISTANCES)
def test_awkward_distances(part, case):
    steps = part.steps({field.name: AWKWARD_DISTANCES[case] for field in part.inputs if isinstance(field, Distances)})
    check_words(steps)
    drawn(steps[-1])


AWKWARD_TREES = {
    "star": "({0}:1,{1}:1,{2}:1,{3}:1);",
    "no lengths": "(({0},{1}),({2},{3}));",
    "zero lengths": "(({0}:0,{1}:0):0,({2}:0,{3}:0):0);",
    "negative": "(({0}:-1,{1}:1):1,{2}:1,{3}:1);",
    "unary nodes and a stem": "((({0}:1):1,{1}:0):1,({2}:1,{3}:50):0):2;",
    "other names": "((x:1,y:1):1,z:1);",
}


@each_part(Newick)
@pytest.mark.parametrize("case", AWKWARD_TREES)
def test_awkward_trees(part, case):
    texts = {field.name: AWKWARD_TREES[case].format(*"ABCD") for field in part.inputs if isinstance(field, Newick)}
    four = "A ACGTAA\nB ACGTCA\nC ATGTCC\nD GTGTAC"
    result_or_message(part, texts | {field.name: four for field in part.inputs if isinstance(field, Sequences)})


@each_part(Sequences | Distances | Newick)
def test_too_many_taxa_are_refused_with_the_limit(part):
    field = next(field for field in part.inputs if isinstance(field, Sequences | Distances | Newick))
    names = [f"t{number}" for number in range(200)]
    text = {
        Sequences: "\n".join(f"{name} ACGTAC" for name in names),
        Distances: square(1 - np.eye(200, dtype=int)),
        Newick: f"({':1,'.join(names)}:1);",
    }[type(field)]
    with pytest.raises(Refusal, match=rf"{field.most_taxa} taxa, but was given 200"):
        part.steps({field.name: text})


@pytest.mark.parametrize("address", [name for name in PARTS if name.startswith(("trees", "distances", "models"))])
@pytest.mark.parametrize("end", ["least", "most"])
def test_sliders_at_their_ends(address, end):
    part = PARTS[address]
    result_or_message(part, {f.name: str(getattr(f, end)) for f in part.inputs if isinstance(f, Number)})


def test_lessons_are_found_by_number_or_name():
    assert find_lesson("5") == find_lesson("Clustering")
    assert [part.name for part in find_lesson("5/NJ")[1]] == ["nj"]
    with pytest.raises(Refusal, match=r"no lesson 'nj'.*clustering"):
        find_lesson("nj")
    with pytest.raises(Refusal, match=r"no part 'bionj'.*upgma"):
        find_lesson("5/bionj")
