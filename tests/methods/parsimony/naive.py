"""Slow twins of the parsimony methods, and small random problems for them."""

from itertools import product

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import DNA, PROTEIN, standard
from phylogui.data.splits import inner_branches, split_keys
from phylogui.methods.parsimony.characters import characters_of
from phylogui.methods.parsimony.costs import CostMatrix, equal_costs, ordered_costs, transversion_costs
from phylogui.methods.topology import unlinked
from tests.samples import evolved, random_tree

MORPHOLOGY = standard("01234", ("01", "13", "024"))
KINDS = {
    "dna": (DNA, equal_costs("ACGT"), b"RYN-?"),
    "gaps": (DNA, equal_costs("ACGT-"), b"RN--?"),
    "protein": (PROTEIN, equal_costs(PROTEIN.states), b"BZX-"),
    "polymorphic": (MORPHOLOGY, equal_costs("01234"), bytes([128, 129, 130, 63])),
    "transversions": (DNA, transversion_costs(2.5), b"RKN-"),
    "transversions only": (DNA, transversion_costs(1, 0).covering("ACGT-"), b"MN-"),
    "ordered": (MORPHOLOGY, ordered_costs("01234"), bytes([128, 129, 130, 63])),
    "doubled": (DNA, CostMatrix("ACGT", 2 * equal_costs("ACGT").values), b"RN"),
}


def problem(kind, taxa, columns, seed, mean_length=0.3):
    alphabet, costs, odd = KINDS[kind]
    rng = np.random.default_rng(seed)
    plain = evolved(random_tree(taxa, seed, mean_length), columns, seed, alphabet)
    cells = np.where(rng.random(plain.cells.shape) < 0.12, rng.choice(list(odd), plain.cells.shape), plain.cells)
    alignment = Alignment(plain.names, cells.astype(np.uint8), (alphabet,))
    return characters_of(alignment, [(np.arange(columns), costs)])


def steps(characters, tree):
    """Of each pattern of the first block, by the textbook recursion."""
    block = characters.blocks[0]

    def below(node):
        if tree.is_tip[node]:
            masks = block.masks[block.cells[characters.names.index(tree.labels[node])]].astype(int)
            return np.array([np.where(masks >> state & 1, 0, np.inf) for state in range(len(block.states))])
        return sum((block.costs[:, :, None] + below(child)).min(axis=1) for child in tree.children(node))

    return below(0).min(axis=0)


def length(characters, tree):
    return characters.length(steps(characters, tree) @ characters.blocks[0].weights())


def all_trees(taxa):
    for choices in product(*(range(2 * size - 3) for size in range(3, taxa))):
        branches = [(3 * tip, 3 * taxa + tip) for tip in range(3)]
        for size, choice in enumerate(choices, 3):
            (one, other), new = branches.pop(choice), 3 * taxa + 3 * (size - 2)
            branches += [(one, new), (other, new + 1), (3 * size, new + 2)]
        back = unlinked(taxa)
        for one, other in branches:
            back[one], back[other] = other, one
        yield back


def splits(tree):
    return frozenset(split_keys(tree)[inner_branches(tree)].tolist())
