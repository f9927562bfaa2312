"""Fitting names to what a format can hold."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from phylogui.data.contents import Contents

_PLAIN_LENGTH = 30  # the most that PAML keeps
_CONTROLS = r"\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff"


class NameRule(NamedTuple):
    """`fit` gives the nearest name that a format can hold. Names with the same `key` would be confused."""

    fit: Callable[[str], str]
    key: Callable[[str], str] = str
    allows_repeats: bool = True


def without(characters: str = "") -> Callable[[str], str]:
    """A `fit` that puts an underscore for each of these characters (a regex class), and for control characters."""
    forbidden = f"[{_CONTROLS}{characters}]"
    return lambda name: re.sub(forbidden, "_", name.strip()) or "unnamed"


def nexus_key(name: str) -> str:
    return name.replace("_", " ").lower()


def _plain(name: str) -> str:
    unaccented = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    word = re.sub(r"[^A-Za-z0-9]+", "_", unaccented).strip("_")
    return (word if word[:1].isalpha() else f"t{word}")[:_PLAIN_LENGTH]


PLAIN = NameRule(_plain, str.lower, allows_repeats=False)
_ANY_ONCE = NameRule(str, allows_repeats=False)


def distinct(names: Sequence[str], rule: NameRule = _ANY_ONCE) -> list[str]:
    """Each name fitted to the rule, and numbered if that makes it clash. Names that fit already are served first."""
    fitted = [rule.fit(name) for name in names]
    taken: set[str] = set()
    pending = []
    # Plain names must not depend on the order, or an alignment and its tree, exported apart, would disagree.
    for row, name in sorted(enumerate(names), key=lambda entry: entry[1]) if rule is PLAIN else enumerate(names):
        if fitted[row] == name and (rule.allows_repeats or rule.key(name) not in taken):
            taken.add(rule.key(name))
        else:
            pending.append(row)
    last_number: dict[str, int] = {}
    for row in pending:
        stem = fitted[row][: _PLAIN_LENGTH - 8] if rule is PLAIN else fitted[row]
        while rule.key(fitted[row]) in taken:
            number = last_number[rule.key(stem)] = last_number.get(rule.key(stem), 1) + 1
            fitted[row] = f"{stem}_{number}"
        taken.add(rule.key(fitted[row]))
    return fitted


def _name_lists(contents: Contents) -> list[tuple[str, ...]]:
    tables = [table.names for table in (contents.alignment, contents.matrix) if table]
    return tables + [tree.tip_names for tree in contents.trees]


def _numbered(names: Iterable[str]) -> list[tuple[str, int]]:
    """Each name, with how often it came before."""
    seen: dict[str, int] = {}
    numbered = []
    for name in names:
        seen[name] = seen.get(name, -1) + 1
        numbered.append((name, seen[name]))
    return numbered


def fitted_names(contents: Contents, rule: NameRule) -> tuple[Contents, list[tuple[str, str]]]:
    """The contents under names that obey the rule, the same in every part, and each (old, new) pair."""
    taxa = list(dict.fromkeys(taxon for names in _name_lists(contents) for taxon in _numbered(names)))
    old = [name for name, _ in taxa]
    new = distinct(old, rule)
    if new != old:
        new_name = dict(zip(taxa, new, strict=True))
        contents = _renamed(contents, lambda names: tuple(new_name[taxon] for taxon in _numbered(names)))
    return contents, list(zip(old, new, strict=True))


def restored_names(contents: Contents, original: Mapping[str, str]) -> Contents:
    return _renamed(contents, lambda names: tuple(original.get(name, name) for name in names))


def _renamed(contents: Contents, rename: Callable[[tuple[str, ...]], tuple[str, ...]]) -> Contents:
    trees = []
    for tree in contents.trees:
        labels = list(tree.labels)
        for tip, name in zip(tree.tips.tolist(), rename(tree.tip_names), strict=True):
            labels[tip] = name
        trees.append(replace(tree, labels=tuple(labels)))
    alignment, matrix = contents.alignment, contents.matrix
    return replace(
        contents,
        alignment=replace(alignment, names=rename(alignment.names)) if alignment else None,
        matrix=replace(matrix, names=rename(matrix.names)) if matrix else None,
        trees=tuple(trees),
    )


def changes_text(pairs: Iterable[tuple[str, str]], most: int = 5) -> str:
    """The names that changed, for a remark; empty if none did."""
    changed = [f"'{old}' → '{new}'" for old, new in pairs if old != new]
    return ", ".join(changed[:most]) + (f" and {len(changed) - most:,} more" if len(changed) > most else "")
