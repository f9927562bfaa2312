"""Partition files: RAxML's lines, or NEXUS charsets with or without a charpartition."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.formats.names import nexus_key
from phylogui.formats.newick import QUOTED, unquoted
from phylogui.formats.nexus.charsets import columns_in, columns_text
from phylogui.formats.nexus.syntax import commands_in
from phylogui.formats.source import excerpt
from phylogui.models.catalog import SPELLINGS
from phylogui.models.spec import parse_model
from phylogui.runtime.errors import Refusal, listed

_EXAMPLES = "Write a line like 'DNA, gene1 = 1-600' (RAxML) or 'charset gene1 = 1-600;' (NEXUS) for each partition."
_ANY_MODEL = "AUTO"
_TYPE_WORDS = {
    **dict.fromkeys(("DNA", "DNAF", "DNAX", "NT"), "dna"),
    **dict.fromkeys(("AA", "PROT", "PROTEIN"), "protein"),
    **dict.fromkeys(("BIN", "BINX", "MULTI", "MULTIX", "MORPH"), "standard"),
    **dict.fromkeys((_ANY_MODEL, "AUTOF"), ""),
}
_IS_NEXUS = re.compile(
    r"(?:^|;)[ \t]*(?:#nexus|begin\s+\w+\s*;|charset\s|charpartition\s)", re.IGNORECASE | re.MULTILINE
)
_QUOTE = rf"(?<!\w){QUOTED}"  # the apostrophe of 5'UTR opens none


class Entry(NamedTuple):
    """A partition as it was written. `kind` is the type of data that the text claims, if it does."""

    name: str
    columns: np.ndarray
    model: str = ""
    kind: str = ""
    genetic_code: int | None = None


Row = tuple[str, str, str]  # a name, columns and a model, as a RAxML line has them


class _Known:
    """The character sets that a list of columns may name, under their `nexus_key`."""

    def __init__(self, alignment: Alignment) -> None:
        self.width = alignment.column_count
        self.entries: dict[str, Entry] = {}
        self.columns: dict[str, np.ndarray] = {}
        for name, columns in alignment.charsets.items():
            self.add(Entry(name, columns))

    def add(self, entry: Entry) -> None:
        key = nexus_key(entry.name)
        self.entries[key], self.columns[key] = entry, entry.columns

    def named(self, word: str) -> Entry | None:
        return None if word.isdecimal() else self.entries.get(nexus_key(unquoted(word)))


def read_entries(text: str, alignment: Alignment) -> list[Entry]:
    """The text may use the names of the alignment's own character sets."""
    text = "\n".join(text.lstrip("\ufeff").translate(str.maketrans("‘’", "''")).splitlines())
    if start := _IS_NEXUS.search(text):
        has_title = not re.search(r"[\[;]", text[: start.start()])
        entries = _nexus_entries(text[start.start() * has_title :], alignment)
    else:
        entries = read_rows(_raxml_rows(text), alignment)
    if not entries:
        raise Refusal(f"The partition file describes no partition. {_EXAMPLES}")
    return entries


def read_rows(rows: Iterable[Row], alignment: Alignment) -> list[Entry]:
    """In place of a model, a row may name a type of data, or nothing."""
    entries, known = [], _Known(alignment)
    for name, columns, model in rows:
        with _about(name):
            entries.append(_with_model(_entry(name, columns, known), model))
    return entries


def as_row(entry: Entry) -> Row:
    codons = f"CODON{entry.genetic_code or ''}, " * (entry.kind == "codon")
    return entry.name, codons + columns_text(entry.columns).replace(" ", ", "), entry.model


def entries_text(entries: list[Entry]) -> str:
    return "".join(f"{model or _ANY_MODEL}, {name} = {columns}\n" for name, columns, model in map(as_row, entries))


@contextmanager
def _about(name: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"Partition {excerpt(name)}: {refusal}") from None


def _entry(name: str, body: str, known: _Known) -> Entry:
    """IQ-TREE lets a type of data lead the list of columns, and writes a partition's rate in braces after it."""
    body = re.sub(r"\{[^{}]*\}\s*$", "", body).strip()
    if whole := known.named(body):
        return whole._replace(name=name or whole.name)
    head, _, rest = body.lstrip(": ").partition(",")
    if rest and not known.named(head) and (typed := _typed(Entry(name, np.empty(0)), head)):
        return typed._replace(name=name or rest.strip(), columns=_columns(rest, known))
    return Entry(name or " ".join(body.split()), _columns(body, known))


def _typed(entry: Entry, word: str) -> Entry | None:
    word = word.strip().upper()
    if codons := re.fullmatch(r"CODON([0-9]{0,3})", word):
        return entry._replace(kind="codon", genetic_code=int(codons[1]) if codons[1] else None)
    return entry._replace(kind=entry.kind or _TYPE_WORDS[word]) if word in _TYPE_WORDS else None


def _with_model(entry: Entry, word: str) -> Entry:
    word = word.strip()
    if typed := _typed(entry, word or _ANY_MODEL):
        return typed
    if word.upper() not in SPELLINGS and word[:-1].upper() in SPELLINGS:  # RAxML's WAGF and WAGX
        word = word[:-1] + {"F": "+F", "X": "+FO"}.get(word[-1].upper(), word[-1])
    return entry._replace(model=str(parse_model(word)))


def _columns(body: str, known: _Known) -> np.ndarray:
    if other_file := re.match(r"\s*(\S+\.\w+)\s*:", body):
        raise Refusal(f"It takes its columns from another file, {excerpt(other_file[1])}. Join the alignments first.")
    return columns_in(re.sub("[–−]", "-", body).strip("; "), known.width, known.columns, {})


def _raxml_rows(text: str) -> list[Row]:
    rows: list[Row] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        is_title = not rows and "=" not in line and not re.search(r"\d\s*[-–]\s*\d", line)
        if not line or line.startswith("#") or is_title:
            continue
        head, equals, columns = line.rpartition("=")
        parts = re.fullmatch(r"(?:((?:[^,{]|\{[^{}]*\})*),)?(.*)", head)
        if not (equals and parts and parts[2].strip()):
            raise Refusal(f"Line {number:,} of the partitions, {excerpt(line)}, lacks a name or its =. {_EXAMPLES}")
        rows.append((parts[2].strip(), columns.partition("#")[0], parts[1] or ""))
    return rows


def _nexus_entries(text: str, alignment: Alignment) -> list[Entry]:
    defined: dict[str, Entry] = {}
    known = _Known(alignment)
    plans: dict[str, str] = {}
    chosen = ""
    for command in commands_in(re.sub(r"(?m)^[ \t]*#.*", "", text)):
        verb, rest = command.name, command.text.strip()
        if verb == "set" and (match := re.search(rf"partition\s*=\s*({QUOTED}|\S+)", rest, re.IGNORECASE)):
            chosen = unquoted(match[1])
        if verb not in ("charset", "charpartition", "partition"):
            continue
        if not (match := re.fullmatch(rf"(\*?)\s*({QUOTED}|[^=]+?)\s*=((?:{_QUOTE}|[^=])*+)", rest)):
            raise Refusal(f"{excerpt(' '.join([verb, *rest.split()]))} needs a name, one = and a final ;. {_EXAMPLES}")
        name = unquoted(match[2])
        if verb != "charset":
            plans[name], chosen = match[3], name if match[1] else chosen
        elif nexus_key(name) in defined:
            raise Refusal(f"More than one charset is named '{name}'. Give each a name of its own.")
        else:
            with _about(name):
                defined[nexus_key(name)] = entry = _entry(name, match[3], known)
            known.add(entry)
    return _planned(_chosen_plan(plans, chosen), known) if plans else list(defined.values())


def _chosen_plan(plans: Mapping[str, str], chosen: str) -> str:
    bodies = [body for name, body in plans.items() if len(plans) == 1 or nexus_key(name) == nexus_key(chosen)]
    if not bodies:
        raise Refusal(f"The file has several charpartitions: {listed(list(plans))}. Put * before the name of one.")
    return bodies[0]


def _planned(body: str, known: _Known) -> list[Entry]:
    """The subsets of a charpartition. Standard NEXUS labels each with a name, IQ-TREE with a model, and MrBayes only
    says how many there are."""
    subsets = re.findall(rf"(?:{_QUOTE}|\{{[^{{}}]*\}}|[^,])+", body)
    pairs = [re.fullmatch(rf"(?:\s*+({QUOTED}|[^:'][^:]*):)?(.*)", s, re.DOTALL) for s in subsets if s.strip()]
    labels, lists = ([(pair[part] or "").strip() for pair in pairs if pair] for part in (1, 2))
    if labels and labels[0].isdecimal() and not any(labels[1:]):
        labels[0] = ""
    are_models = _are_models(labels, lists, known)
    entries = []
    for label, columns in zip(map(unquoted, labels), lists, strict=True):
        with _about(columns if are_models or not label else label):
            entry = _entry("" if are_models else label, columns, known)
            entries.append(_with_model(entry, label) if are_models else entry)
    return entries


def _are_models(labels: list[str], lists: list[str], known: _Known) -> bool:
    """Genes are sometimes named like models (rev, tim), so one such label among others does not settle it."""
    model_like = [label.upper() in SPELLINGS or label.upper() in _TYPE_WORDS for label in labels]
    return all(model_like) or any(
        (re.match(r"\w+[+{]", label) and re.split("[+{]", label)[0].upper() in SPELLINGS)
        or (is_model_like and known.named(columns) and nexus_key(label) not in nexus_key(columns))
        for label, columns, is_model_like in zip(labels, lists, model_like, strict=True)
    )
