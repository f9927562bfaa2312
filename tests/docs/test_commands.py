"""Runs each page's commands in turn, in a folder of small files under the names that the manual uses."""

import shlex
import shutil
from dataclasses import replace
from glob import glob

import pytest

from phylogui.analysis.likelihood import LikelihoodTree
from phylogui.analysis.project.file import save_project
from phylogui.analysis.project.model import Dataset, LoadedTrees, Project, Queued
from phylogui.cli.main import main
from phylogui.data.contents import Contents
from phylogui.formats.files import write_file
from phylogui.formats.newick import parse_newick
from tests.clusters import started
from tests.docs.pages import PAGES, ROOT, commands
from tests.formats.workbooks import write_workbook
from tests.samples import evolved, gene_folder

APES = "((((Homo:.04,Pan:.05):.02,Gorilla:.06):.05,Pongo:.1):.03,Hylobates:.14);"
FLU = "((a_2001:.01,b_2004:.042):.01,(c_2003:.018,(d_2008:.05,e_2010:.071):.02):.02);"
FROGS = "((frog:.1,toad:.1):.1,(newt:.1,olm:.1):.1);"
PRIMATES = (
    "((Tarsius_syrichta:.3,Lemur_catta:.2):.1,(Saimiri_sciureus:.3,((((Homo_sapiens:.04,Pan:.05):.02,Gorilla:.06):.05,"
    "Pongo:.1):.03,Hylobates:.14):.1,(M_sylvanus:.06,(M_fascicularis:.05,(Macaca_fuscata:.02,M_mulatta:.02):.03):.02)"
    ":.2):.1);"
)
TEXTS = {
    "apes.nwk": APES,
    "flu.nwk": FLU,
    "frogs.nex.treefile": FROGS,
    "samples.csv": "name,date\n" + "".join(f"{name},{name[2:]}-06-01\n" for name in parse_newick(FLU)[0].tip_names),
    "tree.nex": f"#NEXUS\nbegin trees; tree one = {FROGS} end;",
    "tree.nwk": PRIMATES,
    "trees.nwk": APES * 3,
}


def lay_out_files(folder):
    apes, frogs = (evolved(parse_newick(text)[0], 200) for text in (APES, FROGS))
    downloads = replace(apes, names=tuple(f"AB{row}.1 {name} sp. gene" for row, name in enumerate(apes.names)))
    alignments = {
        "apes.fasta data.nex genes.fasta new.fasta outbreak.fasta": apes,
        "frogs.fasta": frogs,
        "coi.fasta 12s.fasta": downloads,
    }
    for names, alignment in alignments.items():
        for name in names.split():
            write_file(folder / name, Contents(alignment))
    for name, text in TEXTS.items():
        (folder / name).write_text(text)
    shutil.copy(ROOT / "resources" / "examples" / "primates.fasta", folder)
    gene_folder(folder / "genes")
    dataset = Dataset(name="apes", data=apes)
    queued = Queued(name="ML", parent=dataset.id, data=apes, settings=LikelihoodTree(model="JC"))
    save_project(Project((dataset, queued)), folder / "work.phylogui")
    save_project(Project((LoadedTrees(name="apes", trees=tuple(parse_newick(APES))),)), folder / "study.phylogui")


def lay_out_figure_files(folder):
    text = f"(Lemur:.3,(M_fuscata:.1,M_sylvanus:.1):.1,{APES[:-1]}:.1);"
    (folder / "tree.nwk").write_text(text)
    rows = [[name, ("tick", "flea")[row % 2], row + 0.5] for row, name in enumerate(parse_newick(text)[0].tip_names)]
    write_workbook(folder / "hosts.xlsx", [["Taxon", "Host", "Mass"], *rows])


@pytest.fixture
def cluster(tmp_path_factory):
    with started(tmp_path_factory.mktemp("cluster")) as processes:
        yield processes.fill(1).address


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_the_commands_work(page, tmp_path, monkeypatch, capsysbinary, request):
    lay_out_files(tmp_path)
    if page.name == "figures.md":
        lay_out_figure_files(tmp_path)
    monkeypatch.chdir(tmp_path)
    for line in commands(page):
        words = [each for word in shlex.split(line, comments=True)[1:] for each in sorted(glob(word)) or [word]]
        if "--scheduler" in words:
            words[words.index("--scheduler") + 1] = request.getfixturevalue("cluster")
        assert main([words[0], "--seed", "1", *words[1:]]) == 0, (line, capsysbinary.readouterr().err.decode())
        assert capsysbinary.readouterr().out.strip(), line
        assert "-o" not in words or (tmp_path / words[words.index("-o") + 1]).stat().st_size, line
