"""Small data for dating."""

from dataclasses import replace

import numpy as np

from phylogui.formats.newick import to_newick
from tests.methods.dating.clocklike import random_time_tree
from tests.samples import evolved

PRIMATE_TREE = (
    "((Tarsius_syrichta,Lemur_catta),(Saimiri_sciureus,((M_sylvanus,(M_fascicularis,(Macaca_fuscata,M_mulatta))),"
    "(Hylobates,(Pongo,(Gorilla,(Homo_sapiens,Pan)))))));"
)
RATE = 0.004


def dated_tree(taxa=10):
    """Its lengths follow a clock exactly, and each name ends in the year of sampling."""
    tree, ages = random_time_tree(np.random.default_rng(2), taxa, spread=20)
    labels = tuple(label and f"{label}_{2020 - age:.4f}" for label, age in zip(tree.labels, ages, strict=True))
    return replace(tree, labels=labels, length=tree.length * RATE), 2020 - ages[0]


def viruses():
    tree, _ = dated_tree()
    return evolved(tree, 1000), to_newick(tree)
