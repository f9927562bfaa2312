"""Ask IQ-TREE and PAML for the values in recorded.json: python -m tests.models.record"""

import json
import re
import subprocess
import tempfile
from pathlib import Path

from phylogui.formats.newick import parse_newick
from phylogui.models.catalog import families
from tests.models.primates import RECORDED, RIVALS, TREE, data, write_inputs

PAML_MATRICES = Path("/usr/lib/paml/data/dat")
FREQUENCIES = "+F{0.3,0.3,0.1,0.3}"
RICH = "GTR{6,40,4,2,42}" + FREQUENCIES
PARTITIONS = (
    "#nexus\nbegin sets; charset a = 1-.\\3; charset b = 2-.\\3; charset c = 3-.\\3; charpartition p = {}; end;"
)
PARTITION_MODELS = f"HKY{{6}}{FREQUENCIES}+G4{{0.5}}: a, K80{{4}}+I{{0.4}}: b, {RICH}: c"
SEQUENCE_TYPES = {"dna": "DNA", "snps": "DNA", "protein": "AA", "codon": "CODON2", "standard": "MORPH"}


def iqtree(name, *options, read="iqtree", trees=(TREE,), partitions=""):
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder), name, trees)
        Path(folder, "parts.nex").write_text(partitions.replace("-.", f"-{data(name).column_count}"))
        fixed = ["-s", "data.fasta", "-te", "trees.nwk", "-pre", "out", "-seed", "1", "-nt", "1", "-st"]
        subprocess.run(["iqtree2", *fixed, SEQUENCE_TYPES[name], *options], cwd=folder, check=True, capture_output=True)
        return [Path(folder, f"out.{ending}").read_text() for ending in read.split()]


def log_likelihood(report):
    return float(re.search(r"Log-likelihood of the tree: (\S+)", report)[1])


def paml(program, name, **options):
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder), name, ["12 1", TREE])
        options = {"seqfile": "data.fasta", "treefile": "trees.nwk", "outfile": "out", "fix_blength": 2} | options
        options = {"fix_alpha": 1, "alpha": 0, "fix_kappa": 1, "kappa": 5, "cleandata": 0} | options
        Path(folder, f"{program}.ctl").write_text("".join(f"{key} = {value}\n" for key, value in options.items()))
        subprocess.run([program], cwd=folder, check=True, capture_output=True, stdin=subprocess.DEVNULL)
        return float(re.search(r"lnL\(.*\):\s+(\S+)", Path(folder, "out").read_text())[1])


def nucleotide_models():
    for family in families("dna"):
        values = ",".join(map(str, (7, 3, 0.5, 2, 9)[: len(family.parameters)]))
        if family.name != "F84":
            yield family.name + f"{{{values}}}" * bool(values) + ("+FQ" if family.frequencies == "FQ" else FREQUENCIES)
    yield from ("HKY{5}+F", RICH + "+I{0.2}", RICH + "+G8{0.4}", RICH + "+I{0.1}+G4{0.6}")
    yield RICH + "+R3{0.5,0.2,0.3,1,0.2,3}"


def scores():
    proteins = [family.name for family in families("protein") if family.name != "cpREV64"]
    asked = {
        "dna": nucleotide_models(),
        "snps": [RICH + "+ASC", RICH + "+ASC+G4{2}"],
        "protein": [*proteins, "mtREV+F+I{0.1}+G4{0.7}"],
        "standard": ["MK", "MK+ASC", "MK+ASC+G4{1.5}"],
    }
    for name, models in asked.items():
        for model in models:
            yield name, model, "IQ-TREE", log_likelihood(*iqtree(name, "-m", model, "-blfix"))
    for model in ("GY+F3X4", "MG+F3X4", "MGK+F1X4"):  # this version cannot hold a codon model's values fixed
        report, log = iqtree("codon", "-m", model, "-blfix", read="iqtree log")
        values = [re.findall(rf"\({name}\): (\S+)", log)[-1] for name in ("omega", "kappa")[: 1 + (model[:3] != "MG+")]]
        yield "codon", model.replace("+", "{" + ",".join(values) + "}+"), "IQ-TREE", log_likelihood(report)
    yield "snps", "F84{5}+F", "PAML", paml("baseml", "snps", model=3)
    yield (
        "protein",
        "cpREV64",
        "PAML",
        paml("codeml", "protein", seqtype=2, model=2, aaRatefile=PAML_MATRICES / "cpREV64.dat"),
    )
    for number, model in enumerate(("GY+FQ", "GY+F1X4", "GY+F3X4", "GY+F61", "MGK+F1X4", "MGK+F3X4")):
        value = paml(
            "codeml", "codon", seqtype=1, icode=1, CodonFreq=number, fix_omega=1, omega=0.05, model=0, NSsites=0
        )
        yield "codon", model.replace("+", "{0.05,5}+"), "PAML", value


def partitioned():
    text = PARTITIONS.format(PARTITION_MODELS)
    (report,) = iqtree("codon", "-st", "DNA", "-p", "parts.nex", "-me", "0.0001", partitions=text)
    rates = re.findall(r"^ +\d +\S+ +([\d.]+) ", report.partition("Speed")[2], re.MULTILINE)
    return {"partitions": text, "log_likelihood": log_likelihood(report), "rates": list(map(float, rates))}


def ancestors(name, model):
    """For each inner node, named by the tips below it, the probabilities at the first sites."""
    table, newick = iqtree(name, "-m", model, "-blfix", "-asr", read="state treefile")
    (tree,), rows = parse_newick(newick), [line.split() for line in table.splitlines() if re.match(r"Node\d", line)]
    nodes = [
        {
            "taxa": " ".join(tree.clade_names(node)),
            "sites": [list(map(float, r[3:])) for r in rows if r[0] == label][:6],
        }
        for node, label in enumerate(tree.labels)
        if tree.clade_size[node] in (3, 4, 12)
    ]
    return {"data": name, "model": model, "nodes": nodes}


def site_rates(model):
    (table,) = iqtree("dna", "-m", model, "-blfix", "-wsr", read="rate")
    return {"model": model, "rates": [float(line.split()[1]) for line in table.splitlines() if line[:1].isdigit()][:20]}


def branch_tests(model):
    (newick,) = iqtree("dna", "-m", model, "-alrt", "20000", "-abayes", "-me", "0.0001", read="treefile")
    return {"model": model, "newick": newick.strip()}


def tree_tests(model):
    options = "-m", model, "-z", "trees.nwk", "-zb", "50000", "-au"
    report, fitted = iqtree("dna", *options, read="iqtree trees", trees=RIVALS)
    lines = re.findall(r"^ +\d +-\d.*", report.partition("USER TREES")[2], re.MULTILINE)
    keys = "log_likelihood", "delta", "bp", "kh", "sh", "elw", "au"
    rows = [[float(word) for word in line.split()[1:] if word not in "+-"] for line in lines]
    columns = dict(zip(keys, zip(*rows, strict=True), strict=True))
    return {"model": model, "fitted": re.sub(r"\[.*?\]|\s", "", fitted), "columns": columns}


def main():
    gamma = RICH + "+G4{0.4}"
    values = {
        "programs": "IQ-TREE 2.0.7, PAML 4.9j",
        "scores": list(scores()),
        "partitioned": partitioned(),
        "ancestors": [
            ancestors("dna", RICH),
            ancestors("dna", gamma),
            ancestors("protein", "mtREV+G4{0.7}"),
            ancestors("standard", "MK+ASC"),
        ],
        "site_rates": site_rates(RICH + "+I{0.1}+G4{0.6}"),
        "branch_tests": branch_tests(gamma),
        "tree_tests": tree_tests(gamma),
    }
    text = json.dumps(values, indent=1)
    RECORDED.write_text(
        re.sub(r"\[[^\[\]{]*(?:\{[^\n]*[^\[\]{]*)?\]", lambda row: " ".join(row[0].split()), text) + "\n"
    )


if __name__ == "__main__":
    main()
