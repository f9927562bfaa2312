import gzip

import numpy as np
import pytest

from phylogui.formats.files import read_file, read_pasted
from phylogui.formats.newick import to_newick
from tests.formats import dialects


def summary(contents):
    if alignment := contents.alignment:
        return alignment.names, alignment.kind, tuple(row.tobytes().decode() for row in alignment.cells)
    if contents.matrix:
        return contents.matrix.names, contents.matrix.values.tolist()
    return [to_newick(tree) for tree in contents.trees]


EXPECTED = {
    "alignment": (dialects.NAMES, "dna", dialects.ROWS),
    "tree": [dialects.NEWICK],
    "matrix": (dialects.NAMES, dialects.DISTANCES),
}
WAYS_TO_SAVE = {
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "title and blank lines": lambda text: f"\nOur data (second try)\n\n{text}\n\n".encode(),
    "no-break spaces": lambda text: text.replace("  ", " \xa0").encode(),
    "blanks at the ends": lambda text: text.replace("\n", " \n").encode(),
}


@pytest.mark.parametrize("name", dialects.EVERY)
def test_every_dialect_gives_the_same_data_however_it_is_saved(name, tmp_path):
    text, expected = dialects.EVERY[name], EXPECTED[name.split()[0]]
    assert summary(read_pasted(text)) == expected
    for way, save in WAYS_TO_SAVE.items():
        (tmp_path / "data.txt").write_bytes(save(text))
        assert summary(read_file(tmp_path / "data.txt")) == expected, way


@pytest.mark.parametrize("text", [">{}\nACGT\n>b\nACGT\n", "({},b);", "2 4\n{}  ACGT\nb  ACGT\n"])
def test_names_saved_on_windows_keep_their_accents(text, tmp_path):
    (tmp_path / "data").write_bytes(text.format("Müller’s São").encode("cp1252"))
    contents = read_file(tmp_path / "data")
    assert (contents.alignment.names if contents.alignment else contents.trees[0].tip_names)[0] == "Müller’s São"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("2 4\nLongername" + "ACGT\nM. secunduACGA\n", ("Longername", "M. secundu")),
        ("2 4\nA rather long name  ACGT\nAnother one\tACGA\n", ("A rather long name", "Another one")),
        ("2 4\nHomo sapiens ACGT\nPan troglodytes ACGA\n", ("Homo sapiens", "Pan troglodytes")),
        ("2 4\nseq 1     ACGT\nseq 2     ACGA\n", ("seq 1", "seq 2")),
        ("2 4\n1 ACGT\n2 ACGA\n", ("1", "2")),
        ("MUSCLE (3.8) multiple sequence alignment\n\n1aab AC\n2 AG\n", ("1aab", "2")),
        ("#NEXUS\nbegin data; dimensions ntax=2 nchar=2; matrix\nPan paniscus AC\n‘a b’ AG;", ("Pan paniscus", "a b")),
        ("2\nSample 1\nSample 2  0.5\n", ("Sample 1", "Sample 2")),
        ("2\n1 0 5\n2 5 0\n", ("1", "2")),
        ("2\nLongername0.0 0.5\nShort     0.5 0.0\n", ("Longername", "Short")),
        (",1,2\n1,0,0.5\n2,0.5,0\n", ("1", "2")),
        (">a>b x\tc\nAC\n>\nAC\n", ("a>b x\tc", "unnamed_2")),
        ("LOCUS       X\nVERSION     AB1.2\n  ORGANISM  Mus musculus\nORIGIN\n 1 acgt\n//\n", ("AB1.2 Mus musculus",)),
    ],
)
def test_awkward_names(text, names):
    contents = read_pasted(text)
    assert (contents.alignment or contents.matrix).names == names


NEXUS = "#NEXUS\nbegin data; dimensions ntax=3 nchar=4; format datatype=dna {}; matrix\n{}; end;"


@pytest.mark.parametrize(
    "text",
    [
        ">a\nACGT\n>a\nAC%\n>c\nACGA\n",
        "3 4\na ACGT\na AC%\nc ACGA\n",
        NEXUS.format("", "a ACGT\na AC%\nc ACGA\n"),
        NEXUS.format("interleave", "a AC\na AC\nc AC\n\na GT\na %\nc GA\n"),
        "CLUSTAL\n\na AC\na AC\nc AC\n\na GT\na %\nc GA\n",
        "#mega\n!Title x;\n#a\nACGT\n#a\nAC%\n#c\nACGA\n",
        "# STOCKHOLM 1.0\na ACGT\na AC%\nc ACGA\n//\n",
    ],
)
def test_what_the_data_check_repairs_still_loads(text):
    alignment = read_pasted(text).alignment
    assert alignment.names == ("a", "a", "c")
    assert [alignment.sequence(row) for row in range(3)] == [b"ACGT", b"AC%", b"ACGA"]


@pytest.mark.parametrize(
    ("row", "kind"),
    [
        ("ACGUACGU--NN", "dna"),
        ("ACGTRYKMSWACGTNNNNNNNNNNNNNNNNNN", "dna"),
        ("ACGTACGTACGTE", "dna"),
        ("MKVLAAGICT", "protein"),
        ("MKWVTRSHYD", "protein"),
        ("0101?2-1", "standard"),
    ],
)
def test_the_type_is_detected(row, kind):
    assert read_pasted(f">a\n{row}\n").alignment.kind == kind


def test_genes_become_charsets():
    for name, expected in {"paml genes": {"gene1": 6, "gene2": 8}, "mega": {"one": 10, "two": 4}}.items():
        charsets = read_pasted(dialects.ALIGNMENTS[name]).alignment.charsets
        assert {name: len(columns) for name, columns in charsets.items()} == expected
        assert np.concatenate(list(charsets.values())).tolist() == list(range(14))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (dialects.ALIGNMENTS["phylip"] * 2, "several alignments"),
        (dialects.ALIGNMENTS["stockholm"] * 2, "several alignments"),
        (dialects.ALIGNMENTS["clustal"] * 2, "several alignments"),
        (dialects.MATRICES["phylip square"] * 2, "several matrices"),
        (dialects.ALIGNMENTS["paml with stop codons"] + "-" * 20, "14 columns"),
        (dialects.ALIGNMENTS["fasta with matches"], "first sequence"),
        (dialects.TREES["paml"], "line 5"),
        ("My title\n>a\nAC\n", "My title"),
    ],
)
def test_what_was_interpreted_or_left_out_is_said(text, said):
    assert said in " ".join(read_pasted(text).remarks)
