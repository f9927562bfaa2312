"""TREES blocks."""

import re
from dataclasses import replace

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
            if not (start := _TREE_START.match(command.raw)):
                line = line_number(text, command.position)
                raise Refusal(f"The TREE on line {line:,} lacks its '=' or its '('. Correct it, or get the whole file.")
            tree, end = tree_at(text, command.position + start.end())
            labels = list(tree.labels)
            for tip in tree.tips.tolist():
                if labels[tip] not in names:
                    names[labels[tip]] = taxa.spelling(labels[tip])
                labels[tip] = names[labels[tip]]
            title = unquoted(command._replace(raw=start[1]).text.strip().removeprefix("*").strip())
            trees.add(with_rooting(replace(tree, labels=tuple(labels), name=title), start[0]), end)


def _table(command: Command) -> list[tuple[str, str]]:
    entries: list[list[str]] = [[]]
    for word in re.findall(rf'{QUOTED}|"[^"\n]*+"|,|[^\s,]++', command.text):
        if word == ",":
            entries.append([])
        else:
            entries[-1].append(unquoted(word))
    pairs = []
    for words in filter(None, entries):
        if len(words) < 2:
            raise Refusal(f"{excerpt(words[0])} in the TRANSLATE table stands alone. Give a number, then a name.")
        lacks_commas = len(words) % 2 == 0 and all(map(str.isdecimal, words[::2]))
        pairs += zip(words[::2], words[1::2], strict=True) if lacks_commas else [(words[0], " ".join(words[1:]))]
    return pairs
