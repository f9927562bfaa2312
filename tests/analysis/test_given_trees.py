import pytest

from phylogui.analysis.given_trees import given_tree
from phylogui.runtime.errors import Refusal


@pytest.mark.parametrize("blank", [" ", "\xa0"])
def test_an_underscore_matches_any_blank(blank):
    names = (f"Homo{blank}sapiens", "Pan_paniscus", "Gorilla")
    assert given_tree(f"(Homo_sapiens,'Pan{blank}paniscus',Gorilla);", names, "The tree").tip_names == names


def test_two_spellings_of_one_taxon_are_refused():
    with pytest.raises(Refusal, match="more than one tip named 'a b'"):
        given_tree("(a_b,'a b',c);", ("a b", "c"), "The tree")
