import csv
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from phylogui.analysis.distance import DistanceTree
from phylogui.analysis.project.file import save_project
from phylogui.analysis.project.model import Outcome, Project
from phylogui.analysis.run import run
from phylogui.formats.files import read_alignment

AWKWARD = "a$_$b", "<b>x</b>", "=SUM(A1)"
ROWS = dict(
    zip((*AWKWARD, "d", "e"), ("AAAACAAAGT", "AAACAAAAGT", "CCCACAAAGT", "CCCCAGAAGT", "CCCCAGAAGA"), strict=True)
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    a, b, c = (f"'{name}'" for name in AWKWARD)
    texts = {
        "data.fasta": "".join(f">{name}\n{row}\n" for name, row in ROWS.items()),
        "one.nwk": f"(({a}:1,{b}:1):1,{c}:1,(d:1,e:1):1);",
        "two.nwk": f"(({a}:1,{c}:1):2,{b}:1,((d:1,extra:1):0,e:1):1);",
        "star.nwk": f"({a},{b},{c},(d,e));",
        "family.nwk": "((g1,g2),(g3,g4));",
        "species.nwk": "((Homo_sapiens,Mus),Danio);",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)


def rows_of(path):
    return list(csv.reader(path.read_text().splitlines()))


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.links = set(), [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href", "xlink:href")]

    def handle_data(self, data):
        self.texts.append(data)


def test_compare_gives_the_distances_and_the_splits_on_the_shared_taxa(command, tmp_path):
    found = command("compare", "one.nwk", "two.nwk", "--figure", "both.svg")
    assert (found["robinson_foulds"], found["shared_taxa"], found["taxa_only_in_second"]) == (2, 5, ["extra"])
    assert found["branch_score"] == pytest.approx(5**0.5)
    assert found["only_in_first"] == [{"taxa": sorted(AWKWARD[:2]), "conflicts": True}]
    texts = [each.text for each in ElementTree.parse(tmp_path / "both.svg").iterfind(".//{*}text")]
    assert [texts.count(name) for name in AWKWARD] == [2, 2, 2]
    assert command("compare", "one.nwk", "star.nwk")["only_in_first"][0]["conflicts"] is False


def test_compare_tells_which_columns_favour_which_tree(command, tmp_path):
    found = command("compare", "one.nwk", "two.nwk", "--alignment", "data.fasta", "--model", "JC", "--sites", "s.csv")
    rows = rows_of(tmp_path / "s.csv")[1:]
    first, second = found["tests"]
    assert sum(float(row[1]) for row in rows) == pytest.approx(first["log_likelihood"] - second["log_likelihood"])
    assert [row[2] for row in rows[:4]] == ["one.nwk"] * 3 + ["two.nwk"]
    assert (found["best_tree"], second["verdict"]) == (1, "not rejected")


def test_evidence_lists_a_branchs_columns_and_a_columns_changes(command, tmp_path):
    branch = command("evidence", "data.fasta", "one.nwk", "--taxa", ",".join(AWKWARD[:2]))
    assert (branch["supporting"], branch["contradicting"], branch["site_concordance"]) == ([1, 2, 3], [4, 5], 60)
    column = command("evidence", "data.fasta", "two.nwk", "--column", 1, "--table", "c.csv", "--figure", "c.svg")
    assert (column["steps"], column["states"]["=SUM(A1)"]) == (2, "C")
    assert not any(cell.startswith("=") for row in rows_of(tmp_path / "c.csv") for cell in row)


def test_concordance_and_the_species_tree_come_from_gene_trees(command):
    genes = "one.nwk", "one.nwk", "one.nwk", "two.nwk"
    branches = command("concordance", "one.nwk", "--gene-trees", *genes, "--alignment", "data.fasta")["branches"]
    assert [(row["gCF"], row["gN"]) for row in branches] == [(75, 4), (100, 4)]
    assert branches[0]["sCF"] == 60
    command("species", *genes, "-o", "best.nwk")
    assert command("compare", "best.nwk", "one.nwk")["robinson_foulds"] == 0


def test_reconcile_takes_a_table_as_spreadsheets_save_it(command, tmp_path):
    table = "Gene;Species\r\ng1;Homo sapiens\r\ng2;Mus\r\n\r\ng3;homo sapiens\r\ng4;Mus\r\nother;Danio\r\n"
    (tmp_path / "table.csv").write_bytes(table.encode("utf-8-sig"))
    found = command(
        "reconcile", "family.nwk", "species.nwk", "--species", "table.csv", "--pairs", "p.csv", "-o", "e.nex"
    )
    assert (found["duplications"], found["losses"]) == (1, 0)
    assert [row[:2] for row in rows_of(tmp_path / "p.csv") if row[2] == "orthologue"] == [["g1", "g2"], ["g3", "g4"]]
    assert "event=duplication" in (tmp_path / "e.nex").read_text().replace('"', "")


@pytest.mark.parametrize(
    "words",
    [
        ("tree", "data.fasta", "--method", "nj", "--model", "p", "--outgroup", "<b>x</b>"),
        ("distances", "data.fasta", "--model", "p"),
        ("compare", "one.nwk", "two.nwk", "--first-name", "<script>alert(1)</script>"),
        ("concordance", "one.nwk", "--alignment", "data.fasta"),
    ],
)
def test_a_report_stands_alone_and_keeps_names_as_text(command, tmp_path, words):
    seed = command(*words, "--report", "r.html", "--methods-text", "m.txt")["seed"]
    page = Page(tmp_path / "r.html")
    assert set(AWKWARD) <= set(page.texts)
    assert not page.tags & {"b", "script", "link"}
    assert all(link.startswith("#") for link in page.links)
    paragraph, *_, line = (tmp_path / "m.txt").read_text("utf-8").splitlines()
    assert {paragraph, line} <= set(page.texts)
    assert line.endswith(f"--seed {seed}")


def test_a_projects_report_has_every_result(command, tmp_path):
    data = read_alignment("data.fasta")
    results = {method: run(data, DistanceTree(method=method, model="p")) for method in ("nj", "upgma")}
    save_project(
        Project(tuple(Outcome(name=f"<i>{name}", data=data, result=each) for name, each in results.items())),
        tmp_path / "p.phylogui",
    )
    found = command("report", "p.phylogui", "-o", "all.html")["results"]
    assert {"<i>nj", "<i>upgma", *(each["paragraph"] for each in found)} <= set(Page(tmp_path / "all.html").texts)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("compare", "one.nwk", "family.nwk"), "Give them the same names"),
        (("compare", "one.nwk", "two.nwk", "--model", "JC"), "Give --alignment"),
        (("compare", "two.nwk", "two.nwk", "--methods-text", "two.nwk"), "two.nwk"),
        (("compare", "one.nwk", "two.nwk", "--report", "r.pdf"), "must end in .html"),
        (("evidence", "data.fasta", "one.nwk", "--taxa", "d,=SUM(A1)"), "No inner branch"),
        (("evidence", "data.fasta", "one.nwk", "--column", 11), "1 to 10"),
        (("concordance", "one.nwk"), "gene trees, an alignment or both"),
        (("concordance", "one.nwk", "--gene-trees", "family.nwk"), "Name each species the same"),
        (("species", "one.nwk"), "at least two"),
        (("reconcile", "family.nwk", "species.nwk"), "'g1'"),
    ],
)
def test_refusals_name_the_remedy(command, words, message):
    assert message in command(*words, refused=True)
