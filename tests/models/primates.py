"""Small data of each type, made from the primate example, and what other programs compute for it."""

import json
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import GAP, PROTEIN, standard
from phylogui.data.genetic_code import genetic_code
from phylogui.formats.files import read_alignment

RECORDED = Path(__file__).with_name("recorded.json")
MITOCHONDRIAL = 2

_SHAPE = (
    "(Tarsius_syrichta:0.5,Lemur_catta:0.3,(((({}:0.07,{}:0.13):0.04,{}:0.16):0.1,(((Macaca_fuscata:0.02,"
    "M_mulatta:0.02):0.03,{}:0.06):0.04,{}:0.07):0.2):0.1,Saimiri_sciureus:0.4):0.25);"
)


def _tree(apes="Homo_sapiens Pan Gorilla Pongo Hylobates", macaques="M_fascicularis M_sylvanus"):
    first, second, third, *others = apes.split()
    return _SHAPE.format(f"(({first}:0.05,{second}:0.06):0.02,{third}:0.06)", *others, *macaques.split())


TREE = _tree()
RIVALS = [
    TREE,
    _tree("Gorilla Pan Homo_sapiens Pongo Hylobates"),
    _tree("Homo_sapiens Gorilla Pan Pongo Hylobates"),
    _tree("Homo_sapiens Pan Gorilla Hylobates Pongo"),
    _tree(macaques="M_sylvanus M_fascicularis"),
    _tree("Homo_sapiens Pongo Gorilla Pan Hylobates"),
]


@cache
def recorded():
    """Written by record.py."""
    return json.loads(RECORDED.read_text())


@cache
def data(name):
    whole = read_alignment(files("phylogui.resources") / "examples" / "primates.fasta")
    if name == "dna":
        return whole
    if name == "snps":
        return whole.take_columns(np.flatnonzero((np.ptp(whole.cells, axis=0) > 0) & (whole.cells != GAP).all(axis=0)))
    if name == "standard":
        recoded = [data("snps").sequence(row)[:200].translate(bytes.maketrans(b"ACGT", b"0122")) for row in range(12)]
        characters = Alignment.from_rows(whole.names, recoded, standard("012"))
        return characters.take_columns(np.flatnonzero(np.ptp(characters.cells, axis=0)))
    coding = whole.take_columns(np.r_[1:454, 659:896])
    codons = coding.take_columns(np.flatnonzero((coding.cells != GAP).reshape(12, -1, 3).all(axis=(0, 2)).repeat(3)))
    if name == "codon":
        return codons
    return replace(codons, cells=genetic_code(MITOCHONDRIAL).translate(codons.cells), alphabets=(PROTEIN,))


def write_inputs(folder, name, trees=(TREE,)):
    """The paths of a FASTA file and a tree file."""
    alignment, fasta, newick = data(name), folder / "data.fasta", folder / "trees.nwk"
    fasta.write_text("".join(f">{n}\n{alignment.sequence(row).decode()}\n" for row, n in enumerate(alignment.names)))
    newick.write_text("\n".join(trees) + "\n")
    return fasta, newick
