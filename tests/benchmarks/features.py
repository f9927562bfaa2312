"""What `everything` times: each feature as a command and as steps in the window, and the inputs for them.

A step is a file to open, an analysis to run, a path through the menus, or one of the words of `watched_window`.
In a command, and in a setting, a word that starts with @ is an input file.
"""

from dataclasses import replace
from typing import NamedTuple


class Feature(NamedTuple):
    name: str
    taxa: int
    command: str
    steps: tuple = ()


class Run(NamedTuple):
    """An analysis of the catalog, by its class name. Each tab of its result is then shown."""

    kind: str
    values: dict


def analysis(kind, **values):
    return "@dna.fasta", Run(kind, values)


LAYOUTS = tuple(f"View/Tree Layout/{name}" for name in ("Circular", "Unrooted", "Rectangular"))
FEATURES = (
    Feature("Start-up", 0, "--version", ("start",)),
    Feature(
        "Open and convert", 500, "convert @dna.fasta out.nex", ("@dna.fasta", "select", "File/Export Data…", "theme")
    ),
    Feature("Open a long alignment", 100, "info @long.fasta", ("@long.fasta", "select")),
    Feature(
        "Check and edit",
        500,
        "prepare @dna.fasta --sort --max-gaps 50% -o out.fasta",
        ("@dna.fasta", "Data/Sort by Name", "select", "Data/Leave Out Selected Taxa", "Edit/Undo"),
    ),
    Feature("Align", 10, "align @dna.fasta --strategy fast -o out.fasta", ("@dna.fasta", "Data/Align…")),
    Feature("Regions", 100, "regions @dna.fasta", analysis("RegionTree")),
    Feature("Distances", 130, "distances @dna.fasta -o out.csv", analysis("Distances")),
    Feature("Distance tree", 130, "tree @dna.fasta --method bionj", analysis("DistanceTree")),
    Feature(
        "Distance bootstrap",
        30,
        "tree @dna.fasta --method bionj --support bootstrap --replicates 100",
        analysis("DistanceTree", support="bootstrap", replicates=100),
    ),
    Feature("Tree-likeness", 50, "treelike @dna.fasta", analysis("TreeLikeness")),
    Feature("Network", 50, "network @dna.fasta", analysis("Network")),
    Feature("Parsimony", 15, "tree @dna.fasta --method parsimony", analysis("ParsimonySettings")),
    Feature("Parsimony length", 100, "score @dna.fasta @tree.nwk", analysis("ParsimonyScore", tree="@tree.nwk")),
    Feature("Model choice", 10, "models @dna.fasta", analysis("ModelChoice")),
    Feature(
        "Likelihood tree",
        10,
        "tree @dna.fasta --model HKY+G --support ufboot",
        analysis("LikelihoodTree", model="HKY+G", support="ufboot"),
    ),
    Feature(
        "Likelihood score",
        50,
        "score @dna.fasta @tree.nwk --model HKY+G --optimize",
        analysis("LikelihoodScore", trees="@tree.nwk", model="HKY+G", optimize=True),
    ),
    Feature(
        "Bayes, 100 rounds",
        8,
        "tree @dna.fasta --method bayes --model JC --rounds 100",
        analysis("BayesTree", model="JC", rounds=100),
    ),
    Feature("Dating", 50, "date @tree.nwk", ("@tree.nwk", Run("Dating", {}))),
    Feature(
        "Test of the clock",
        10,
        "date @tree.nwk --alignment @dna.fasta --test-clock --model JC",
        analysis("ClockTest", tree="@tree.nwk", model="JC"),
    ),
    Feature(
        "Compare trees",
        100,
        "compare @tree.nwk @other.nwk",
        ("@tree.nwk", Run("Comparison", {"other": "@other.nwk"})),
    ),
    Feature("Evidence", 100, "evidence @dna.fasta @tree.nwk --column 1", ("@dna.fasta", "@tree.nwk", "select", "tabs")),
    Feature(
        "Concordance", 50, "concordance @tree.nwk --alignment @dna.fasta", analysis("Concordance", tree="@tree.nwk")
    ),
    Feature("Consensus", 100, "consensus @genes.nwk", ("@genes.nwk", "Tree/Consensus/Majority Rule")),
    Feature("Species tree", 10, "species @genes.nwk", ("@tree.nwk", Run("SpeciesTree", {"gene_trees": "@genes.nwk"}))),
    Feature(
        "Reconcile",
        50,
        "reconcile @other.nwk @tree.nwk",
        ("@other.nwk", Run("Duplications", {"species_tree": "@tree.nwk"})),
    ),
    Feature(
        "Draw a tree",
        500,
        "draw @tree.nwk -o out.svg",
        ("@tree.nwk", *LAYOUTS, "Tree/Root at Midpoint", "Tree/Ladderise", "select", "File/Export Tree…"),
    ),
    Feature("Simulate", 500, "simulate @tree.nwk --columns 1000 -o out.fasta", ("@tree.nwk", "simulate")),
    Feature(
        "Simulate and recover",
        5,
        "simulate @tree.nwk --recover --methods nj,parsimony --replicates 4",
        ("@tree.nwk", Run("Recovery", {"methods": "nj, parsimony", "replicates": 4})),
    ),
    Feature("Batch, a gene for each taxon", 20, "batch @genes --method nj -o trees", ("batch",)),
    Feature("Project", 100, "run @work.phylogui", ("@work.phylogui", "File/Save Project As…")),
    Feature("Report", 50, "report @work.phylogui -o out.html", ("@work.phylogui", "File/Export Report…")),
    Feature("Lesson and manual", 0, "lesson parsimony", ("Lessons/6.", "Help/Manual")),
)


def write_inputs(folder, taxa, seed, wanted):
    """The `wanted` files. An alignment has 1,000 columns, and a long one 20,000."""
    from phylogui.analysis.distance import DistanceTree
    from phylogui.analysis.project.file import save_project
    from phylogui.analysis.project.model import Dataset, Outcome, Project, Queued
    from phylogui.analysis.run import run
    from phylogui.data.contents import Contents
    from phylogui.formats.files import write_file
    from tests.samples import evolved, random_tree

    tree = random_tree(taxa, seed, 0.02, rooted=True)
    data = evolved(tree, 1000, seed, alpha=1)

    def swapped(number):
        labels, one, other = list(tree.labels), *tree.tips[[number % taxa, (7 * number + 3) % taxa]]
        labels[one], labels[other] = labels[other], labels[one]
        return replace(tree, labels=tuple(labels))

    makers = {
        "dna.fasta": lambda: Contents(data),
        "long.fasta": lambda: Contents(evolved(tree, 20_000, seed)),
        "tree.nwk": lambda: Contents(trees=(tree,)),
        "other.nwk": lambda: Contents(trees=(swapped(1),)),
        "genes.nwk": lambda: Contents(trees=tuple(map(swapped, range(100)))),
    }
    folder.mkdir()
    for name in wanted & makers.keys():
        write_file(folder / name, makers[name]())
    if "genes" in wanted:
        (folder / "genes").mkdir()
        for gene in range(taxa):
            write_file(folder / "genes" / f"{gene}.fasta", Contents(evolved(random_tree(20, gene, 0.02), 500, seed)))
    if "work.phylogui" in wanted:
        home = Dataset(name="Data", data=data)
        done = Outcome(name="Tree", parent=home.id, data=data, result=run(data, DistanceTree(seed=seed)))
        waiting = Queued(name="Next", parent=home.id, data=data, settings=DistanceTree(method="upgma"))
        save_project(Project((home, done, waiting)), folder / "work.phylogui")
