"""Newick trees."""

import re

import numpy as np

from phylogui.data.tree import Tree

_TOKEN = re.compile(r"'(?:[^']|'')*'|\[[^\]]*\]|[(),:;]|[^\s(),:;\[]+")


def parse_newick(text: str) -> tuple[Tree, ...]:
    trees = []
    parent, length, labels, node, previous = [-1], [np.nan], [""], 0, ""
    for token in _TOKEN.findall(text):
        if token[0] == "[":
            continue
        if token in "(,":
            parent.append(node if token == "(" else parent[node])
            length.append(np.nan)
            labels.append("")
            node = len(parent) - 1
        elif token == ")":
            node = parent[node]
        elif token == ";":
            trees.append(Tree(np.array(parent, np.int32), np.array(length), tuple(labels), rooted=parent.count(0) == 2))
            parent, length, labels, node = [-1], [np.nan], [""], 0
        elif previous == ":":
            length[node] = float(token)
        elif token != ":":
            labels[node] = token[1:-1].replace("''", "'") if token[0] == "'" else token
        previous = token
    return tuple(trees)


def to_newick(tree: Tree) -> str:
    texts = []
    for node, label in enumerate(tree.labels):
        if re.search(r"[^\w.|/-]", label):
            label = "'" + label.replace("'", "''") + "'"
        if tree.support and not tree.is_tip[node]:
            label = "/".join(f"{v[node]:g}" for v in tree.support.values() if not np.isnan(v[node])) or label
        texts.append(label + ("" if np.isnan(tree.length[node]) else f":{float(tree.length[node])!r}"))
    out, opened = [], []
    for node, parent in enumerate(tree.parent.tolist()):
        while opened and opened[-1] != parent:
            out.append(")" + texts[opened.pop()])
        out.append("," if node > parent + 1 else "")
        out.append(texts[node] if tree.is_tip[node] else "(")
        if not tree.is_tip[node]:
            opened.append(node)
    return "".join(out + [")" + texts[node] for node in reversed(opened)]) + ";"
