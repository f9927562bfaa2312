from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from scipy.linalg import expm
from scipy.optimize import minimize_scalar

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import DNA, PROTEIN, standard
from phylogui.data.matrix import DistanceMatrix
from phylogui.formats.files import read_alignment
from phylogui.methods.bootstrap import Undefined
from phylogui.methods.distance.measures import measure_names, parse_measure
from phylogui.methods.distance.pairwise import Recipe, disjoint_counts, distances
from phylogui.methods.distance.triangle import empty_triangle
from phylogui.models.model import bind
from phylogui.models.sites import encode
from phylogui.models.spec import parse_model
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress
from tests.samples import evolved, random_tree

PRIMATES = read_alignment(Path(__file__).parents[3] / "resources/examples/primates.fasta")


def measured(alignment, model, complete=False):
    errors = empty_triangle(alignment.taxon_count)
    recipe = Recipe(parse_measure(model, alignment.kind), complete)
    values = distances(alignment, recipe, Progress(), errors)
    assert np.array_equal(values, distances(alignment, recipe, Progress()))
    return values, errors


def rows(*sequences, alphabet=DNA):
    return Alignment.from_rows("abcdef"[: len(sequences)], sequences, alphabet)


def spoiled(alignment, symbols, seed=0):
    rng, cells = np.random.default_rng(seed), alignment.cells.copy()
    hit = rng.random(cells.shape) < 0.1
    cells[hit] = rng.choice(list(symbols), hit.sum())
    return replace(alignment, cells=cells)


# From ape 5.7's dist.dna with complete deletion: the first distance, the sum of all, and the first standard error.
@pytest.mark.parametrize(
    ("model", "first", "total", "error"),
    [
        ("p", 0.2533783784, 15.86261261, None),
        ("differences", 225, 14086, None),
        ("transitions", 102, 8576, None),
        ("transversions", 123, 5510, None),
        ("JC", 0.3091835963, 19.54970297, 0.02204267078),
        ("k2p", 0.3107212786, 20.03221464, 0.02232259797),
        ("K81", 0.3107284279, 20.05486078, None),
        ("F81", 0.3122383904, 19.75849431, 0.02251382433),
        ("F84", 0.3147396967, 20.46686128, 0.02298709228),
        ("TN93", 0.3175229625, 20.63189066, 0.02361562328),
        ("logdet", 0.3084116523, 20.4578709, None),
        ("JC+G{0.5}", 0.4802686381, 31.47207198, None),
        ("K80+G{0.5}", 0.4905308919, 34.72257857, 0.05291343687),
        ("F81+G{0.5}", 0.49684223, 32.70421008, None),
        ("TN+F+G4{0.5}", 0.5365504021, 39.60426489, 0.06661078759),
    ],
)
def test_agrees_with_ape(model, first, total, error):
    values, errors = measured(PRIMATES, model, complete=True)
    assert (values[0], values.sum()) == pytest.approx((first, total), rel=1e-8)
    assert error is None or errors[0] == pytest.approx(error, rel=1e-8)


@pytest.mark.parametrize("model", ["p", "transitions", "K81", "LogDet", "JC+G{0.5}", "HKY{2}+FQ"])
def test_standard_errors_match_the_spread_over_resampled_columns(model):
    pair, rng = PRIMATES.take_rows([0, 1]), np.random.default_rng(1)
    recipe = Recipe(parse_measure(model, "dna"))
    drawn = [distances(pair.take_columns(rng.integers(898, size=898)), recipe, Progress())[0] for _ in range(150)]
    assert measured(pair, model)[1][0] == pytest.approx(np.std(drawn), rel=0.2)


@pytest.mark.parametrize(("alphabet", "symbols"), [(DNA, b"-?NRU"), (PROTEIN, b"-XB*"), (standard("01234"), b"-?")])
def test_counts_match_a_plain_comparison(alphabet, symbols):
    alignment = spoiled(evolved(random_tree(270, 1, 0.02), 150, alphabet=alphabet), symbols)
    states, masks = alphabet.indices[alignment.cells], alphabet.masks[alignment.cells]
    known = (states[:, None] >= 0) & (states >= 0)
    expected = (known & (states[:, None] != states)).sum(axis=2) / known.sum(axis=2)
    assert np.allclose(DistanceMatrix(alignment.names, measured(alignment, "p")[0]).square(), expected)
    disjoint = disjoint_counts(alignment, lambda alphabet: alphabet.masks, Progress())
    assert np.array_equal(DistanceMatrix(alignment.names, disjoint).square(), (masks[:, None] & masks == 0).sum(axis=2))


def test_mixed_data_counts_each_column_by_its_own_alphabet():
    mixed = replace(rows("ACN01", "ATA11"), alphabets=(DNA, standard("01")), column_alphabets=np.array([0, 0, 0, 1, 1]))
    assert measured(mixed, "auto")[0] == measured(mixed, "p", complete=True)[0] == 0.5


def test_protein_and_morphological_formulas():
    pair = rows("ARNDCQEGHI", "ARNDCQEGWW", alphabet=PROTEIN)
    assert measured(pair, "Poisson")[0] == pytest.approx(-np.log(0.8))
    assert measured(pair, "Poisson+G{2}")[0] == pytest.approx(2 * (0.8**-0.5 - 1))
    assert measured(pair, "Kimura")[0] == pytest.approx(-np.log(1 - 0.2 - 0.2 * 0.04))
    assert measured(pair, "Poisson+FQ")[0] == pytest.approx(-0.95 * np.log(1 - 0.2 / 0.95))
    characters = rows("00110", "00111", alphabet=standard("0123456789"))
    assert measured(characters, "MK")[0] == pytest.approx(-0.5 * np.log(1 - 0.4))


def test_nei_gojobori_by_hand():
    # GGT has one synonymous site and TTT a third of one. TTT to GTA goes by GTT (one silent step) or TTA (none).
    pair = rows("GGT" * 20 + "TTT" + "TAA", "GGT" * 19 + "GGC" + "GTA" + "TAG")
    silent_sites = 20 + (1 / 3 + 1) / 2
    for model, share in ("dS", 1.5 / silent_sites), ("dN", 1.5 / (63 - silent_sites)):
        assert measured(pair, model)[0] == pytest.approx(-0.75 * np.log(1 - share / 0.75))


def test_nei_gojobori_agrees_with_paml():
    """Simulated codons, and what yn00 of PAML 4.9j prints for them."""
    codons = rows(
        "ATATCTGGGTCCTCTCGACTTGCATCGCGGTTCGCAACATTGGGGCCATTCATTACGAAGGCGAGTCGCTCGCCTTTGACAGTGCGAATT",
        "ATATCTGGCTCCTCTCGACTTGCATCGCGGTGCGCCACCCTGGGGCCACCCATCACGAAGGGGCGTCGCTCACCCTTGGCAGTGCGAATT",
        "ATATCTGGCTCCGCTCGACTTGCATCGCAGTGCGCCTCACTGGGGCCGCTTACGACGAAGGGGCGGTGCTCACCTTCGGCCGTGCGAAGT",
        "ATATTCGTCTCTGTTCGACTTGCATCGCGGTGCGCCTCGCTGAGGCCTCTAACCACAGAAGTGCGTTGCTCACCGTTGGCAGTGCGGAGT",
    )
    recorded = {
        "dN": [0.1044, 0.2355, 0.1549, 0.2911, 0.2278, 0.1432],
        "dS": [0.2981, 0.3863, 0.2635, 0.8335, 0.4022, 0.6144],
    }
    for model, values in recorded.items():
        assert measured(codons, model)[0] == pytest.approx(values, abs=6e-5)


def most_likely(alignment, model, one, other):
    spec = parse_model(model)
    sites = encode(alignment, spec.kind)
    process, codes = bind(spec, sites).process(), sites.codes[[one, other]]
    first, second = codes[:, (codes < sites.state_count).all(axis=0)]

    def cost(length):
        chance = sum(w * expm(process.q * r * length) for w, r in zip(process.weights, process.rates, strict=True))
        return -np.log((chance + process.invariant * np.eye(len(chance)))[first, second]).sum()

    return minimize_scalar(cost, bounds=(1e-6, 8), options={"xatol": 1e-9}).x


@pytest.mark.parametrize(
    ("model", "alignment"),
    [
        ("GTR{2,9,1,0.5,12}+F+I{0.2}+G4{0.7}", PRIMATES.take_rows([0, 2, 3, 7])),
        ("LG+G{0.8}", spoiled(evolved(random_tree(4, 2), 200, alphabet=PROTEIN), b"-X")),
        ("GY{0.3,2}", rows("ATGGCTAAACCCGGGTTT" * 3 + "CATAAA", "ATGGCCAAACCCGGGTTT" * 3 + "CGCCCC")),
    ],
)
def test_ml_distances_match_a_plain_optimiser(model, alignment):
    square = DistanceMatrix(alignment.names, measured(alignment, model)[0]).square()
    for one, other in combinations(range(alignment.taxon_count), 2):
        assert square[one, other] == pytest.approx(most_likely(alignment, model, one, other), rel=1e-5)


def test_one_change_in_a_long_sequence_is_measured():
    pair = rows("ACGT" * 250_000, "CCGT" + "ACGT" * 249_999)
    assert measured(pair, "K80{2}")[0] == pytest.approx(1e-6, rel=1e-4)


@pytest.mark.parametrize("model", [*measure_names("dna")[:13], "HKY{3}", "GY{0.5,2}"])
def test_identical_sequences_are_at_zero_even_with_absent_bases(model):
    values, errors = measured(rows("AAGAAAGGA", "AAGAAAGGA"), model)
    assert (values[0], errors[0]) == (0, 0)
    assert not np.signbit(values[0])


@pytest.mark.parametrize("model", ["JC", "JC+G{0.5}", "K80", "K81", "F84", "TN", "TN+G{1}", "LogDet", "K80{2}"])
def test_a_saturated_pair_is_named(model):
    unrelated = rows("AAAACCCCGGGGTTTT", "AAAACCCCGGGGTTTT", "ACGTACGTACGTACGT")
    with pytest.raises(Undefined, match=r"'a' and 'c' differ too much.*p distance"):
        measured(unrelated, model)


@pytest.mark.parametrize("model", ["p", "differences", "JC", "TN", "LogDet", "dN", "HKY{2}"])
def test_a_pair_with_nothing_shared_is_named(model):
    with pytest.raises(Undefined, match="'b' and 'c' have no"):
        measured(rows("ACGGTC", "ACG---", "NNNGTC"), model)


def test_complete_deletion_that_leaves_nothing_is_refused():
    with pytest.raises(Undefined, match="Use pairwise"):
        measured(rows("-CG", "A-G", "AC-"), "p", complete=True)


@pytest.mark.parametrize(
    ("model", "kind", "message"),
    [
        ("JC", "protein", "JC is for nucleotide data.*Poisson"),
        ("LG", "dna", "LG is for protein data"),
        ("GY", "standard", "GY is for nucleotide data"),
        ("p+G", "dna", "takes no"),
        ("JC+ASC", "dna", "Remove .ASC"),
        ("nonsense", "dna", "no distance named 'nonsense'.*LogDet"),
    ],
)
def test_unfit_models_are_refused(model, kind, message):
    with pytest.raises(Refusal, match=message):
        parse_measure(model, kind)
