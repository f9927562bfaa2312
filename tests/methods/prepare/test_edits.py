import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import PROTEIN, standard
from phylogui.data.matrix import DistanceMatrix
from phylogui.methods.prepare import taxa
from phylogui.methods.prepare.cells import reverse_complement, with_cell
from phylogui.methods.prepare.columns import ColumnChoice
from phylogui.methods.prepare.genes import concatenated
from phylogui.methods.prepare.search import Hit, matching_names, motif_hits
from phylogui.methods.prepare.translate import translated
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress
from tests.methods.prepare.genes import coding, noncoding, of, other_strand, texts


def named(*names):
    return Alignment.from_rows(names, ["A"] * len(names))


def test_taxa_are_sorted_and_moved():
    assert taxa.sorted_by_name(named("t10", "T2", "a", "t01", "7")).names == ("7", "a", "t01", "T2", "t10")
    assert taxa.moved(named(*"abcd"), [0, 2], up=True).names == tuple("acbd")
    assert taxa.moved(named(*"abcd"), [0, 1], up=False).names == tuple("cabd")
    assert taxa.with_first(named(*"abcd"), [3, 1]).names == tuple("dbac")


def test_distances_follow_their_taxa():
    matrix = taxa.with_rows(DistanceMatrix(tuple("abcd"), np.arange(1.0, 7)), [3, 0, 2])
    assert (matrix.names, matrix.values.tolist()) == (tuple("dac"), [4, 6, 2])


def test_a_renaming_may_swap_names_but_not_merge_or_lose_them():
    assert taxa.with_names(named("a", "b"), ["b", " a\n"]).names == ("b", "a")
    with pytest.raises(Refusal, match="would be named 'b'"):
        taxa.with_names(named("a", "b"), "bb")
    with pytest.raises(Refusal, match="'a' would have no name"):
        taxa.with_names(named("a", "b"), " b")


def test_a_cell_takes_only_symbols_of_its_alphabet():
    before = of(["ACGT", "AC"])
    assert texts(with_cell(before, 0, 1, "r")) == ["ARGT", "AC"]
    assert texts(before) == ["ACGT", "AC"]
    for row, column, symbol in ((0, 0, "E"), (0, 0, ""), (1, 3, "A"), (0, -1, "A")):
        with pytest.raises(Refusal):
            with_cell(before, row, column, symbol)


def test_the_other_strand_keeps_ambiguity_and_rna():
    assert reverse_complement(b"ACGTRYKMBVDHSWN-?") == b"?-NWSDHBVKMRYACGT"
    assert reverse_complement(b"AACGU") == b"ACGUU"


def unwanted(alignment, **choice):
    return (np.flatnonzero(ColumnChoice(**choice).unwanted(alignment, Progress())) + 1).tolist()


def test_columns_are_listed_as_people_type_them():
    alignment = replace(of(["A" * 12]), charsets={"my gene": np.array([10])})
    assert unwanted(alignment, drop="1 – 2; 4..5 7-.\\5, my gene,") == [1, 2, 4, 5, 7, 11, 12]
    assert unwanted(alignment, keep="2-11") == [1, 12]
    for wrong in ("0", "13", "5-3", "x", "1-4\\0"):
        with pytest.raises(Refusal, match=re.escape(f"'{wrong}'")):
            unwanted(alignment, drop=wrong)


def test_columns_go_by_gaps_and_by_class():
    alignment = of(["AA---A", "AA-N-C", "AAA?-A", "A-AA-A"])
    assert [unwanted(alignment, most_gaps=share) for share in (0, 50, 100)] == [[2, 3, 4, 5], [4, 5], [5]]
    assert unwanted(alignment, classes=["unstable"]) == [2, 3, 4, 6]
    assert unwanted(alignment, classes=["stable", "insertion"]) == [1, 5]


def test_leaving_out_gappy_columns_keeps_codons_whole():
    rows = [row[:30] + "----" + row[34:] for row in coding(codons=300)[:2]] + coding(codons=300)[2:]
    assert unwanted(of(rows), most_gaps=20) == [31, 32, 33]


def test_codon_positions_follow_each_gene_and_spare_the_noncoding():
    genes = [("a", of([row[1:] for row in coding()])), ("b", of(noncoding())), ("c", of(coding(seed=1)))]
    assert unwanted(concatenated(genes, Progress()), positions=[3]) == [*range(2, 480, 3), *range(882, 1360, 3)]
    with pytest.raises(Refusal, match="first codon"):
        unwanted(of(noncoding()), positions=[3])
    assert unwanted(of(["ACGTACG"]), positions=[1], frame=2) == [2, 5]


def test_no_column_can_go_from_unaligned_data_and_not_all_from_any():
    with pytest.raises(Refusal, match="Align them first"):
        unwanted(of(["ACGT", "AC"]), drop="1")
    with pytest.raises(Refusal, match="no columns"):
        ColumnChoice(drop="1-.").applied(of(["ACGT"]), Progress())


@pytest.mark.parametrize("code", [1, 2, 5])
def test_translation_finds_code_and_frame_and_agrees_with_biopython(code):
    from Bio.Seq import translate

    rows = coding(codons=300, code=code)
    proteins = [translate(row, code) for row in rows]
    assert texts(translated(of(["AC" + row for row in rows]), Progress())) == proteins
    assert texts(translated(of(["C" * (n % 3) + row for n, row in enumerate(rows)]), Progress())) == proteins


def test_translation_takes_a_given_code_and_frame():
    assert texts(translated(of(["CATGTGA---AGA"]), Progress(), code=2, frame=2)) == ["MW-*"]


def test_columns_out_of_frame_are_not_translated_into_nonsense():
    with pytest.raises(Refusal, match="Align them by codons"):
        translated(of([row[:450] + "-" + row[450:] for row in coding(codons=300)]), Progress())


def test_genes_are_joined_by_name_into_partitions():
    dna = Alignment.from_rows(["Pan paniscus", "Homo"], ["ACG", "ACT"])
    protein = Alignment.from_rows(["Gorilla", "pan_paniscus"], ["MK", "MR"], PROTEIN)
    shape = Alignment.from_rows(["Homo"], ["01"], standard("01"))
    whole = concatenated([("COI (5')", dna), ("x", protein), ("x", shape)], Progress())
    assert dict(zip(whole.names, texts(whole), strict=True)) == {
        "Pan paniscus": "ACGMR??",
        "Homo": "ACT??01",
        "Gorilla": "???MK??",
    }
    assert {name: at.tolist() for name, at in whole.charsets.items()} == {
        "COI_5": [0, 1, 2],
        "x": [3, 4],
        "x_2": [5, 6],
    }
    assert [whole.alphabet_at(column).kind for column in (2, 3, 5)] == ["dna", "protein", "standard"]


def test_names_that_a_gene_tells_apart_are_not_merged():
    assert concatenated([("1", named("a", "A")), ("2", named("A"))], Progress()).names == ("a", "A")


@pytest.mark.parametrize(
    ("second", "words"),
    [(named("x", "y"), "shares no taxon"), (named("t0", "t0"), "two: More"), (of(["AC", "A"]), "two: .*aligned")],
)
def test_genes_that_cannot_be_joined_are_named(second, words):
    with pytest.raises(Refusal, match=words):
        concatenated([("one", of(["A", "C"])), ("two", second)], Progress())


def test_names_match_whatever_their_case_and_underscores():
    assert matching_names(["Homo_sapiens", "Pan", "homo SAP (1)"], "HOMO sap") == [0, 2]


def test_a_motif_skips_gaps_and_takes_ambiguity_codes():
    alignment = of(["CCGA--ATCC", "CCGGAUCCCC", "NNNNNNNNNN", "ATTCCCCCCC"])
    assert list(motif_hits(alignment, "gr at", Progress())) == [
        Hit(0, 2, 8),
        Hit(0, 6, 10, True),
        Hit(1, 2, 6),
        Hit(1, 4, 8, True),
        Hit(3, 0, 4, True),
    ]
    assert not list(motif_hits(alignment, "A.[(é", Progress()))


@given(st.text("ACGT", min_size=1, max_size=60), st.text("ACGT", min_size=1, max_size=3))
def test_motif_hits_agree_with_trying_every_place(row, motif):
    places = [at for at in range(len(row)) if row[at : at + len(motif)] in (motif, other_strand(motif))]
    assert [hit.start for hit in motif_hits(of([row]), motif, Progress())] == places
