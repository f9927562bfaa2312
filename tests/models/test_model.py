import json

import numpy as np
import pytest
from scipy import linalg, special

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import DNA, PROTEIN, standard
from phylogui.models.catalog import FAMILIES, USER_MATRIX, families
from phylogui.models.gamma import gamma_rates
from phylogui.models.model import bind
from phylogui.models.process import eigen, transition_matrices
from phylogui.models.sites import encode
from phylogui.models.spec import parse_model
from phylogui.runtime.errors import Refusal


def sample(kind):
    rng = np.random.default_rng(1)
    alphabet = {"protein": PROTEIN, "standard": standard("012")}.get(kind, DNA)
    symbols = (
        ["AAA", "ACG", "ACG", "TTC", "GAT", "CAG"] if kind == "codon" else [*alphabet.states, *alphabet.states[:2]]
    )
    rows = ["".join(rng.choice(symbols, 60)) + symbols[0] * 30 for _ in range(4)]
    return encode(Alignment.from_rows("abcd", rows, alphabet), kind)


def shaken(text, seed=0):
    spec = parse_model(text)
    model = bind(spec, sample(spec.kind))
    return model.with_x(model.x + np.random.default_rng(seed).normal(0, 0.3, len(model.x)))


MODELS = [name for name in FAMILIES if name != USER_MATRIX] + [
    *("GTR+FO+I+G4", "F84+FO+R3", "F84{2}+FO", "HKY{2}+FO+I+R4", "TN+FQ+I{0.2}+G8", "K80+I+G4{0.4}", "JC+F+ASC"),
    *("LG+F+I", "WAG+FO+G4", "GY+F1X4+G4", "GY+F61", "GY+FO", "MG+F61", "MGK+F1X4", "MGK+FQ", "MK+FO+ASC+R2"),
]


@pytest.mark.parametrize("text", MODELS)
def test_a_process_is_reversible_and_scaled(text):
    q, frequencies, rates, weights, invariant = shaken(text).process()
    flow = frequencies[:, None] * q
    assert np.allclose(flow, flow.T) and np.allclose(q.sum(axis=1), 0)
    assert [-flow.trace(), frequencies.sum(), weights.sum() + invariant, weights @ rates] == pytest.approx([1] * 4)


@pytest.mark.parametrize("text", MODELS)
def test_the_fitted_string_gives_the_same_process(text):
    model = shaken(text)
    again = bind(parse_model(model.fitted), sample(model.spec.kind))
    assert again.parameter_count == 0
    assert np.allclose(again.process().q, model.process().q, rtol=1e-7)
    assert np.allclose(sorted(again.process().rates), sorted(model.process().rates))
    assert again.process().invariant == pytest.approx(model.process().invariant)
    assert json.loads(json.dumps(model.describe()))["name"] == model.name


@pytest.mark.parametrize("text", MODELS)
def test_the_jacobian_predicts_a_small_move(text):
    model = shaken(text)
    move = np.random.default_rng(2).normal(0, 1e-6, len(model.x))
    moved = (model.with_x(model.x + sign * move).process() for sign in (-0.5, 0.5))
    for before, after, slopes in zip(*moved, model.jacobian(), strict=True):
        assert np.allclose(after - before, np.tensordot(move, slopes, 1), atol=1e-10)


@pytest.mark.parametrize("categories", [2, 4, 9, 32])
def test_gamma_rates_agree_with_scipy(categories):
    for alpha in np.geomspace(0.01, 10_000, 200).tolist():
        cuts = special.gammaincinv(alpha, np.arange(categories + 1) / categories)
        expected = np.diff(special.gammainc(alpha + 1, cuts)) * categories
        assert gamma_rates(alpha, categories) == pytest.approx(expected, rel=1e-9, abs=1e-100)


@pytest.mark.parametrize("text", ["GTR+FO", "mtMAM", "MGK+F3X4"])
def test_transition_matrices_are_the_matrix_exponential(text):
    process = shaken(text).process()
    lengths = np.array([[0, 1e-9], [0.3, 8]])
    expected = linalg.expm(process.q * lengths[..., None, None])
    assert np.allclose(transition_matrices(eigen(process), lengths), expected, rtol=1e-6, atol=1e-12)


@pytest.mark.parametrize(
    ("text", "name", "count"),
    [
        ("jc69", "JC", 0),
        ("TPM2+G", "TPM2+FQ+G4", 3),
        ("gtr+g+i", "GTR+F+I+G4", 10),
        ("HKY{2}+FO+R3", "HKY+FO+R3", 7),
        ("LG+F+I+R2", "LG+F+I+R2", 22),
        ("GY", "GY+F3X4", 11),
        ("GY+F", "GY+F61", 62),
        ("MG+F1X4", "MG+F1X4", 4),
        ("MK+G+ASC", "MK+ASC+G4", 1),
    ],
)
def test_names_and_parameter_counts(text, name, count):
    model = shaken(text)
    assert (model.name, model.parameter_count) == (name, count)


def test_there_are_22_reversible_nucleotide_models_and_f84():
    assert len({(family.classes, family.frequencies) for family in families("dna")}) == len(families("dna")) - 1 == 22


def test_f84_is_a_case_of_tn():
    model = shaken("F84{2}+F{0.1,0.2,0.3,0.4}")
    assert list(model.describe()["rates"].values()) == pytest.approx([1, 1 + 2 / 0.4, 1, 1, 1 + 2 / 0.6, 1])


@pytest.mark.parametrize(
    ("simple", "rich"),
    [("HKY+G4", "GTR+G4"), ("TIM2+I+G4", "GTR+I+R4"), ("F84+FO", "TN+FO"), ("F84", "F84"), ("GY+R3", "GY+R3")],
)
def test_a_richer_model_starts_at_the_fit_of_one_nested_in_it(simple, rich):
    fitted = shaken(simple)
    started = shaken(rich, seed=5).started_from(fitted)
    for ours, theirs in zip(started.process(), fitted.process(), strict=True):
        assert np.allclose(ours, theirs)


def test_any_model_starts_within_bounds_from_any_other():
    models = [shaken(text) for text in ("JC", "GTR+I+R5", "F84+I", "K81+R2", "SYM+G4{0.01}", "LG+FO+I+G4", "MG", "GY")]
    for model in models:
        for other in models:
            started = model.started_from(other)
            assert ((model.lower <= started.x) & (started.x <= model.upper)).all()


def test_a_new_free_rate_category_splits_an_old_one():
    fitted = shaken("JC+R3")
    started = shaken("JC+R4").started_from(fitted)
    assert np.isclose(started.process().rates[:, None], fitted.process().rates).sum() == 2


def matrix_text(rate="1"):
    return "\n".join(" ".join([rate] * row) for row in range(1, 20)) + "\n\n" + "0.05 " * 20


def test_a_users_matrix_may_have_a_title_and_notes():
    text = "My matrix of 2024\r\n" + matrix_text() + "\r\nA R N D\r\n12 notes"
    model = bind(parse_model("user"), sample("protein"), text)
    assert np.allclose(model.process().q, shaken("Poisson").process().q)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "needs a rate matrix"),
        ("1 2 3", "has 3 numbers"),
        (matrix_text("-1"), "holds -1"),
        (matrix_text("0"), "never change"),
        (matrix_text().replace("0.05", "5"), "add up to 100"),
    ],
)
def test_a_bad_matrix_is_refused(text, says):
    with pytest.raises(Refusal, match=says):
        bind(parse_model("USER"), sample("protein"), text)


def test_a_model_must_suit_its_data():
    with pytest.raises(Refusal, match="LG is a protein model, but the data is nucleotide"):
        bind(parse_model("LG"), sample("dna"))
    with pytest.raises(Refusal, match="gives 2 frequencies, but the data has 3"):
        shaken("MK+F{0.5,0.5}")
