import numpy as np
import pytest

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import DNA, PROTEIN, standard
from phylogui.data.soundness import faults, require_sound
from phylogui.runtime.errors import Refusal


@pytest.mark.parametrize(
    ("names", "rows", "words"),
    [
        ("abc", ["ACGT", "ACG", "ACGT"], ["'b' has 3", "'a' has 4", "align"]),
        ("aba", ["ACGT"] * 3, ["named 'a'"]),
        (["a", "", "c"], ["ACGT"] * 3, ["Sequence 2 has no name"]),
        ("abc", ["ACGT", "-N?X", "ACGT"], ["'b' is empty"]),
        ("abc", ["ACGT", "ACGT", "AC%T"], ["'c' has '%' in column 3", "DNA"]),
        ("abc", ["ACGT", "ACGT", "AC\x96T"], ["code 150"]),
        ("ab", ["", ""], ["'a', 'b' are empty"]),
        ("", [], ["no sequences"]),
    ],
)
def test_a_refusal_names_the_culprit(names, rows, words):
    with pytest.raises(Refusal) as refusal:
        require_sound(Alignment.from_rows(names, rows))
    assert all(word in str(refusal.value) for word in words), refusal.value


def test_an_empty_sequence_does_not_make_the_others_unaligned():
    assert [fault.kind for fault in faults(Alignment.from_rows("abc", ["ACGT", "", "ACGT"]))] == ["empty"]


@pytest.mark.parametrize(("alphabet", "row"), [(DNA, "RN-?U"), (PROTEIN, "UOJBZX*"), (standard("0"), "0?")])
def test_rare_symbols_are_sound(alphabet, row):
    assert faults(Alignment.from_rows("ab", [row, row], alphabet)) == []


def test_mixed_data_is_judged_by_the_alphabet_of_each_column():
    cells = Alignment.from_rows("abc", ["AC01", "--1?", "A0-1"]).cells
    (fault,) = faults(Alignment(tuple("abc"), cells, (DNA, standard("01")), np.array([0, 0, 1, 1])))
    assert (fault.kind, fault.rows, fault.column) == ("symbols", [2], 1)
