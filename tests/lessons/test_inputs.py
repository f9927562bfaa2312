import numpy as np
import pytest

from phylogui.analysis.catalog import ANALYSES
from phylogui.analysis.settings import fields_of
from phylogui.data.alignment import Alignment
from phylogui.data.contents import Contents
from phylogui.data.matrix import DistanceMatrix
from phylogui.formats.newick import parse_newick
from phylogui.lessons.catalog import find_lesson
from phylogui.lessons.inputs import Distances, Newick, Number, Sequences
from phylogui.lessons.links import lesson_for_method, lesson_for_option
from phylogui.lessons.own_data import own_texts
from phylogui.methods.distance.measures import measure_names
from phylogui.runtime.errors import Refusal

SEQUENCES, DISTANCES, TREE = Sequences("s", "", "", 3, 4, 6), Distances("d", "", ""), Newick("t", "", "")


@pytest.mark.parametrize(
    "text",
    [
        "A ACGTAC\nB ACGTAA\nC AC-TTT",
        "\r\n A\tacg tac\r\n\r\nB\tacg taa\r\nC  ac- ttt\r\n",
        "A: ACGTAC\nB: ACGTAA\nC: AC-TTT",
        ">A\nACGTAC\n>B\nACG\nTAA\n>C\nAC-TTT",
        "3 6\nA  ACGTAC\nB  ACGTAA\nC  AC-TTT",
    ],
)
def test_sequences_as_people_type_them(text):
    alignment = SEQUENCES.read(text)
    assert alignment.names == ("A", "B", "C") and alignment.cells.tobytes() == b"ACGTACACGTAAAC-TTT"


@pytest.mark.parametrize("gap", ["\t", "   "])
def test_a_name_with_a_blank_is_not_read_as_sequence(gap):
    alignment = SEQUENCES.read(f"Homo sap{gap}ACG\nPan tro{gap}ACT\nMus mus{gap}ATT")
    assert alignment.names == ("Homo sap", "Pan tro", "Mus mus") and alignment.kind == "dna"


@pytest.mark.parametrize(
    "text",
    [
        "A 0 1 2\nB 1 0 3\nC 2 3 0",
        "A\nB 1\nC 2 3",
        "A 0\nB 1 0\nC 2 3 0",
        "A 0 1 2\nB 0 3\nC 0",
        "3\nA 0 1 2\nB 1 0 3\nC 2 3 0",
        "  A B C\nA 0 1 2\nB 1 0 3\nC 2 3 0",
        "\tA\tB\tC\r\nA\t0\t1\t2\r\nB\t1\t0\t3\r\nC\t2\t3\t0\r\n",
        ",A,B,C\nA,0,1,2\nB,1,0,3\nC,2,3,0",
        "A - 1 2\nB 1 - 3\nC 2 3 -",
        "A 0 1,0 2,0\nB 1,0 0 3,0\nC 2,0 3,0 0",
    ],
)
def test_distances_as_people_type_them(text):
    matrix = DISTANCES.read(text)
    assert matrix.names == ("A", "B", "C") and matrix.values.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("field", "text", "message"),
    [
        (SEQUENCES, " ", "no sequences"),
        (SEQUENCES, "A ACG\nB ACG", "3 to 4 taxa, but was given 2"),
        (SEQUENCES, "A ACG\nB ACG\nA ACT", "named 'A'"),
        (SEQUENCES, "A ACG\nB ACG\nC AC", "differ in length"),
        (SEQUENCES, "A ACGTACG\nB ACGTACG\nC ACGTACG", "at most 6 columns"),
        (DISTANCES, "A 0 1 2\nB 5 0 3\nC 2 3 0", "'A'.*'B'|'B'.*'A'"),
        (DISTANCES, "A 0 -1 2\nB -1 0 3\nC 2 3 0", "negative|0 or more"),
        (TREE, "((A,B),C", r"\)"),
        (TREE, "((A,B),A);", "'A'"),
        (Number("n", "", 1, 1, 9), "2.5", "whole number from 1 to 9"),
        (Number("n", "", 1, 1, 9, 0.5), "nan", "number from 1 to 9"),
    ],
)
def test_refusals(field, text, message):
    with pytest.raises(Refusal, match=message):
        field.read(text)


NAMES = ("Homo sapiens", "5'UTR $x$", ">odd:", "12", "last")


def test_own_data_keeps_names_and_is_cut_to_the_limits():
    alignment = Alignment.from_rows(NAMES, ["ACGTACGTAC", "ACGTACGTAA", "ACGTACGTTT", "ACGAACGTTT", "ACGAACCTTT"])
    (tree,) = parse_newick("(('Homo sapiens':1,'5''UTR $x$':2)90:1,'>odd:':1,('12':1,last:1):1);")
    texts, remark = own_texts([SEQUENCES, TREE, DISTANCES], Contents(alignment, (tree,)), columns=range(2, 10))
    assert SEQUENCES.read(texts["s"]).names == DISTANCES.read(texts["d"]).names == NAMES[:4]
    assert SEQUENCES.read(texts["s"]).sequence(0) == b"GTACGT"
    assert set(TREE.read(texts["t"]).tip_names) == set(NAMES[:4])
    assert DISTANCES.read(texts["d"]).values[0] == pytest.approx(-0.75 * np.log(1 - 4 / 3 / 8), rel=1e-5)
    assert "the first 4 of 5 taxa" in remark and "the first 6 of 8 columns" in remark


def test_own_matrix_follows_the_selection():
    contents = Contents(matrix=DistanceMatrix(NAMES, np.arange(1.0, 11)))
    assert DISTANCES.read(own_texts([DISTANCES], contents, {NAMES[0], *NAMES[3:]})[0]["d"]).values.tolist() == [
        4,
        7,
        10,
    ]
    for field, message in (SEQUENCES, "needs sequences"), (TREE, "needs a tree"):
        with pytest.raises(Refusal, match=message):
            own_texts([field], contents)


@pytest.mark.parametrize("kind", ANALYSES)
def test_every_method_and_model_has_its_lesson(kind):
    fields = {field.name: field for field in fields_of(kind)}
    for values in [{"method": method} for method in fields["method"].option.choices] if "method" in fields else [{}]:
        assert find_lesson(lesson_for_method(kind(**values)))
    for data_kind in ("dna", "protein", "standard") * ("model" in fields):
        for model in ("auto", "GTR+G4", *measure_names(data_kind)):
            assert find_lesson(lesson_for_option(kind(model=model), "model", data_kind))
