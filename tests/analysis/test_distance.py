from dataclasses import replace

import numpy as np
import pytest

from phylogui.analysis.distance import METHODS, Distances, DistanceTree, Network, TreeLikeness
from phylogui.analysis.distance_checks import saturation
from phylogui.analysis.distance_groups import group_means, groups_text, parse_groups
from phylogui.analysis.distance_network import induced_ultrametric
from phylogui.analysis.distance_source import matrix_of, source_of
from phylogui.analysis.run import run
from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import PROTEIN
from phylogui.data.matrix import DistanceMatrix
from phylogui.data.splits import split_keys
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress
from tests.samples import evolved, random_tree

TREE = random_tree(8, 4, 0.05)
SEQUENCES = evolved(TREE, 900)


def matrix(*values):
    return DistanceMatrix(tuple("abcde"[: int((2 * len(values)) ** 0.5) + 1]), np.array(values, float))


@pytest.mark.parametrize("method", METHODS)
def test_a_matrix_gives_the_tree_of_its_alignment(method):
    measured = run(SEQUENCES, DistanceTree(method=method))
    given = run(matrix_of(measured, SEQUENCES, Progress()), DistanceTree(method=method))
    assert np.array_equal(given.tree.length, measured.tree.length, equal_nan=True)
    assert measured.tree.rooted == (method not in ("nj", "bionj", "bme"))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rows", [["ACGTACGT", "ACGTACGA"], ["ACGT"] * 3, ["ACGT"] * 6])
def test_tiny_and_identical_data(method, rows):
    alignment = Alignment.from_rows("abcdef"[: len(rows)], rows)
    result = run(alignment, DistanceTree(method=method, model="p", support="bootstrap", replicates=3))
    assert sorted(result.tree.tip_names) == list(alignment.names)
    assert result.values["tree_length"] == (0.125 if len(rows) == 2 else 0)


def test_negative_lengths_are_reported_and_set_to_zero_unless_kept():
    bent = matrix(1, 10, 2, 10, 2, 1)
    zeroed, kept = (run(bent, DistanceTree(method="nj", keep_negative=keep)) for keep in (False, True))
    assert (np.nanmin(zeroed.tree.length), np.nanmin(kept.tree.length)) == (0, -3.5)
    assert zeroed.values["negative_lengths"] == 1
    assert "set to 0: 1, down to -3.5" in zeroed.summary[-1]


@pytest.mark.parametrize("seed", range(20))
def test_kept_negative_lengths_survive_the_drawing_from_the_middle(seed):
    wild = matrix(*np.random.default_rng(seed).exponential(1, 10) ** 3)
    result = run(wild, DistanceTree(method="nj", keep_negative=True))
    assert np.nansum(result.tree.length) == pytest.approx(result.values["tree_length"])
    assert (result.tree.length < 0).sum() == result.values["negative_lengths"]


@pytest.mark.parametrize("method", ["nj", "bionj", "bme", "upgma"])
def test_identical_sequences_earn_no_support_for_their_order(method):
    copies = replace(SEQUENCES.take_rows([0, 0, 0, 0, 3, 5, 7]), names=tuple("abcdxyz"))
    tree = run(copies, DistanceTree(method=method, support="bootstrap", replicates=20, seed=1)).tree
    found = {}
    for node in np.flatnonzero(np.isfinite(tree.support["bootstrap"])):
        side = set(tree.clade_names(node))
        found["".join(sorted(set(copies.names) - side if "z" in side else side))] = tree.support["bootstrap"][node]
    assert found.pop("abcd") == 100
    assert {value for side, value in found.items() if set(side) < set("abcd")} == {0}


def test_the_bootstrap_keeps_codons_and_leaves_out_final_stops():
    rng, codons = np.random.default_rng(0), np.array(["GGT", "GGC", "AAA", "CTG", "CCA"])
    first = rng.integers(5, size=80)
    rows = ["".join(codons[np.where(rng.random(80) < 0.1, rng.integers(5, size=80), first)]) + "TAA" for _ in range(5)]
    settings = DistanceTree(model="dN", support="bootstrap", replicates=10, seed=1)
    assert run(Alignment.from_rows("abcde", rows), settings).values["replicates"] == 10


def test_free_values_are_fitted_once_and_reported():
    varied = evolved(random_tree(20, 1), 2000, alpha=0.5)
    result = run(varied, DistanceTree(model="JC+G"))
    assert float(result.values["model"].removeprefix("JC+G{")[:-1]) == pytest.approx(0.5, abs=0.08)
    result = run(SEQUENCES, Distances(model="HKY"))
    assert np.array_equal(source_of(result, SEQUENCES).triangle(Progress()), result.arrays["distances"])
    assert result.arrays["distances"] == pytest.approx(
        run(SEQUENCES, Distances(model="JC")).arrays["distances"], rel=0.02
    )


def test_proteins_get_their_tree_by_default():
    result = run(evolved(TREE, 3000, alphabet=PROTEIN), DistanceTree())
    assert result.title == "BIONJ, LG"
    assert set(split_keys(result.tree)) == set(split_keys(TREE))


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        (matrix(1, np.nan, 2), DistanceTree(), "'a' and 'c' is nan"),
        (matrix(1, 2, -1), Network(), "'b' and 'c' is -1"),
        (matrix(1, 2, 3), DistanceTree(support="bootstrap"), "Start from the alignment"),
        (matrix(1, 2, 3), Distances(standard_errors=True), "Start from the alignment"),
        (matrix(1, 2, 3), DistanceTree(model="JC"), "no model"),
        (SEQUENCES, DistanceTree(method="nj", merge_ties=True), "Only UPGMA"),
        (SEQUENCES, DistanceTree(method="upgma", least_squares=True), "unrooted"),
        (SEQUENCES, DistanceTree(replicates=10), "no support"),
        (SEQUENCES.take_rows([0, 1]), Distances(model="GTR"), "in braces"),
    ],
)
def test_refusals(data, settings, message):
    with pytest.raises(Refusal, match=message):
        run(data, settings)


def test_tree_likeness_of_an_additive_matrix():
    result = run(matrix(3, 6, 7, 7, 8, 7), TreeLikeness())
    assert result.values["additive"]["holds"] and not result.values["ultrametric"]["holds"]
    assert result.values["fit"]["nj"]["explained"] == pytest.approx(1)
    assert run(matrix(3), TreeLikeness()).values["additive"]["examined"] == 0


def test_a_network_merges_identical_taxa():
    alignment = Alignment.from_rows("abcd", ["AAAA", "AAAC", "AAAA", "ACCC"])
    for data in alignment, matrix(1, 0, 1, 3, 2, 3):
        values = run(data, Network(order=2)).values
        assert values["nodes"] == [["a", "c"], ["b"], ["d"]]
        assert [tuple(link.values()) for link in values["links"]] == [(0, 1, 1, 1), (1, 2, 2, 1), (0, 2, 3, 2)]


def test_a_fragment_is_no_hub_of_the_network():
    alignment = Alignment.from_rows("abf", ["AAAAAAAAAAAA", "AAAAAAAAACCC", "ACC---------"])
    links = run(alignment, Network()).values["links"]
    assert (links[0]["one"], links[0]["other"], links[0]["distance"]) == (0, 1, 0.25)


def test_the_induced_ultrametric_is_the_longest_link_on_the_path():
    induced = induced_ultrametric(matrix(1, 3, 2, 9, 8, 4), Progress())
    order = np.argsort(induced.names)
    assert induced.square()[np.ix_(order, order)].tolist() == [[0, 1, 2, 4], [1, 0, 2, 4], [2, 2, 0, 4], [4, 4, 4, 0]]


def test_transitions_and_transversions_add_up_to_the_differences():
    result = run(SEQUENCES, Distances(model="p"))
    points = saturation(source_of(result, SEQUENCES), 1, Progress())
    assert sum(points.observed.values()) == pytest.approx(result.arrays["distances"])
    assert (points.corrected > result.arrays["distances"]).all()


def test_saturation_is_shown_even_if_some_pairs_are_beyond_correction():
    alignment = Alignment.from_rows("abc", ["AAAACCCCGGGGTTTT", "AAAACCCCGGGGTTTA", "CCCCAAAATTTTGGGG"])
    points = saturation(source_of(run(alignment, Distances(model="p")), alignment), 1, Progress())
    assert np.isnan(points.corrected).tolist() == [False, True, True]


def test_fitting_leaves_a_likelihood_distance_one():
    result = run(evolved(TREE, 200, alphabet=PROTEIN), Distances(model="Poisson+FQ+G"))
    assert "maximum likelihood under Poisson+FQ+G4{" in result.summary[0]


def test_group_means():
    rows = group_means(matrix(2, 6, 8, 5, 7, 4, 9, 9, 9, 9), {"a": "x", "b": "x", "c": "y", "d": "y"}, Progress())
    assert [list(row.values()) for row in rows] == [
        ["x", "x", 1, 2, None],
        ["y", "y", 1, 4, None],
        ["x", "y", 4, 6.5, 3.5],
    ]


GROUPS = {"a, 1": "north", "=b": "south"}


@pytest.mark.parametrize(
    "text",
    [
        groups_text(GROUPS),
        "My groups\r\n\r\nName;Place;Year\r\na, 1 ; north;2\r\n;;\r\n=b;south;3\r\nc;;\r\n",
        "a, 1\tnorth\r=b\tsouth",
    ],
)
def test_group_tables_as_people_save_them(text):
    assert parse_groups(text, ["a, 1", "=b", "c"]) == GROUPS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,x\nq,y", "no taxon named 'q'"),
        ("a,x\na,y", "both 'x' and 'y'"),
        ("hello", "no row"),
        ("name,group\nq,x\na,x", "no taxon named 'q'"),
    ],
)
def test_bad_group_tables(text, message):
    with pytest.raises(Refusal, match=message):
        parse_groups(text, ["a", "b"])
