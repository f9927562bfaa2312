import pytest

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import DNA, standard
from phylogui.models.sites import as_alignment, encode
from phylogui.runtime.errors import Refusal


def meanings(rows, kind, alphabet=DNA, code=1):
    sites = encode(Alignment.from_rows("abc"[: len(rows)], rows, alphabet), kind, code)
    return [
        [[n for n, ok in zip(sites.state_names, cell, strict=True) if ok] for cell in row]
        for row in sites.allowed[sites.codes]
    ]


def test_ambiguities_allow_their_states_and_gaps_allow_all():
    assert meanings(["UR-"], "dna") == [[["T"], ["A", "G"], [*"ACGT"]]]


def test_an_ambiguous_codon_allows_only_sense_codons_and_a_final_stop_is_missing():
    ((ambiguous, stop, gap),) = meanings(["TANTAA---"], "codon")
    assert ambiguous == ["TAC", "TAT"] and len(stop) == len(gap) == 61


def test_the_genetic_code_decides_what_is_a_stop():
    assert meanings(["TGAAAA"], "codon", code=2)[0][0] == ["TGA"]
    with pytest.raises(Refusal, match="'b' has the stop codon TGA at column 4"):
        meanings(["AAAAAAAAA", "AAATGAAAA"], "codon")
    with pytest.raises(Refusal, match="whole codons"):
        meanings(["AAAA"], "codon")


def test_mk_has_only_the_states_in_use():
    assert meanings(["0?", "30"], "standard", standard("0123456789"))[0] == [["0"], ["0", "3"]]


@pytest.mark.parametrize("kind", ["dna", "codon"])
def test_states_turn_back_into_sequences(kind):
    sites = encode(Alignment.from_rows("a", ["ACGTTT"]), kind)
    assert as_alignment("a", sites.codes, kind, sites.state_names).sequence(0) == b"ACGTTT"
