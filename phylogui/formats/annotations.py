"""What programs attach to the nodes of a tree: support values in labels or comments, and notes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from phylogui.formats import limits

NUMBER = r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?"

_IS_NUMBER = re.compile(NUMBER).fullmatch
# IQ-TREE joins several values with slashes, after the node's name if it has one.
_SUPPORT_LABEL = re.compile(rf"(?:(Node\d+)/)?((?:(?:{NUMBER}%?|NA|nan|-)?/){{0,11}}(?:{NUMBER}%?|NA|nan|-)?)")
_SUPPORT_KEYS = {
    **{kind: kind for kind in ("bootstrap", "ufboot", "sh-alrt", "abayes", "transfer", "posterior", "consensus")},
    **dict.fromkeys(("prob", "probability", "pp", "pp1"), "posterior"),
    **dict.fromkeys(("support", "confidence", "unknown"), "support"),
    **{f"support_{place}": f"support {place}" for place in range(2, 13)},
}
_VALUE_TOKEN = re.compile(r"""\s*+("[^"]*+"|'[^']*+'|[{},]|[^{},]++)""")
_KEY = re.compile(r"""[\s,&]*+("[^"]*+"|[^=,]++)\s*+(=?)""")
_MOST_NESTING = 8

Note = float | str | tuple[Any, ...]


def support_kind_named(key: str) -> str | None:
    return _SUPPORT_KEYS.get(key.lower().replace(" ", "_"))


class Annotations:
    """Gathers the support values and notes of one tree."""

    def __init__(self, node_count: int) -> None:
        self._node_count = node_count
        self._from_labels: dict[str, np.ndarray] = {}
        self._support: dict[str, np.ndarray] = {}
        self.notes: dict[str, np.ndarray] = {}

    def _column(self, table: dict[str, np.ndarray], key: str, absent: float | None) -> np.ndarray:
        if key not in table:
            limits.require_within((len(table) + 1) * self._node_count, limits.MAX_TABLE_ENTRIES, "annotation cells")
            table[key] = np.full(self._node_count, absent)
        return table[key]

    def add_support(self, node: int, kind: str, value: float) -> None:
        self._column(self._support, kind, np.nan)[node] = value

    def add_note(self, node: int, key: str, value: Note) -> None:
        self._column(self.notes, key, None)[node] = value

    def add_comment(self, node: int, comment: str, is_tip: bool) -> None:
        """`comment` is what stands between the brackets."""
        if not comment.startswith("&"):
            if not is_tip and _IS_NUMBER(comment.strip()):  # RAxML and Clustal
                self.add_support(node, "bootstrap", float(comment))
            elif not is_tip:
                self._add_label(node, comment.replace(",", "/"))
            return
        for key, value in _nhx_pairs(comment) if comment.startswith("&&NHX") else pairs_in(comment):
            if (kind := support_kind_named(key)) and isinstance(value, float):
                if not is_tip:
                    self.add_support(node, kind, value)
            elif key != "label" or is_tip or self._add_label(node, number_text(value)) is None:
                self.add_note(node, key, value)

    def take_labels(self, labels: list[str], inner_nodes: Sequence[int]) -> None:
        """Move the support values out of the labels."""
        labelled = [node for node in inner_nodes if labels[node]]
        if not labelled or are_node_numbers([labels[node] for node in inner_nodes]):
            return
        for node in labelled:
            if (name := self._add_label(node, labels[node])) is not None:
                labels[node] = name

    def _add_label(self, node: int, label: str) -> str | None:
        """The name that is left of a label with support values; None for any other label."""
        if _IS_NUMBER(label):
            self._column(self._from_labels, "support", np.nan)[node] = float(label)
            return ""
        if not (found := reads_as_support(label)):
            return None
        for place, part in enumerate(found[2].replace("%", "").split("/"), 1):
            column = self._column(self._from_labels, f"support {place}" if place > 1 else "support", np.nan)
            column[node] = float(part) if _IS_NUMBER(part) else np.nan
        return found[1] or ""

    def support(self) -> dict[str, np.ndarray]:
        """Values that stand both in the labels and under a name count once, by that name."""
        named = list(self._support.values())
        unnamed = {
            kind: values
            for kind, values in self._from_labels.items()
            if not np.isnan(values).all()
            and not any(np.allclose(values, other, 1e-9, 0, equal_nan=True) for other in named)
        }
        for kind in unnamed.keys() & self._support.keys():
            unnamed[kind] = np.where(np.isnan(unnamed[kind]), self._support[kind], unnamed[kind])
        return self._support | unnamed


def reads_as_support(label: str) -> re.Match[str] | None:
    found = _SUPPORT_LABEL.fullmatch(label)
    return found if found and any(map(str.isdigit, found[2])) else None


def are_node_numbers(inner_labels: Sequence[str]) -> bool:
    """Some programs number all the inner nodes in a row, which support values hardly ever are."""
    if len(inner_labels) < 3 or not all(label.isdecimal() and len(label) < 10 for label in inner_labels):
        return False
    numbers = sorted(map(int, inner_labels))
    return numbers[-1] != 100 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _nhx_pairs(comment: str) -> Iterator[tuple[str, Note]]:
    for field in comment.split(":")[1:]:
        key, _, value = field.partition("=")
        yield "bootstrap" if key == "B" else key, _scalar(value)


def pairs_in(comment: str) -> Iterator[tuple[str, Note]]:
    """The keys and values of a comment such as &rate=1,range={0.5,2},name="a"."""
    position = 0
    while key := _KEY.match(comment, position):
        value, position = value_at(comment, key.end()) if key[2] else ("true", key.end())
        yield key[1].strip().strip('"'), value


def value_at(text: str, position: int) -> tuple[Note, int]:
    """The value that starts here, and where it ends."""
    levels: list[list[Note]] = [[]]
    while token := _VALUE_TOKEN.match(text, position):
        word, position = token[1], token.end()
        if word == "{" and len(levels) < _MOST_NESTING:
            levels.append([])
        elif word == "}" and len(levels) > 1:
            finished = tuple(levels.pop())
            levels[-1].append(finished)
        elif word != ",":
            levels[-1].append(_scalar(word))
        if len(levels) == 1:
            break
    return (levels[0][0] if levels[0] else ""), position


def _scalar(word: str) -> Note:
    word = word.strip()
    if _IS_NUMBER(word):
        return float(word)
    return word[1:-1] if len(word) > 1 and word[0] == word[-1] and word[0] in "\"'" else word


def number_text(value: Note) -> str:
    """Ten digits, so that 57% is not written as 56.99999999999999."""
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def value_text(value: Any) -> str:
    if isinstance(value, tuple | list | np.ndarray):
        return "{" + ",".join(map(value_text, value)) + "}"
    if not isinstance(value, str):
        return repr(float(value))
    if re.fullmatch(r"#-?[0-9a-fA-F]+", value):  # FigTree reads a colour only without quotes
        return value
    return '"' + value.translate(str.maketrans('"[]\n', "'() ")) + '"'  # no escape exists for these


def comment_text(pairs: Mapping[str, Any]) -> str:
    fields = [re.sub(r"""[\s=,"\[\]]""", "_", key) + "=" + value_text(value) for key, value in pairs.items()]
    return f"[&{','.join(fields)}]" if fields else ""
