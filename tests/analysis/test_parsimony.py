"""The recorded values are phangorn 2.11's."""

from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest

from phylogui.analysis.parsimony import ParsimonyScore, ParsimonySettings, tree_count
from phylogui.analysis.project.file import load_project, save_project
from phylogui.analysis.project.model import Dataset, Outcome, Project
from phylogui.analysis.run import run
from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import DNA, standard
from phylogui.formats.files import read_alignment, read_trees
from phylogui.formats.newick import parse_newick
from phylogui.methods.parsimony import exact
from phylogui.methods.parsimony.costs import equal_costs, ordered_costs, transversion_costs
from phylogui.runtime import parallel
from phylogui.runtime.errors import Refusal, Stopped
from phylogui.runtime.progress import Listener, Progress
from tests.methods.parsimony.naive import splits
from tests.samples import evolved, random_tree

PATH = files("phylogui.resources") / "examples" / "primates.fasta"
PRIMATES = read_alignment(PATH)
SHORTEST = (
    "(((((Pan,Gorilla),Homo_sapiens),Pongo),Hylobates),((Lemur_catta,Tarsius_syrichta),Saimiri_sciureus),"
    "((M_fascicularis,(M_mulatta,Macaca_fuscata)),M_sylvanus));"
)
SHAPES = Alignment.from_rows("abcd", ["00", "00", "22", "22"], standard("012"))
MIXED = Alignment(
    tuple("abcd"),
    np.array([list(row) for row in (b"A0A", b"A0A", b"C2G", b"C2G")], np.uint8),
    (DNA, standard("012")),
    np.array([0, 1, 0]),
)
QUARTET = "((a,b),(c,d));"


@pytest.mark.parametrize(
    ("options", "length"),
    [
        ({}, 1153),
        ({"gaps": "state"}, 1163),
        ({"transversion_cost": 2.5}, 1721.5),
        ({"costs": transversion_costs(2.5).text()}, 1721.5),
    ],
)
def test_the_length_of_a_given_tree(options, length):
    result = run(PRIMATES, ParsimonyScore(tree=SHORTEST, **options))
    assert result.values["parsimony_length"] == length == np.nansum(result.tree.length)


def test_the_indices_and_the_informative_columns():
    values = run(PRIMATES, ParsimonyScore(tree=SHORTEST)).values
    assert values["informative_columns"] == 367
    assert (values["consistency_index"], values["retention_index"]) == pytest.approx((0.6496097138, 0.596))


@pytest.mark.parametrize(
    ("data", "options", "length"),
    [
        (SHAPES, {"ordered": "All"}, 4),
        (SHAPES, {"ordered": "2"}, 3),
        (replace(SHAPES, charsets={"ordered": np.array([1])}), {}, 3),
        (replace(SHAPES, charsets={"ordered": np.array([1])}), {"ordered": "none"}, 2),
        (MIXED, {}, 3),
        (MIXED, {"ordered": "all", "transversion_cost": 1.25}, 4.25),
        (MIXED, {"costs": ordered_costs("012").text()}, 4),
        (MIXED, {"costs": transversion_costs(5).text(), "gaps": "state"}, 7),
    ],
)
def test_each_column_gets_its_own_costs(data, options, length):
    assert run(data, ParsimonyScore(tree=QUARTET, **options)).values["parsimony_length"] == length
    found = run(data, ParsimonySettings(search="exhaustive", **options))
    assert found.values["histogram"] == {"lengths": [length, 2 * length], "trees": [1, 2]}
    assert splits(found.tree) == splits(parse_newick(QUARTET)[0])


@pytest.mark.parametrize("search", ["heuristic", "branch-and-bound"])
def test_the_command_gives_one_tree_and_writes_the_consensus(command, tmp_path, search):
    output = tmp_path / "out.nwk"
    outgroup = ["--outgroup", "Lemur_catta"]
    answer = command("tree", PATH, "--method", "parsimony", "--search", search, *outgroup, "-o", output)
    assert (answer["parsimony_length"], answer["trees"], answer["more_trees"]) == (1153, 2, False)
    (one,), (strict,) = parse_newick(answer["newick"]), parse_newick(answer["consensus"])
    assert splits(strict) == splits(read_trees(output)[0]) < splits(one)
    assert (len(splits(strict)), len(splits(one))) == (8, 9)
    assert all("Lemur_catta" in [tree.labels[node] for node in tree.children(0)] for tree in (one, strict))


def test_the_command_scores_trees_and_lists_ancestors(command, tmp_path):
    (tmp_path / "a.fasta").write_text(">a\nAAG\n>b\nAAG\n>c\nCAG\n>d\nCGG\n")
    (tmp_path / "t.nwk").write_text("(((c,d),b),a);\n((a,c),(b,d));")
    answer = command("score", tmp_path / "a.fasta", tmp_path / "t.nwk", "--list-changes")
    assert answer["parsimony_lengths"] == [2, 3]
    assert answer["ancestors"] == {"c … a": "AAG", "c … b": "AAG", "c … d": "CAG"}
    assert answer["changes"] == [
        {"branch": "c … d", "column": 1, "from": "A", "to": "C", "certain": True},
        {"branch": "d", "column": 2, "from": "A", "to": "G", "certain": True},
    ]


@pytest.mark.parametrize("search", ["heuristic", "branch-and-bound", "exhaustive"])
@pytest.mark.parametrize("taxa", [3, 7])
def test_identical_sequences_give_a_star_and_no_support(search, taxa):
    data = Alignment.from_rows("abcdefg"[:taxa], ["ACGT"] * taxa)
    result = run(data, ParsimonySettings(search=search, support="bootstrap", replicates=2, seed=1))
    assert (result.values["parsimony_length"], splits(result.tree)) == (0, frozenset())
    assert all(np.nanmax(tree.support["bootstrap"]) == 0 for tree in result.trees)
    assert search == "heuristic" or result.values["trees"] == int(tree_count(taxa))


def test_an_exact_search_stops_counting_endless_ties(monkeypatch):
    monkeypatch.setattr(exact, "_MOST_COUNTED", 500)
    data = Alignment.from_rows([f"t{row}" for row in range(30)], ["AC"] * 15 + ["GT"] * 15)
    result = run(data, ParsimonySettings(search="branch-and-bound", seed=1, time_limit=60))
    assert result.values["more_trees"] and not result.stopped_early
    assert (result.values["parsimony_length"], len(splits(result.tree)), len(result.trees)) == (2, 1, 100)


def test_the_same_seed_gives_the_same_result_on_any_number_of_threads(monkeypatch):
    data, found = evolved(random_tree(45, 3), 60, 3), []
    for threads in 1, 3:
        monkeypatch.setattr(parallel, "_threads", threads)
        found.append(run(data, ParsimonySettings(seed=4, ratchet=5, support="bootstrap", replicates=6)).values)
    assert found[0] == found[1]


def test_the_bootstrap_tells_firm_branches_from_weak_ones():
    result = run(PRIMATES, ParsimonySettings(seed=1, support="bootstrap", replicates=50, outgroup=("Lemur_catta",)))
    supports = {
        frozenset(tree.clade_names(node)): tree.support["bootstrap"][node]
        for tree in result.trees
        for node in range(tree.node_count)
    }
    assert supports[frozenset({"Homo_sapiens", "Pan", "Gorilla"})] > 90
    assert 20 < supports[frozenset({"Pan", "Gorilla"})] < 75


@pytest.mark.parametrize("search", ["heuristic", "branch-and-bound"])
def test_a_time_limit_or_stop_keeps_the_best_tree(search):
    data, settings = evolved(random_tree(50, 2, 0.5), 100, 2), ParsimonySettings(search=search, seed=1, starts=10_000)
    progress = Progress()

    class Stopper(Listener):
        def on_progress(self, fraction, status):
            if fraction > 0 or status == "Branch and bound":
                progress.stop.set()

    limited = ParsimonySettings(search=search, seed=1, time_limit=0)
    for result in run(data, limited), run(data, settings, replace(progress, listener=Stopper())):
        assert result.stopped_early and len(result.tree.tips) == 50
    with pytest.raises(Stopped):
        run(data, settings, progress)


def test_a_result_survives_in_a_project_file(tmp_path):
    result = run(MIXED, ParsimonySettings(search="exhaustive", costs=ordered_costs("012").text(), list_changes=True))
    home = Dataset(name="mixed", data=MIXED)
    save_project(Project((home, Outcome(name="run", parent=home.id, data=MIXED, result=result))), tmp_path / "p")
    loaded = load_project(tmp_path / "p").entries[1].result
    assert (loaded.settings, loaded.values) == (result.settings, result.values)
    assert all(np.array_equal(loaded.arrays[name], values) for name, values in result.arrays.items())


def test_an_exact_search_says_first_how_large_it_is():
    settings = ParsimonySettings(search="branch-and-bound")
    assert "654,729,075" in settings.forecast(PRIMATES)
    assert "The search will take" in run(PRIMATES, settings).log[0]
    assert [tree_count(taxa) for taxa in (3, 5, 20, 1000)] == ["1", "15", "2.2 × 10²⁰", "1.9 × 10²⁸⁶⁰"]


@pytest.mark.parametrize(
    ("data", "settings", "says"),
    [
        (evolved(random_tree(15), 9), ParsimonySettings(search="exhaustive"), "at most 14 taxa.*heuristic"),
        (evolved(random_tree(61), 9), ParsimonySettings(search="branch-and-bound"), "at most 60 taxa"),
        (PRIMATES.take_rows([0, 1]), ParsimonySettings(), "at least 3 taxa"),
        (PRIMATES, ParsimonySettings(ordered="all"), "Only morphological"),
        (MIXED, ParsimonySettings(ordered="1-2"), "Column 1 "),
        (SHAPES, ParsimonySettings(transversion_cost=2), "needs DNA"),
        (PRIMATES, ParsimonySettings(transversion_cost=2, costs=equal_costs("ACGT").text()), "only one"),
        (PRIMATES, ParsimonySettings(costs=equal_costs("012").text()), "no state 'A'"),
        (PRIMATES, ParsimonyScore(tree=QUARTET), "'a'"),
    ],
)
def test_refusals(data, settings, says):
    with pytest.raises(Refusal, match=says):
        run(data, settings)
