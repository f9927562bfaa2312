"""TREES blocks."""

import re
from collections.abc import Iterator
from dataclasses import replace

from phylogui.data.tree import Tree
from phylogui.formats.newick import COMMENT, QUOTED, TreeList, tree_at, unquoted, with_rooting
from phylogui.formats.nexus.syntax import Block, Command, Names
from phylogui.formats.source import excerpt, line_number
from phylogui.runtime.errors import Refusal

_TREE_START = re.compile(rf"((?:{COMMENT}|{QUOTED}|[^=\[])*+)=((?:\s++|{COMMENT})*+)(?=\()")


def add_trees(block: Block, text: str, taxa: Names, trees: TreeList) -> None:
    """`text` is the whole file, so that a refusal can give a line."""
    names: dict[str, str] = {}
    for command in block.commands:
        if command.name == "translate":
            names = {
                key: taxa.spelling(name) if taxa.place(name) is not None else name for key, name in _table(command)
            }
        elif command.name in ("tree", "utree", "rtree"):
            for tree in _trees_of(command, text):
                labels = list(tree.labels)
                for tip in tree.tips.tolist():
                    if labels[tip] not in names:
                        names[labels[tip]] = taxa.spelling(labels[tip])
                    labels[tip] = names[labels[tip]]
                trees.add(replace(tree, labels=tuple(labels)), command.position)


def _trees_of(command: Command, text: str) -> Iterator[Tree]:
    """One, unless the semicolons between trees are missing."""
    position, stop = command.position, command.position + len(command.raw)
    if last_word := re.search(r"(?i)\n\s*+end(?:block)?\s*$", command.raw[-40:]):
        stop -= len(last_word[0])
    while position == command.position or text[position:stop].strip():
        if not (start := _TREE_START.match(text, position, stop)):
            line = line_number(text, position)
            raise Refusal(f"The TREE on line {line:,} lacks its '=' or its '('. Correct it, or get the whole file.")
        title = command._replace(raw=start[1]).text.strip()
        title = title if position == command.position else title.partition(" ")[2]
        tree, position = tree_at(text, start.end(), stop)
        yield with_rooting(replace(tree, name=unquoted(title.strip().removeprefix("*").strip())), start[0])


def _table(command: Command) -> list[tuple[str, str]]:
    entries: list[list[str]] = [[]]
    for word in re.findall(rf'{QUOTED}|"[^"\n]*+"|,|[^\s,]++', command.text):
        if word == ",":
            entries.append([])
        else:
            entries[-1].append(unquoted(word))
    pairs: list[tuple[str, str]] = []
    for words in filter(None, entries):
        if len(words) < 2:
            raise Refusal(f"{excerpt(words[0])} in the TRANSLATE table stands alone. Give a number, then a name.")
        lacks_commas = len(words) % 2 == 0 and all(map(str.isdecimal, words[::2]))
        pairs += zip(words[::2], words[1::2], strict=True) if lacks_commas else [(words[0], " ".join(words[1:]))]
    return pairs
