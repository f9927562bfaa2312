import pytest

from phylogui.methods.parsimony.costs import ordered_costs, parse_costs, transversion_costs
from phylogui.runtime.errors import Refusal

CLEAN = transversion_costs(2.5).text()
WRITINGS = {
    "clean": CLEAN,
    "blanks": CLEAN.replace("\t", "  "),
    "windows, title and empty rows": "My costs\r\n\r\n" + CLEAN.replace("\n", "\r\n") + "\r\n\t\t\r\n",
    "lower case RNA": CLEAN.lower().replace("t", "u"),
    "commas": CLEAN.replace("\t", ","),
    "commas and blanks": CLEAN.replace("\t", ", "),
    "quoted, corner": '"state","A","C","G","T"\n"A",0,2.5,1,2.5\n"C",2.5,0,2.5,1\n"G",1,2.5,0,2.5\n"T",2.5,1,2.5,0',
    "decimal commas": CLEAN.replace("\t", ";").replace(".", ","),
    "another order": " A G C T\nT 2.5 2.5 1 0\nA 0 1 2.5 2.5\nG 1 0 2.5 2.5\nC 2.5 2.5 0 1",
    "no row names": "A C G T\n0 2.5 1 2.5\n2.5 0 2.5 1\n1 2.5 0 2.5\n2.5 1 2.5 0",
    "lower half": "A C G T\nA\nC 2.5\nG 1 2.5\nT 2.5 1 2.5",
    "step matrix": "usertype tv (stepmatrix) = 4\nA C G T\n[A] . 2.5 1 2.5\n[C] 2.5 . 2.5 1\n[G] 1 2.5 . 2.5\n"
    "[T] 2.5 1 2.5 .\n;",
}


@pytest.mark.parametrize("text", WRITINGS.values(), ids=WRITINGS)
def test_a_matrix_reads_the_same_however_it_was_saved(text):
    assert parse_costs(text).covering("ACGT").text() == CLEAN


@pytest.mark.parametrize(
    "text",
    [ordered_costs("012").text(), "0 1 2\n0 1 2\n1 0 1\n2 1 0", "0 1 2\n0 0\n1 1 0\n2 2 1 0", "0 1 2\n0\n1 0\n2 1 0"],
)
def test_digits_as_states_are_not_taken_for_costs(text):
    assert parse_costs(text).text() == ordered_costs("012").text()


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("hello", "line of states"),
        ("A C\nA 0 1\nC 2 0", "A to C costs 1, but the way back costs 2"),
        ("A C\nA 0 -1\nC -1 0", "from 0 to 100"),
        ("A C\nA 0 nan\nC nan 0", "from 0 to 100"),
        ("A C\nA 1 1\nC 1 0", "A to A"),
        ("A C\nA 0 0\nC 0 0", "Every cost is 0"),
        ("A C\nA 0 x1\nC 1 0", "Row A.*'X1'"),
        ("A C G\nA 0 1 1\nC 1 0\nG 1 1 0", "Row C.*2 costs"),
        ("A C G\nA 0 1 1\nC 1 0 1\nT 1 1 0", "no row for 'G'"),
        ("A C G\nA 0 1 5\nC 1 0 1\nG 5 1 0", "A to G costs 5, but only 2 by way of C"),
    ],
)
def test_a_bad_matrix_is_refused_with_its_culprit(text, says):
    with pytest.raises(Refusal, match=says):
        parse_costs(text)


def test_a_gap_without_costs_is_as_dear_as_the_dearest_change_and_other_states_are_needed():
    assert transversion_costs(3).covering("ACGT-").values[-1].tolist() == [3, 3, 3, 3, 0]
    with pytest.raises(Refusal, match="no state '3'"):
        ordered_costs("012").covering("0123")
