"""Reconstructed histories, as people read them: sequences of ancestors, and a list of changes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import MISSING
from phylogui.data.tree import Tree
from phylogui.methods.parsimony.ancestors import History
from phylogui.methods.parsimony.characters import Block, Characters


class Changes(NamedTuple):
    """Those of one shortest reconstruction, on the branch above each `node`. Where one is `certain`, every shortest
    reconstruction has a change of that column on that branch."""

    node: np.ndarray
    column: np.ndarray
    before: np.ndarray
    after: np.ndarray
    certain: np.ndarray


def changes_on(characters: Characters, tree: Tree, histories: Sequence[History]) -> Changes:
    """In the order of the nodes, then of the columns."""
    parts, above = [], np.maximum(tree.parent, 0)
    for block, (state, _, must_change) in zip(characters.blocks, histories, strict=True):
        node, place = np.nonzero((state != state[above])[:, block.pattern_of_column])
        pattern, symbols = block.pattern_of_column[place], np.array(list(block.states))
        before, after = symbols[state[above[node], pattern]], symbols[state[node, pattern]]
        parts.append((node, block.columns[place], before, after, must_change[node, pattern]))
    changes = Changes(*map(np.concatenate, zip(*parts, strict=True)))
    order = np.lexsort((changes.column, changes.node))
    return Changes(*(values[order] for values in changes))


def node_names(tree: Tree) -> list[str]:
    """An inner node is the last common ancestor of its first and its last tip, and is named for them."""
    tips, spans = tree.tip_names, zip(*(ends.tolist() for ends in tree.tip_range), strict=True)
    return [tips[first] if first == stop - 1 else f"{tips[first]} … {tips[stop - 1]}" for first, stop in spans]


def ancestral_sequences(characters: Characters, tree: Tree, histories: Sequence[History]) -> Alignment:
    """Where several states are equally parsimonious, a cell is their ambiguity code or, if there is none, a ?."""
    inner, names = np.flatnonzero(tree.child_count > 1), node_names(tree)
    cells = np.empty((len(inner), characters.column_count), np.uint8)
    alphabets = tuple(dict.fromkeys(block.alphabet for block in characters.blocks))
    kinds = np.empty(characters.column_count, int)
    for block, history in zip(characters.blocks, histories, strict=True):
        cells[:, block.columns] = _codes(block, history.possible[inner])[:, block.pattern_of_column]
        kinds[block.columns] = alphabets.index(block.alphabet)
    return Alignment(tuple(names[node] for node in inner), cells, alphabets, kinds if len(alphabets) > 1 else None)


def _codes(block: Block, masks: np.ndarray) -> np.ndarray:
    alphabet = block.alphabet
    codes = np.full(masks.shape, MISSING, np.uint8)
    symbols = alphabet.states + "-" + "".join(symbol for symbol, _ in alphabet.ambiguities)
    for code in reversed(symbols.encode()):  # the first of two symbols with one meaning wins
        codes[masks == alphabet.masks[code]] = code
    return codes
