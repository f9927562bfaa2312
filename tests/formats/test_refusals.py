import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phylogui.data.tree import preorder
from phylogui.formats import limits
from phylogui.formats.files import read_alignment, read_file, read_pasted
from phylogui.runtime.errors import Refusal, Stopped
from phylogui.runtime.progress import Progress
from tests.formats.dialects import ALIGNMENTS, EVERY, MATRICES, TREES


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (" \n", "empty"),
        ("hello world", "no format"),
        (">a\n>b\n", "no sequences"),
        (">a\nAC\0\0GT\n", "not plain text"),
        ("ACGTACGTACGTACGTACGTACGT\n>b\nACGT\n", "middle of its data"),
        ("@read\nACGT\n+\nIIII\n", "FASTQ"),
        ("{\\rtf1 >a", "rich text"),
        (gzip.compress(b">a\nACGT\n" * 50)[:-9], "gzip"),
        ("3 4\na ACGT\nb ACGT\n", "promises 3 sequences, but there are 2"),
        ("2 4\na ACGT\nb ACGT\nc ACGT\n", "more follow, from 'c'"),
        ("2 9\na ACGT\nb ACGT\n", "promises 9 columns, but 'a' has 4"),
        (ALIGNMENTS["nexus"].replace("ntax=3", "ntax=4"), "promises 4 taxa, but the matrix has 3"),
        (ALIGNMENTS["nexus"].replace("=14", "=15"), "promises 15 columns, but 'alpha' has 14"),
        (ALIGNMENTS["nexus"][:-20], "cut off"),
        (ALIGNMENTS["nexus"].replace("beta", "[beta"), "line 7"),
        (ALIGNMENTS["nexus"].replace("=dna", "=continuous"), "measurements"),
        (ALIGNMENTS["mega"].replace("NSites=14", "NSites=20"), "20 sites"),
        (ALIGNMENTS["pir"][:-4], "'gamma'"),
        (ALIGNMENTS["genbank"][:-4], "'gamma' is cut off"),
        ("(a,b);\n\n((a,b),(c", "line 3: it is cut off"),
        ("((a,b),c;", "')' is missing"),
        ("(a,b),c);", "'(' is missing"),
        ("(a:0.1 b:0.2,c);", "missing comma"),
        ("(a:0,1,b:0,25);", "decimal commas"),
        ("2 4\nname1 ACGTACGT\nname2 ACGTACGA\n", "promises 4 columns, but 'name1' has 8"),
        ("(a(b,c));", "comma is missing"),
        ("(a:0.1x,b);", "not a name with a length"),
        ("(a:1e999,b);", "infinitely long"),
        ("(a[&x=1,b);", "cut off"),
        (TREES["phyloxml"][:-30], "cut off"),
        ('<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c">]><phyloxml/>', "entities"),
        ("<beast></beast>", "not phyloXML"),
        (MATRICES["csv"].replace("beta,0.1", "beta,0.4"), "'alpha' and 'beta' is given both as 0.1 and as 0.4"),
        (MATRICES["csv"].replace("0.35", "NA"), "'beta' and 'gamma' is missing"),
        (MATRICES["csv"] + "Total,0.3,0.45,0.55\n", "4 rows and 3 columns"),
        (MATRICES["csv"].replace("0.35", "far"), "'far'"),
        (MATRICES["phylip square"].replace("0.2", "-1.0"), "is -1"),
        (MATRICES["phylip square"].replace(" 0 ", " 1 "), "similarities"),
        (MATRICES["phylip square"].replace("3\n", "4\n", 1), "between 4 taxa"),
        (MATRICES["phylip lower"].replace("3\n", "2\n", 1), "'gamma"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(data, said, tmp_path):
    path = tmp_path / "input.txt"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    with pytest.raises(Refusal, match=r"input\.txt") as refusal:
        read_file(path)
    assert said in str(refusal.value).replace(str(path), "")


def test_a_missing_file_or_the_wrong_kind_of_data(tmp_path):
    with pytest.raises(Refusal, match="could not be read"):
        read_file(tmp_path / "none")
    (tmp_path / "tree").write_text("(a,b);")
    with pytest.raises(Refusal, match="holds trees, but no sequences"):
        read_alignment(tmp_path / "tree")


@pytest.mark.parametrize(
    ("limit", "value", "text"),
    [
        ("MAX_BYTES", 20, ALIGNMENTS["fasta"]),
        ("MAX_TAXA", 2, ALIGNMENTS["fasta"]),
        ("MAX_COLUMNS", 13, ALIGNMENTS["clustal"]),
        ("MAX_CELLS", 41, ALIGNMENTS["nexus"]),
        ("MAX_MATRIX_TAXA", 2, MATRICES["csv"]),
        ("MAX_TREE_NODES", 5, TREES["newick"]),
        ("MAX_TREE_NODES", 5, TREES["phyloxml"]),
        ("MAX_FILE_NODES", 11, TREES["newick"] * 2),
        ("MAX_TREES", 1, TREES["newick"] * 2),
        ("MAX_TABLE_ENTRIES", 11, TREES["nhx"]),
    ],
)
def test_limits(limit, value, text, monkeypatch):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(Refusal, match=f"more than {value} "):
        read_pasted(text)


def test_a_file_past_the_limit_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 3_000_000)
    stopped = Progress()
    stopped.stop.set()  # reading a first block would raise Stopped
    big = b">a\n" + b"A" * 3_000_000
    for data in (big, gzip.compress(big)):
        (tmp_path / "big").write_bytes(data)
        with pytest.raises(Refusal, match="more than 3,000,000 bytes"):
            read_file(tmp_path / "big", stopped)
    (tmp_path / "big").write_bytes(gzip.compress(big) + gzip.compress(b"A"))  # whose end understates its size
    with pytest.raises(Refusal, match="when unpacked"):
        read_file(tmp_path / "big")
    with pytest.raises(Stopped):
        read_file(tmp_path / "big", stopped)


def test_a_header_cannot_claim_memory():
    for text in ("999999999 999999999\na ACGT\n", "999999999\na 0\n", ALIGNMENTS["nexus"].replace("14", "9" * 5000)):
        with pytest.raises(Refusal, match="which is the limit"):
            read_pasted(text)


def assert_valid_or_refused(text):
    try:
        contents = read_pasted(text)
    except Refusal:
        return
    assert contents.alignment or contents.trees or contents.matrix
    if alignment := contents.alignment:
        assert alignment.cells.shape[0] == len(alignment.names) > 0
        assert all(alignment.names)
        assert all(0 <= c.min() <= c.max() < alignment.column_count for c in alignment.charsets.values())
    if matrix := contents.matrix:
        assert np.isfinite(matrix.square()).all()
        assert (matrix.values >= 0).all()
    for tree in contents.trees:
        assert preorder(tree.parent).tolist() == list(range(len(tree.labels)))
        assert all(len(values) == tree.node_count for values in (*tree.support.values(), *tree.notes.values()))
        assert not np.isinf(tree.length).any()


@pytest.mark.parametrize("name", EVERY)
def test_a_file_cut_anywhere_is_valid_or_refused(name):
    for length in range(len(EVERY[name])):
        assert_valid_or_refused(EVERY[name][:length])


DAMAGE = st.tuples(st.floats(0, 1), st.integers(0, 6), st.text("()[]{}'\",;:=#!>*&<\\/ \n\t.-09Aaé²", max_size=3))


@settings(max_examples=1000)
@given(st.sampled_from(sorted(EVERY)), st.lists(DAMAGE, min_size=1, max_size=4))
def test_a_damaged_file_is_valid_or_refused(name, damages):
    text = EVERY[name]
    for share, removed, added in damages:
        place = int(share * len(text))
        text = text[:place] + added + text[place + removed :]
    assert_valid_or_refused(text)
