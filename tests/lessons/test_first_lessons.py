"""On random input, a lesson ends where the ordinary analysis does, and its arithmetic holds."""

import re

import numpy as np
import pytest
from scipy.linalg import expm

from phylogui.analysis.dating.settings import Dating
from phylogui.analysis.distance import Distances, DistanceTree
from phylogui.analysis.distance_source import matrix_of
from phylogui.analysis.parsimony import ParsimonyScore, ParsimonySettings
from phylogui.analysis.regions import RegionTree
from phylogui.analysis.run import run
from phylogui.data.alignment import Alignment
from phylogui.data.contents import Contents
from phylogui.data.genetic_code import CODONS, genetic_code
from phylogui.data.matrix import DistanceMatrix
from phylogui.data.regions import find_regions
from phylogui.data.splits import split_keys
from phylogui.formats.newick import to_newick
from phylogui.lessons.catalog import LESSONS, find_lesson
from phylogui.lessons.own_data import own_texts
from phylogui.runtime.progress import Progress
from tests.samples import evolved, path_lengths, random_tree

seeds = pytest.mark.parametrize("seed", range(8))
PLAIN_ARITHMETIC = re.compile(r"[-+*/(). \d]+")


def played(address, data=None, **texts):
    (part,) = find_lesson(address)[1]
    if data:
        contents = Contents(alignment=data) if isinstance(data, Alignment) else Contents(matrix=data)
        texts = own_texts([part.inputs[0]], contents)[0] | texts
    steps = part.steps({name: str(text) for name, text in texts.items()})
    for step in steps:
        check_arithmetic(step.formula)
    return steps


def check_arithmetic(formula):
    """Wherever plain numbers stand on both sides of an equals sign, they agree but for rounding."""
    checked = 0
    for line in re.sub(r"\n\s+=", " =", formula).replace("−", "-").replace("×", "*").split("\n"):
        sides = [side.split(":")[-1].strip() for side in line.split(" = ")]
        sums = [side for side in sides if PLAIN_ARITHMETIC.fullmatch(side)]
        if len(sums) > 1 and not re.search(r", \S+ = ", line):
            scale = max(map(float, re.findall(r"\d+\.?\d*", " ".join(sums))))
            assert eval(sums[0]) == pytest.approx(eval(sums[-1]), rel=0.005, abs=0.002 * scale), line
            checked += 1
    return checked


def sequences(taxa, seed, columns=24, blemishes="-NR?"):
    alignment, rng = evolved(random_tree(taxa, seed, 0.15), columns, seed), np.random.default_rng(seed)
    odd = np.frombuffer(blemishes.encode(), np.uint8)[rng.integers(len(blemishes), size=alignment.cells.shape)]
    return Alignment(alignment.names, np.where(rng.random(odd.shape) < 0.06, odd, alignment.cells))


def random_matrix(seed):
    """Small whole numbers for odd seeds, so that there are ties."""
    rng, taxa = np.random.default_rng(seed), 3 + seed % 6
    values = rng.integers(1, 6 if seed % 2 else 1000, taxa * (taxa - 1) // 2).astype(float)
    return DistanceMatrix(tuple(f"t{taxon}" for taxon in range(taxa)), values)


def assert_same_tree(one, other):
    assert path_lengths(one) == pytest.approx(path_lengths(other), abs=1e-9)


def test_the_arithmetic_of_the_examples():
    assert (
        sum(check_arithmetic(step.formula) for lesson in LESSONS[:6] for part in lesson.parts for step in part.steps())
        > 60
    )


@seeds
@pytest.mark.parametrize(("part", "method"), [("upgma", "upgma"), ("nj", "nj"), ("spanning", "single")])
def test_clustering(part, method, seed):
    matrix = random_matrix(seed)
    steps = played(f"clustering/{part}", matrix)
    assert_same_tree(steps[-1].outcome, run(matrix, DistanceTree(method=method, keep_negative=True)).tree)
    for step in steps:
        if step.title.startswith("Join") and step.question:
            assert step.title.removeprefix("Join ") in step.question.right


@seeds
def test_the_conditions_tell_trees_from_other_matrices(seed):
    tree = random_tree(6, seed, rooted=True)
    paths = path_lengths(tree)
    square = np.array([[paths[one, other] for other in tree.tip_names] for one in tree.tip_names])
    text = "\n".join(
        f"{name} {' '.join(map(repr, row))}" for name, row in zip(tree.tip_names, square.tolist(), strict=True)
    )
    titles = [step.title for step in played("clustering/conditions", matrix=text)]
    assert {"The distances are not ultrametric", "The distances are additive"} <= set(titles)
    assert_same_tree(played("clustering/failure", tree=to_newick(tree))[-1].outcome, tree)


def test_a_shortcut_is_not_additive():
    text = "A 0 1 9 5\nB 1 0 1 1\nC 9 1 0 5\nD 5 1 5 0"
    last = played("clustering/conditions", matrix=text)[-1]
    assert last.title == "The distances are not additive" and "detour" in last.formula


def test_upgma_fails_on_its_example_and_nj_does_not():
    assert [step.title for step in played("clustering/failure")[-2:]] == [
        "UPGMA finds a wrong tree",
        "NJ finds the true unrooted tree",
    ]


@seeds
def test_regions(seed):
    alignment = sequences(2 + seed % 7, seed)
    assert (played("regions/columns", alignment)[-1].outcome.classes == find_regions(alignment).classes).all()
    assert_same_tree(played("regions/tree", alignment)[-1].outcome, run(alignment, RegionTree()).tree)


def distance(pair, model):
    return matrix_of(run(pair, Distances(model=model)), pair, Progress()).values[0]


@seeds
@pytest.mark.parametrize(("part", "model"), [("jc", "JC"), ("kinds", "K80")])
def test_distances(part, model, seed):
    pair = sequences(2, seed, 60)
    assert played(f"distances/{part}", pair)[-1].outcome == pytest.approx(distance(pair, model))


@seeds
def test_dn_and_ds(seed):
    rng, sense = np.random.default_rng(seed), [each for each in CODONS if genetic_code().amino_acid(each) != "*"]
    one = rng.choice(sense, 20)
    pair = Alignment.from_rows(
        "ab", ["".join(one), "".join(np.where(rng.random(20) < 0.2, rng.choice(sense, 20), one))]
    )
    last = played("distances/codons", pair)[-1]
    assert last.outcome == pytest.approx((distance(pair, "dS"), distance(pair, "dN")))
    shares = map(float, re.findall(r"p[SN] = .* = (\S+)", last.formula))
    assert [-0.75 * np.log(1 - 4 * share / 3) for share in shares] == pytest.approx(last.outcome, rel=0.01)


@seeds
@pytest.mark.parametrize(("part", "cost"), [("fitch", 1), ("sankoff", 2.5)])
def test_the_length_of_a_tree(part, cost, seed):
    taxa = 4 + seed % 5
    alignment, tree = sequences(taxa, seed), to_newick(random_tree(taxa, seed + 50, rooted=seed % 2))
    score = run(alignment, ParsimonyScore(tree=tree, transversion_cost=cost)).values["parsimony_length"]
    for column in range(1, 7):
        steps = played(f"parsimony/{part}", alignment, tree=tree, column=column)
        assert steps[-1].outcome == score
        own = re.findall(r"(?:changes so far|cost of the column).* = (\S+)", "\n".join(step.formula for step in steps))[
            -1
        ]
        assert own == re.findall(r"[\d.]+", steps[-1].formula)[column - 1]


@seeds
def test_the_sets_shown_obey_the_rule_shown(seed):
    alignment = sequences(8, seed)
    for column in range(1, 7):
        for step in played("parsimony/fitch", alignment, tree="", column=column):
            for one, sign, other, result in re.findall(r"(\S+) ([∩∪]) (\S+) = (\S+)", step.formula):
                one, other, result = (set(re.findall("[ACGT]", text)) for text in (one, other, result))
                assert result == (one & other if sign == "∩" else one | other)


@seeds
def test_informative_columns(seed):
    alignment = evolved(random_tree(7, seed, 0.3), 30, seed)
    shared = [(np.unique(column, return_counts=True)[1] > 1).sum() for column in alignment.cells.T]
    assert played("parsimony/informative", alignment)[-1].outcome.tolist() == [count > 1 for count in shared]


@pytest.mark.parametrize("seed", range(15))
def test_branch_and_bound(seed):
    alignment = sequences(4 + seed % 3, seed)
    found = run(alignment, ParsimonySettings(search="exhaustive")).values
    steps = played("parsimony/bound", alignment)
    assert steps[-1].outcome == (found["parsimony_length"], found["trees"])
    last_bound = re.findall(r"new bound: (\d+)", "\n".join(step.formula for step in steps))[-1]
    assert f"length = {last_bound} +" in steps[-1].formula


@seeds
def test_roots_rotations_and_ages_keep_the_tree(seed):
    tree = random_tree(3 + seed % 6, seed, rooted=True)
    text, splits = to_newick(tree), set(split_keys(tree))
    rooted = [step.outcome for step in played("trees/roots", tree=text)[2:]]
    assert len(rooted) == 2 * len(tree.tips) - 3 and all(set(split_keys(each)) == splits for each in rooted)
    assert played("trees/rotations", tree=text)[-1].outcome.tip_names == tree.tip_names[::-1]
    dated = played("trees/kinds", tree=text, age=1)[-1].outcome
    assert path_lengths(dated) == pytest.approx(path_lengths(run(tree, Dating(replicates=0)).tree), abs=1e-6)


@seeds
def test_probabilities_are_the_exponential_of_the_rates(seed):
    rng = np.random.default_rng(seed)
    kappa, gc, length = round(rng.uniform(1, 20), 1), round(rng.uniform(0.1, 0.9), 2), round(rng.uniform(0.01, 3), 2)
    shares = np.array([1 - gc, gc, gc, 1 - gc]) / 2
    q = (
        np.array([[(one != other) * (kappa if abs(one - other) == 2 else 1) for other in range(4)] for one in range(4)])
        * shares
    )
    q -= np.diag(q.sum(axis=1))
    (chances,) = [s.outcome for s in played("models/rates", kappa=kappa, gc=gc, length=length) if s.outcome is not None]
    assert chances == pytest.approx(expm(q / -(shares @ q.diagonal()) * length))


def test_the_classic_models_have_their_parameters():
    free = dict(re.match(r"(\w+): (\d)", step.title).groups() for step in played("models/nesting"))
    assert free == dict(zip(["JC", "K80", "K81", "SYM", "F81", "HKY", "F84", "TN", "GTR"], "012534458", strict=True))


def test_pam250_gives_the_published_scores():
    last = played("models/pam")[-1]
    assert [round(float(score.replace("−", "-"))) for score in re.findall(r"\) = (\S+)", last.formula)] == [17, 3, -6]


def test_drift_misleads_jc_but_not_logdet():
    for seed in range(3):
        titles = [step.title for step in played("models/branches", seed=seed, sites=50_000)[-2:]]
        assert titles == ["JC distances give a wrong tree", "LogDet distances give the true tree"]
