import numpy as np
import pytest

from phylogui.formats.files import read_pasted
from phylogui.formats.newick import parse_newick, to_newick


def clade(text):
    """The label and support of the clade (c,d)."""
    (tree,) = parse_newick(f"(a,b,(c,d){text});")
    return tree.labels[3], {kind: values[3] for kind, values in tree.support.items()}


@pytest.mark.parametrize(
    ("text", "label", "support"),
    [
        ("0.98:1", "", {"support": 0.98}),
        ("80.5/100:1", "", {"support": 80.5, "support 2": 100}),
        ("80/0.9/95", "", {"support": 80, "support 2": 0.9, "support 3": 95}),
        ("/100:1", "", {"support 2": 100}),
        ("95/NA", "", {"support": 95}),
        ("Node2/80/95:1", "Node2", {"support": 80, "support 2": 95}),
        (":1[77]", "", {"bootstrap": 77}),
        ("[&posterior=0.5]:1", "", {"posterior": 0.5}),
        ('[&prob=1.0e+00,prob(percent)="100"]:1[&length_mean=1]', "", {"posterior": 1}),
        ('[&label="80/95"]:1', "", {"support": 80, "support 2": 95}),
        ('[&!name="Apes"]', "Apes", {}),
        ("Apes:1", "Apes", {}),
        ("2.3.4b", "2.3.4b", {}),
        (" #1", "", {}),
    ],
)
def test_support_is_found_where_programs_put_it(text, label, support):
    assert clade(text) == (label, support)


def test_node_numbers_are_not_support():
    (tree,) = parse_newick("((a,b)6,(c,d)7)5;")
    assert not tree.support
    assert to_newick(tree) == "((a,b)6,(c,d)7)5;"


def test_notes_are_numbers_texts_and_lists():
    (tree,) = parse_newick('(a[&rate=1e-2,host="bat, fruit",hpd={1,2.5},set={{x,1},"y"}]:1[&flag],b[&&NHX:S=cow]);')
    notes = {key: values[1] for key, values in tree.notes.items()}
    expected = {"rate": 0.01, "host": "bat, fruit", "hpd": (1, 2.5), "set": (("x", 1), "y"), "flag": "true", "S": None}
    assert notes == expected
    assert tree.notes["S"][2] == "cow"


def test_labels_as_people_write_them():
    (tree,) = parse_newick("(O'Hara:1,'it''s (a), b':1,Homo sapiens:1,a_b,12_1#7,COI:human:2,d'Urville,,a_b);")
    assert tree.tip_names == (
        "O'Hara",
        "it's (a), b",
        "Homo sapiens",
        "a_b",
        "12_1#7",
        "COI:human",
        "d'Urville",
        "",
        "a_b",
    )


def test_rooting_follows_the_comment_or_else_the_shape():
    trees = parse_newick("((a,b),c);(a,b,c);[&U]((a,b),c);[&R] (a,b,c);")
    assert [tree.rooted for tree in trees] == [True, False, False, True]


def test_trees_need_no_semicolons_between_lines():
    assert [to_newick(tree) for tree in parse_newick("(a,b)x\n(c,d):1\n[&R] (e,f)")] == [
        "(a,b)x;",
        "(c,d):1.0;",
        "(e,f);",
    ]


def test_depth_is_no_limit():
    text = "(" * 20_000 + "t" + "".join(f",t{tip})" for tip in range(20_000)) + ";"
    (tree,) = read_pasted(text).trees
    assert np.array_equal(tree.parent[:20_001], np.arange(-1, 20_000))
    assert to_newick(tree) == text


@pytest.mark.parametrize(
    "text", ["(a,b,(c,d)Node2/80/95);", "(a,(b,c)/95,(d,e)70/80);", "(a,b,(c,d)Apes[&ufboot=95.0]);"]
)
def test_support_is_written_as_it_was_read(text):
    assert to_newick(*parse_newick(text)) == text
