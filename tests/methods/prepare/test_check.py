from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import PROTEIN, standard
from phylogui.data.soundness import require_sound
from phylogui.methods.prepare.check import PROBLEMS, check, repaired
from phylogui.methods.prepare.coding import coding_code
from phylogui.methods.prepare.compare import disjoint_pairs
from phylogui.methods.prepare.genes import concatenated
from phylogui.methods.prepare.strands import reversed_rows
from phylogui.runtime.progress import Progress
from tests.methods.prepare.genes import coding, noncoding, of, other_strand, texts, ungapped


def faults_of(alignment):
    return {finding.kind: finding for finding in check(alignment, Progress()) if finding.level != "note"}


def one_click(alignment, kind, rows):
    """The only fault is of this kind, in these rows, and its repair leaves none."""
    found = faults_of(alignment)
    assert {kind: list(finding.rows) for kind, finding in found.items()} == {kind: rows}
    result = found[kind].repair(alignment, Progress())
    assert not faults_of(result)
    return result


@pytest.mark.parametrize("seed", range(12))
def test_sound_data_raises_no_alarm(seed):
    rows = noncoding(3 + seed, 30 + 70 * seed, seed, mean_length=0.05 * seed + 0.01)
    assert not faults_of(of(rows))
    assert not faults_of(of(coding(seed=seed)))


def test_repeated_and_absent_names_are_numbered_without_new_clashes():
    messy = Alignment.from_rows(["a", "a", "a_2", ""], noncoding(4))
    assert one_click(messy, "names", [0, 1, 3]).names == ("a", "a_3", "a_2", "sequence_4")


def test_empty_sequences_go_and_unknown_symbols_become_missing():
    assert texts(one_click(of(["ACGT", "", "ACGA", "NN-?N"]), "empty", [1, 3])) == ["ACGT", "ACGA"]
    assert texts(one_click(of(["ACGT", "A%G!"]), "symbols", [1])) == ["ACGT", "A?G?"]


def test_short_rows_of_characters_are_filled_out():
    assert texts(one_click(of(["0101", "01", "0111"], alphabet=standard("01")), "unaligned", [1]))[1] == "01??"


def test_sequences_padded_to_one_length_are_seen_to_be_unaligned():
    rows = noncoding()
    padded = [*rows[:5], rows[5][30:] + "-" * 30]
    assert ungapped(texts(one_click(of(padded), "unaligned", [5]))) == ungapped(padded)


def test_a_reversed_row_of_an_alignment_is_turned_and_fitted_in():
    rows = noncoding()
    rows[2] = "-" * 40 + rows[2][40:]
    given = [*rows[:2], "-" * 40 + other_strand(rows[2][40:]), *rows[3:]]
    result = one_click(of(given), "reversed", [2])
    assert (result.names, texts(result)) == (of(rows).names, rows)


def test_one_reversed_gene_of_a_concatenation_is_turned_alone():
    first, second = noncoding(), noncoding(seed=1)
    whole = concatenated([("a", of(first)), ("b", of([other_strand(second[0]), *second[1:]]))], Progress())
    assert texts(one_click(whole, "reversed", [0])) == [a + b for a, b in zip(first, second, strict=True)]


@given(st.sets(st.integers(0, 29), max_size=14), st.integers(0, 9))
def test_the_minority_strand_is_found(flipped, seed):
    rows = noncoding(30, 600, seed)
    mixed = of([other_strand(row) if number in flipped else row for number, row in enumerate(rows)])
    assert reversed_rows(mixed, Progress()) == sorted(flipped)


@pytest.mark.parametrize("code", [1, 2, 5])
def test_a_stop_codon_is_found_under_the_code_that_fits(code):
    rows = ["C" + row + "TAA" for row in coding(codons=300, code=code)]
    rows[3] = rows[3][:61] + "TAG" + rows[3][64:]
    assert coding_code(of(rows)).number == code
    assert faults_of(of(rows))["stops"].column == 61
    assert texts(one_click(of(rows), "stops", [3])) == [*rows[:3], rows[3][:61] + "NNN" + rows[3][64:], *rows[4:]]


def test_an_untranslated_end_is_not_taken_for_another_genetic_code():
    assert coding_code(of([row + "TGACCCGGGCCC" for row in coding(codons=300)])) is None


def test_many_stops_mean_a_lost_frame_only_if_another_frame_is_better():
    rows = coding(codons=300)
    pseudogene = "".join("TAA" if at in (30, 90, 300, 330) else rows[0][at : at + 3] for at in range(0, 900, 3))
    assert texts(one_click(of([pseudogene, *rows[1:]]), "stops", [0]))[0].count("NNN") == 4
    slipped = [row[:90] + "---" + row[93:] for row in rows]
    slipped[0] = slipped[0][:300] + slipped[0][301:] + "-"
    finding = faults_of(of(slipped))["frame"]
    assert (finding.rows, finding.action) == ([0], "Align by codons")
    assert not faults_of(finding.repair(of(slipped), Progress()))


def test_a_lost_base_is_filled_in():
    rows = coding()
    rows[1] = rows[1][:200] + "-" + rows[1][201:]
    assert texts(one_click(of(rows), "frame", [1]))[1] == rows[1].replace("-", "N")


def test_an_extra_base_is_blamed_on_its_sequence_and_the_frame_restored():
    rows = coding(codons=300)
    given = [row[:450] + ("C" if number == 2 else "-") + row[450:] for number, row in enumerate(rows)]
    result = texts(one_click(of(given), "frame", [2]))
    assert len(result[0]) == 903
    assert [row.replace("N", "") for row in ungapped(result)] == ungapped(given)


def test_of_a_pair_with_no_shared_column_the_shorter_goes():
    assert one_click(of(["ACGTAC", "AC--NN", "--GTAC"]), "disjoint", [1]).names == ("t0", "t2")


@given(st.integers(0, 1000), st.integers(1, 1500))
def test_disjoint_pairs_agree_with_looking_at_every_pair(seed, columns):
    rng = np.random.default_rng(seed)
    present = rng.random((12, columns)) < rng.random((12, 1)) * 3 / columns**0.5
    pairs = disjoint_pairs(of(["".join(np.where(row, "A", "-")) for row in present]), Progress())
    assert not any((present[a] & present[b]).any() for a, b in pairs)
    kept = set(np.flatnonzero(present.any(axis=1))) - {row for row, _ in pairs}
    assert all((present[a] & present[b]).any() for a, b in combinations(kept, 2))
    assert {other for _, other in pairs} <= kept


def test_identical_and_skewed_sequences_are_notes_with_no_repair():
    rows = noncoding(8, mean_length=0.1)
    rows[1], rows[4] = rows[0], rows[4].replace("A", "G")
    notes = [(each.kind, each.rows, each.repair) for each in check(of(rows), Progress())]
    assert notes == [("identical", [0, 1], None), ("composition", [4], None)]


def test_all_problems_are_repaired_together():
    rows = noncoding()
    messy = [rows[0], rows[1][20:], "", other_strand(rows[2]), rows[3][:50] + "%" + rows[3][51:], rows[4]]
    result = repaired(Alignment.from_rows("aabcde", messy), PROBLEMS, Progress())
    require_sound(result)
    assert result.names == ("a", "a_2", "c", "d", "e")
    assert texts(result) == [rows[0], "-" * 20 + rows[1][20:], rows[2], rows[3][:50] + "?" + rows[3][51:], rows[4]]


@given(st.lists(st.text("ACGT-N?%*", max_size=14), min_size=1, max_size=4), st.booleans())
def test_the_check_copes_with_anything(rows, is_protein):
    alignment = of(rows, alphabet=PROTEIN) if is_protein else of(rows)
    assert all(finding.message and finding.rows for finding in check(alignment, Progress()))
