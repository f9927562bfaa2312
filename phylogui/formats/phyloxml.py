"""phyloXML trees, read as a stream of events so that depth does not matter."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from xml.parsers import expat

import numpy as np

from phylogui.data.contents import Contents
from phylogui.data.tree import Tree
from phylogui.formats import limits
from phylogui.formats.annotations import Annotations, Note, support_kind_named, value_at, value_text
from phylogui.formats.names import NameRule, without
from phylogui.formats.newick import TreeList
from phylogui.formats.source import excerpt
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress

NAMES = NameRule(without(r"\t"))

# Where a clade's name may stand, the best place first. The others become notes.
_NAME_PLACES = {
    ("clade", "name"): "name",
    ("taxonomy", "scientific_name"): "scientific_name",
    ("taxonomy", "common_name"): "common_name",
    ("taxonomy", "code"): "taxonomy_code",
    ("sequence", "name"): "sequence_name",
    ("sequence", "symbol"): "sequence_symbol",
    ("sequence", "accession"): "accession",
}
_OUR_PREFIX = "phylogui:"


@dataclass
class _Clade:
    parent: int
    length: float = math.nan
    names: dict[str, str] = field(default_factory=dict)
    support: dict[str, float] = field(default_factory=dict)
    notes: dict[str, Note] = field(default_factory=dict)


class _Reader:
    def __init__(self, trees: TreeList) -> None:
        self._trees = trees
        self._open: list[tuple[str, dict[str, str]]] = []
        self._text: list[str] = []
        self._clades: list[_Clade] = []
        self._current, self._tree_name = -1, ""
        self.parser = expat.ParserCreate("utf-8")
        self.parser.buffer_text = True
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.CharacterDataHandler = self._text.append
        self.parser.EntityDeclHandler = self._refuse_entity

    def _refuse_entity(self, *_: object) -> None:
        raise Refusal("It declares XML entities, which phyloXML has no use for. Remove its DOCTYPE.")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if not self._open and tag.lower() not in ("phyloxml", "phylogeny"):
            raise Refusal(f"It is XML of the kind <{tag}>, not phyloXML. Export the data as NEXUS, Newick or FASTA.")
        self._open.append((tag, attributes))
        self._text.clear()
        if tag == "clade":
            if self._clades and self._current < 0:
                raise Refusal("One of its phylogenies has two root clades. Export it again.")
            self._clades.append(_Clade(self._current, _number(attributes.get("branch_length", ""))))
            self._current = len(self._clades) - 1
            limits.require_within(len(self._clades), limits.MAX_TREE_NODES, "nodes in one tree")

    def _end(self, _: str) -> None:
        tag, attributes = self._open.pop()
        within, text = self._open[-1][0] if self._open else "", "".join(self._text).strip()
        if tag == "clade":
            self._current = self._clades[self._current].parent
        elif self._current >= 0:
            _describe(self._clades[self._current], within, tag, attributes, text)
        elif (within, tag) == ("phylogeny", "name"):
            self._tree_name = text
        elif tag == "phylogeny":
            if self._clades:
                rooted = attributes.get("rooted") in ("true", "1")
                self._trees.add(_tree(self._clades, rooted, self._tree_name), self.parser.CurrentByteIndex)
            self._clades, self._tree_name = [], ""


def _number(text: str) -> float:
    try:
        if not math.isinf(number := float(text or "nan")):
            return number
    except ValueError:
        pass
    raise Refusal(f"It has {excerpt(text)} where a number belongs. Correct it.")


def _describe(clade: _Clade, within: str, tag: str, attributes: dict[str, str], text: str) -> None:
    if text and (place := _NAME_PLACES.get((within, tag))):
        clade.names.setdefault(place, text)
    elif (within, tag) == ("clade", "branch_length"):
        clade.length = _number(text)
    elif (within, tag) == ("clade", "confidence"):
        kind = attributes.get("type") or "support"
        clade.support[support_kind_named(kind) or kind] = _number(text)
    elif (within, tag) == ("clade", "property"):
        key = attributes.get("ref", "property")
        is_number = re.fullmatch(r"xsd:(?:double|float|decimal|int\w*)", attributes.get("datatype", ""))
        is_list = key.startswith(_OUR_PREFIX) and attributes.get("datatype") == "xsd:token"
        value = value_at(text, 0)[0] if is_number or is_list else text
        clade.notes[key.removeprefix(_OUR_PREFIX)] = value


def _tree(clades: list[_Clade], rooted: bool, name: str) -> Tree:
    annotations, labels = Annotations(len(clades)), []
    parent = np.array([clade.parent for clade in clades], np.int32)
    has_children = np.bincount(parent[1:], minlength=len(clades)) > 0
    for node, clade in enumerate(clades):
        place = next((place for place in _NAME_PLACES.values() if place in clade.names), "")
        labels.append(clade.names.pop(place, ""))
        for key, note in (clade.names | clade.notes).items():
            annotations.add_note(node, key, note)
        for kind, value in clade.support.items() if has_children[node] else ():
            annotations.add_support(node, kind, value)
    length = np.array([clade.length for clade in clades])
    return Tree(parent, length, tuple(labels), annotations.support(), annotations.notes, rooted, name)


def read(text: str, progress: Progress) -> Contents:
    trees = TreeList(progress, len(text))
    try:
        _Reader(trees).parser.Parse(text.lstrip().encode(errors="replace"), True)
    except expat.ExpatError as error:
        raise Refusal(f"Its XML is damaged or cut off ({error}). Get the whole file.") from None
    if not trees.trees:
        raise Refusal("It holds no tree. Check that the file is complete.")
    return Contents(trees=tuple(trees.trees))


def write(contents: Contents, remarks: list[str]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<phyloxml xmlns="http://www.phyloxml.org">\n'
    for tree in contents.trees:
        yield f'<phylogeny rooted="{str(bool(tree.rooted)).lower()}">{_element("name", tree.name)}\n'
        closing = np.bincount(tree.end, minlength=tree.node_count + 1)[1:].tolist()
        for node, count in enumerate(closing):
            yield f"<clade>{''.join(_clade_elements(tree, node))}{'</clade>' * count}\n"
        yield "</phylogeny>\n"
    yield "</phyloxml>\n"


def _clade_elements(tree: Tree, node: int) -> Iterator[str]:
    yield _element("name", tree.labels[node])
    if not math.isnan(length := float(tree.length[node])):
        yield _element("branch_length", repr(length))
    for kind, values in tree.support.items():
        if not math.isnan(value := float(values[node])):
            yield _element("confidence", repr(value), type=kind)
    for key, notes in tree.notes.items():
        if (note := notes[node]) is not None:
            datatype = "string" if isinstance(note, str) else "token" if isinstance(note, tuple | list) else "double"
            text = note if isinstance(note, str) else value_text(note)
            ref = key if ":" in key else _OUR_PREFIX + key
            yield _element("property", text, ref=ref, datatype=f"xsd:{datatype}", applies_to="clade")


def _element(tag: str, text: str, **attributes: str) -> str:
    opening = " ".join([tag, *(f'{key}="{escape(NAMES.fit(value))}"' for key, value in attributes.items())])
    return f"<{opening}>{escape(NAMES.fit(text), quote=False)}</{tag}>" if text else ""
