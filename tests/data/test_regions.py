from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import DNA, PROTEIN, standard
from phylogui.data.regions import CLASS_NAMES, find_regions

MEANINGS = {"A": "A", "C": "C", "G": "G", "T": "T", "R": "AG", "Y": "CT", "N": "ACGT", "-": "-", "?": "ACGT-"}


def aligned(*rows, alphabet=DNA):
    return Alignment.from_rows([f"t{i}" for i in range(len(rows))], rows, alphabet)


def common(cells):
    return set.intersection(*(set(MEANINGS[cell]) for cell in cells))


def naive_class(cells):
    if shared := common(cells):
        return "insertion" if "-" in shared else "stable"
    return "gaps only" if "-" in cells and common(cells.replace("-", "?")) else "unstable"


@st.composite
def subsets(draw):
    columns = draw(st.integers(1, 12))
    rows = draw(st.lists(st.text("AAACGTRYN--?", min_size=columns, max_size=columns), min_size=1, max_size=7))
    return rows, sorted(draw(st.sets(st.integers(0, len(rows) - 1), min_size=1)))


@given(subsets(), st.booleans())
def test_regions_follow_the_definition(case, gaps_as_missing):
    rows, subset = case
    found = find_regions(aligned(*rows), subset, gaps_as_missing)
    for column, cells in enumerate(zip(*rows, strict=True)):
        counts = Counter(cells[row] for row in subset)
        assert counts[chr(found.consensus[column])] == max(counts.values())
        cells = [cell.replace("-", "?") if gaps_as_missing else cell for cell in cells]
        inside = "".join(cells[row] for row in subset)
        outside = {state for row, cell in enumerate(cells) if row not in subset for state in MEANINGS[cell]}
        assert CLASS_NAMES[found.classes[column]] == naive_class(inside)
        is_diagnostic = naive_class(inside) == "stable" and bool(outside) and not common(inside) & outside
        assert found.diagnostic[column] == is_diagnostic


def test_a_run_of_unstable_columns_includes_those_unstable_through_gaps():
    regions = find_regions(aligned("AAC-A-A", "AATCC-A"))
    assert regions.counts == {"stable": 3, "unstable": 3, "insertion": 1, "gaps_only": 1}
    runs = [(start, stop, CLASS_NAMES[kind]) for start, stop, kind in zip(*regions.runs, strict=True)]
    assert runs == [(0, 2, "stable"), (2, 5, "unstable"), (5, 6, "insertion"), (6, 7, "stable")]


@pytest.mark.parametrize(("inside", "outside", "expected"), [("N", "A", False), ("R", "A", False), ("R", "Y", True)])
def test_an_uncertain_cell_is_diagnostic_only_whatever_it_is(inside, outside, expected):
    assert find_regions(aligned(inside, outside), [0]).diagnostic[0] == expected


def test_each_column_of_mixed_data_is_read_in_its_own_alphabet():
    cells = aligned("RR0", "AA1").cells
    mixed = Alignment(("a", "b"), cells, (DNA, PROTEIN, standard("01")), np.arange(3))
    assert [CLASS_NAMES[kind] for kind in find_regions(mixed).classes] == ["stable", "unstable", "unstable"]


def test_more_rows_than_a_byte_counts():
    regions = find_regions(aligned(*["AC"] * 256, "AG"), range(256))
    assert regions.counts["stable"] == 2
    assert regions.diagnostic.tolist() == [False, True]
