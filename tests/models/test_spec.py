import pytest
from hypothesis import given
from hypothesis import strategies as st

from phylogui.models.spec import parse_model
from phylogui.runtime.errors import Refusal


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" k2p ", "K80"),
        ("TrN + g + i", "TN+I+G4"),
        ("K3Pu+F+R3", "K81u+F+R3"),
        ("pam+f", "Dayhoff+F"),
        ("GY94+F", "GY+F61"),
        ("mk+g+asc", "MK+ASC+G4"),
        ("GTR{2/4/2/2/8/2}+FU{0.1/0.2/0.3/0.4}+IU{0.1}+G4m{0.5}", "GTR{1,2,1,1,4}+F{0.1,0.2,0.3,0.4}+I{0.1}+G4{0.5}"),
        ("JC+I{0.2}+R2{0.4,0.38,0.4,2.1}", "JC+I{0.2}+R2{0.4,0.38,0.4,2.1}"),
    ],
)
def test_other_programs_spellings(typed, meant):
    assert str(parse_model(typed)) == meant
    assert parse_model(meant) == parse_model(typed)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "write a name"),
        ("GTR+", "write a name"),
        ("HKY{2", "write a name"),
        ("HYK", "Did you mean HKY"),
        ("HKY{2,5}", "takes 1 value"),
        ("HKY{two}", "'two' is not a number"),
        ("HKY{nan}", "not nan"),
        ("JC{1}", "takes no values"),
        ("JC+G+R", "more than one"),
        ("JC+G1", "from 2 to 32"),
        ("JC+G{0}", "alpha must be"),
        ("JC+I{1}", "invariant share"),
        ("JC+I+ASC", "Leave out one"),
        ("JC+R2{0.5,1,0.2,2}", "add up to 1, not 0.7"),
        ("F81+F{0.5,0.5,0.5,0.5}", "add up to 1"),
        ("LG+F3X4", "for the codon models"),
        ("MG+FO", "cannot fit"),
        ("LG+C20", r"'\+C20' is not a part"),
    ],
)
def test_bad_strings_are_refused(text, says):
    with pytest.raises(Refusal, match=says):
        parse_model(text)


@given(st.lists(st.sampled_from(["GTR", "GY", "+", "+G", "+R2", "+F", "+I", "{", "}", "0.5", ",", "1e999", "-"])))
def test_any_string_is_read_or_refused(pieces):
    try:
        spec = parse_model("HKY" + "".join(pieces))
    except Refusal as refusal:
        assert str(refusal).startswith("Model '")
    else:
        assert parse_model(str(spec)) == spec
