from dataclasses import replace

import numpy as np
import pytest

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import DNA, standard
from phylogui.formats.nexus.charsets import columns_text
from phylogui.models.partition_text import entries_text, read_entries
from phylogui.models.partitions import partitions_of, scheme_fits
from phylogui.runtime.errors import Refusal

PLAIN = Alignment.from_rows("abc", ["ACGTACGTACGT", "ACGTACGTAC-A", "TCGTACCTACGT"])
GENES = replace(PLAIN, charsets={"gene one": np.arange(6), "28S": np.arange(6, 9)})
MIXED = replace(
    Alignment.from_rows("ab", ["01ACGT", "11ACGA"]),
    alphabets=(standard("01"), DNA),
    column_alphabets=np.array([0, 0, 1, 1, 1, 1]),
)


def described(alignment, scheme="none", text=""):
    return [(part.name, columns_text(part.columns), part.model) for part in partitions_of(alignment, scheme, text)]


@pytest.mark.parametrize(
    ("alignment", "scheme", "expected"),
    [
        (GENES, "none", {"all": "1-12"}),
        (GENES, "genes", {"gene one": "1-6", "28S": "7-9", "other columns": "10-12"}),
        (PLAIN, "positions", {"position 1": r"1-10\3", "position 2": r"2-11\3", "position 3": r"3-12\3"}),
        (PLAIN, "regions", {"stable": "2-6 8-11", "unstable": "1 7 12"}),
        (MIXED, "none", {"morphological": "1-2", "nucleotide": "3-6"}),
        (
            MIXED,
            "positions",
            {"morphological": "1-2"} | {f"nucleotide position {n}": c for n, c in enumerate(["3 6", "4", "5"], 1)},
        ),
    ],
)
def test_schemes(alignment, scheme, expected):
    assert described(alignment, scheme) == [(name, columns, "") for name, columns in expected.items()]


def test_positions_count_from_each_genes_start():
    shifted = replace(PLAIN, charsets={"g": np.arange(1, 10)})
    assert [columns for _, columns, _ in described(shifted, "genes-positions")] == [
        r"2-8\3",
        r"3-9\3",
        r"4-10\3",
        "1 11-12",
    ]


def test_a_scheme_needs_what_it_splits_by():
    words = Alignment.from_rows("ab", ["01", "11"], standard("01"))
    for alignment, scheme, says in ((PLAIN, "genes", "names no genes"), (words, "positions", "Only nucleotides")):
        assert not scheme_fits(scheme, alignment)
        with pytest.raises(Refusal, match=says):
            partitions_of(alignment, scheme)


@pytest.mark.parametrize(
    "text",
    [
        "DNA, a = 1-12\\3, 2-12\\3\nDNA, b = 3-12\\3\n",
        "\ufeffMy partitions\r\n\r\n# first\r\ndna,a=1 – 12 \\ 3,2-./3 # note\r\nauto,\tb = 3-12\\3;\r\n",
        "a = 1-2 4-5 7-8 10-11\rb = 3 6 9 12",
        "#NEXUS\nbegin sets;\n charset a = 1-.\\3 2-.\\3; [it's [a] note;]\n CHARSET 'b'=\n3-12\\3;\nend;",
        "A title\ncharset a = DNA, 1-12\\3 2-12\\3; charset b = 3-12\\3",
        "charset p1=1-.\\3; charset p2=2-.\\3; charpartition x = y: all; charpartition * z = a: p1 P2, b: 3-.\\3;",
        "begin mrbayes; charset a=1-.\\3 2-.\\3; charset b=3-.\\3; charset c=1; partition one = 1: all;\n"
        "partition two = 2: a, b; set partition=Two; end;",
    ],
)
def test_the_ways_to_write_two_partitions(text):
    assert described(PLAIN, "regions", text) == [("a", "1-2 4-5 7-8 10-11", ""), ("b", r"3-12\3", "")]


@pytest.mark.parametrize(
    "text",
    [
        "TN{2,3}+FC+G4m, a = 1-6\nhky, b = 7-12",
        "#nexus\nbegin sets; charset a=1-6; charset b=7-12; charpartition m = TN{2,3}+F+G: a{1.5}, HKY:b{0.5}; end;",
    ],
)
def test_models_come_with_their_partitions(text):
    assert described(PLAIN, text=text) == [("a", "1-6", "TN{2,3}+F+G4"), ("b", "7-12", "HKY")]


def test_a_gene_may_be_named_like_a_model():
    assert described(PLAIN, text="charpartition hiv = gag: 1-6, rev: 7-12;") == [
        ("gag", "1-6", ""),
        ("rev", "7-12", ""),
    ]


def test_a_name_may_hold_an_apostrophe():
    text = "charset 5'UTR = 1-6; charset 3'UTR = 7-12; charpartition p = JC: 5'UTR, K80: 3'UTR;"
    assert described(PLAIN, text=text) == [("5'UTR", "1-6", "JC"), ("3'UTR", "7-12", "K80")]


def test_a_text_may_use_the_alignments_charsets():
    text = "charpartition p = JC: gene_one, K80: 28S 10-12;"
    assert described(GENES, text=text) == [("gene one", "1-6", "JC"), ("28S 10-12", "7-12", "K80")]


def test_codon_partitions_and_raxmls_protein_names():
    parts = partitions_of(PLAIN, text="CODON2, a = 1-6\nGY, b = 7-9\nDNA, c = 10-12")
    assert [(part.kind, part.genetic_code) for part in parts] == [("codon", 2), ("codon", None), ("dna", None)]
    assert [entry.model for entry in read_entries("WAGF, a=1\nlgx, b=2\nMTREV, c=3", PLAIN)] == [
        "WAG+F",
        "LG+FO",
        "mtREV",
    ]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("DNA, a = 1-7\nDNA, b = 6-12", "'a' and 'b' share columns 6-7"),
        ("DNA, a = 1-7", "No partition has columns 8-12"),
        ("DNA, a = 1-13", "'a': There is no column 13"),
        ("DNA, a = 0-11", "no column 0"),
        ("DNA, a = 1-12\\0", "holds no column"),
        ("DNA, a = 12-1", "holds no column"),
        ("DNA, a = 1-6\nDNA, a = 7-12", "More than one partition is named 'a'"),
        ("charset a = 1-6; charset A = 7-12;", "More than one charset"),
        ("DNA, a = 1-12\nDNA, b =", "'b': It lists no column"),
        ("DNA, a 1-12", "Line 1 .* lacks"),
        ("GTRR, a = 1-12", "'a': .*Did you mean GTR"),
        ("charset a=1-6; charset b=7-12; charpartition m = GTRR: a, HKY: b;", "Did you mean GTR"),
        ("LG, a = 1-12", "'a': It is given as protein, but .* is nucleotide"),
        ("GY, a = 1-7\nJC, b = 8-12", "not whole codons"),
        ("charset a = 1-6\ncharset b = 7-12;", "a final ;"),
        ("charset a = gene.phy: 1-12;", "another file"),
        ("charset a = one;", "'one' is not a column"),
        ("charset a = 1-12; [note", "no closing"),
        ("charpartition x = a: all; charpartition y = b: all;", "several charpartitions: 'x', 'y'"),
        (">a\nACGT", "describes no partition"),
    ],
)
def test_bad_partitions_are_refused(text, says):
    with pytest.raises(Refusal, match=says):
        partitions_of(PLAIN, text=text)


def test_a_partition_holds_one_type_of_data():
    with pytest.raises(Refusal, match="'a': It mixes types"):
        partitions_of(MIXED, text="a = 1-3\nb = 4-6")


def test_entries_survive_writing():
    text = "charset 'it''s, a=b' = CODON2, 1-6; charset b = 7-12; charpartition p = GY{0.2,2}: 'it''s, a=b', AUTO: b;"
    entries = read_entries(text, PLAIN)
    assert repr(read_entries(entries_text(entries), PLAIN)) == repr(entries)
    assert entries[0].name == "it's, a=b"
