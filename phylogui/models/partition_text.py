"""Partition files: RAxML's lines, or NEXUS charsets with or without a charpartition."""

import re
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from phylogui.data.alignment import Alignment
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
_IS_NEXUS = re.compile(r"(?:^|;)\s*(?:#nexus|begin\s+\w+\s*;|charset\s|charpartition\s)", re.IGNORECASE | re.MULTILINE)
_QUOTED = r"'(?:[^']|'')*'"
_RANGE = re.compile(r"([0-9]{1,12}|\.)(?:-([0-9]{1,12}|\.))?(?:[\\/]([0-9]{1,12}))?")


class Entry(NamedTuple):
    """A partition as it was written. `kind` is the type of data that the text claims, if it does."""

    name: str
    columns: np.ndarray
    model: str = ""
    kind: str = ""
    genetic_code: int | None = None


Row = tuple[str, str, str]  # a name, columns and a model, as a RAxML line has them
Charsets = Mapping[str, Entry]  # by the `_key` of their names


def read_entries(text: str, alignment: Alignment) -> list[Entry]:
    """The text may use the names of the alignment's own character sets."""
    text = "\n".join(text.lstrip("\ufeff").translate(str.maketrans("‘’", "''")).splitlines())
    entries = _nexus_entries(text, alignment) if _IS_NEXUS.search(text) else read_rows(_raxml_rows(text), alignment)
    if not entries:
        raise Refusal(f"The partition file describes no partition. {_EXAMPLES}")
    return entries


def read_rows(rows: Iterable[Row], alignment: Alignment) -> list[Entry]:
    """In place of a model, a row may name a type of data, or nothing."""
    entries, charsets = [], _own_charsets(alignment)
    for name, columns, model in rows:
        with _about(name):
            entries.append(_with_model(_entry(name, columns, charsets, alignment.column_count), model))
    return entries


def as_row(entry: Entry) -> Row:
    codons = f"CODON{entry.genetic_code or ''}, " * (entry.kind == "codon")
    return entry.name, codons + column_text(entry.columns).replace(" ", ", "), entry.model


def entries_text(entries: list[Entry]) -> str:
    return "".join(f"{model or _ANY_MODEL}, {name} = {columns}\n" for name, columns, model in map(as_row, entries))


def column_text(columns: np.ndarray) -> str:
    """Ascending columns as ranges counted from 1, such as 1-99\\3 120 130-140."""
    numbers, words, first = (columns + 1).tolist(), [], 0
    steps = np.diff(columns)
    run_ends = np.append(np.flatnonzero(np.diff(steps)) + 1, len(steps))  # where each run of one step ends
    while first < len(numbers):
        last = int(run_ends[np.searchsorted(run_ends, first + 1)]) if first < len(steps) else first
        step = int(steps[first]) if last > first else 1
        if step > 1 and (step > 3 or last - first < 2):
            last = first
        words.append(f"{numbers[first]}" + (f"-{numbers[last]}" + f"\\{step}" * (step > 1)) * (last > first))
        first = last + 1
    return " ".join(words)


@contextmanager
def _about(name: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"Partition '{_short(name)}': {refusal}") from None


def _short(text: str) -> str:
    return text if len(text) <= 60 else text[:59] + "…"


def _key(name: str) -> str:
    return name.casefold().replace("_", " ")


def _unquoted(word: str) -> str:
    word = word.strip()
    return word[1:-1].replace("''", "'") if re.fullmatch(_QUOTED, word) else word


def _own_charsets(alignment: Alignment) -> dict[str, Entry]:
    return {_key(name): Entry(name, columns) for name, columns in alignment.charsets.items()}


def _entry(name: str, body: str, charsets: Charsets, count: int) -> Entry:
    """IQ-TREE lets a type of data lead the list of columns, and writes a partition's rate in braces after it."""
    body = re.sub(r"\{[^{}]*\}\s*$", "", body).strip()
    if whole := charsets.get(_key(_unquoted(body))):
        return whole._replace(name=name or whole.name)
    head, _, rest = body.lstrip(": ").partition(",")
    if rest and _key(head) not in charsets and (typed := _typed(Entry(name, np.empty(0)), head)):
        return typed._replace(name=name or rest.strip(), columns=_columns(rest, charsets, count))
    return Entry(name or " ".join(body.split()), _columns(body, charsets, count))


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


def _columns(body: str, charsets: Charsets, count: int) -> np.ndarray:
    body = re.sub(r"(?<=[\d.])\s*([-–−\\/])\s*(?=[\d.])", r"\1", body)
    parts = [np.zeros(0, np.intp)]
    for word in re.findall(rf"{_QUOTED}|[^\s,;]+", body):
        if match := _RANGE.fullmatch(re.sub("[–−]", "-", word)):
            parts.append(_range(match, count))
        elif named := charsets.get(_key(_unquoted(word))):
            parts.append(named.columns)
        elif word.lower() == "all":
            parts.append(np.arange(count))
        elif word.endswith(":") or re.search(r"\.\w+:", word):
            raise Refusal(f"it takes its columns from another file ('{_short(word)}'). Join the alignments first.")
        else:
            raise Refusal(f"'{_short(word)}' is neither a character set nor columns such as 7, 1-600 or 3-600\\3.")
    return np.unique(np.concatenate(parts))


def _range(match: re.Match[str], count: int) -> np.ndarray:
    first, last = (count if word == "." else int(word) for word in (match[1], match[2] or match[1]))
    step = int(match[3] or 1)
    if first < 1 or step < 1:
        raise Refusal(f"'{match[0]}' has a 0, but columns and steps count from 1.")
    if first > last:
        raise Refusal(f"the range {match[0]} runs backwards. Put its first column first, and no commas in numbers.")
    if last - (last - first) % step > count:
        raise Refusal(f"'{match[0]}' goes past the last column, {count}. Check that it is meant for this alignment.")
    return np.arange(first - 1, last, step)


def _raxml_rows(text: str) -> list[Row]:
    rows: list[Row] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        is_title = not rows and "=" not in line and not re.search(r"\d\s*[-–]\s*\d", line)
        if not line or line.startswith("#") or is_title:
            continue
        head, equals, columns = line.rpartition("=")
        parts = re.fullmatch(r"(?:((?:[^,{]|\{[^{}]*\})*),)?(.*)", head)
        if not (equals and parts and parts[2].strip()):
            raise Refusal(f"Line {number:,} of the partitions, '{_short(line)}', lacks a name or its =. {_EXAMPLES}")
        rows.append((parts[2].strip(), columns.partition("#")[0], parts[1] or ""))
    return rows


def _commands(text: str) -> Iterator[tuple[str, str]]:
    """Each NEXUS command's first word, and the rest without comments."""
    words: list[str] = []
    depth = 0
    for word in re.split(r"([\[\];'])", re.sub(r"(?im)^\s*#.*", "", text) + ";"):
        quoted = bool(words) and words[-1].startswith("'") and (len(words[-1]) == 1 or not words[-1].endswith("'"))
        if quoted:
            words[-1] += word
        elif word == "[" or depth:
            depth += (word == "[") - (word == "]")
        elif word == ";":
            verb, *rest = "".join(words).split(None, 1) or [""]
            yield verb.lower(), "".join(rest)
            words = []
        elif word:
            words.append(word)
    if depth or words:
        raise Refusal("The partition file has a [ or a quote that is never closed. Close it.")


def _nexus_entries(text: str, alignment: Alignment) -> list[Entry]:
    defined: dict[str, Entry] = {}
    known, count = ChainMap(defined, _own_charsets(alignment)), alignment.column_count
    plans: dict[str, str] = {}
    chosen = ""
    for verb, rest in _commands(text):
        if verb == "set" and (match := re.search(rf"partition\s*=\s*({_QUOTED}|\S+)", rest, re.IGNORECASE)):
            chosen = _unquoted(match[1])
        if verb not in ("charset", "charpartition", "partition"):
            continue
        if not (match := re.fullmatch(rf"(\*?)\s*({_QUOTED}|[^=]+?)\s*=((?:{_QUOTED}|[^='])*)", rest)):
            raise Refusal(f"'{_short(' '.join([verb, *rest.split()]))}' needs a name, one = and a final ;. {_EXAMPLES}")
        name = _unquoted(match[2])
        if verb != "charset":
            plans[name], chosen = match[3], name if match[1] else chosen
        elif _key(name) in defined:
            raise Refusal(f"More than one charset is named '{name}'. Give each a name of its own.")
        else:
            with _about(name):
                defined[_key(name)] = _entry(name, match[3], known, count)
    return _planned(_chosen_plan(plans, chosen), known, count) if plans else list(defined.values())


def _chosen_plan(plans: Mapping[str, str], chosen: str) -> str:
    bodies = [body for name, body in plans.items() if len(plans) == 1 or _key(name) == _key(chosen)]
    if not bodies:
        raise Refusal(f"The file has several charpartitions: {listed(list(plans))}. Put * before the name of one.")
    return bodies[0]


def _planned(body: str, charsets: Charsets, count: int) -> list[Entry]:
    """The subsets of a charpartition. Standard NEXUS labels each with a name, IQ-TREE with a model, and MrBayes only
    says how many there are."""
    subsets = re.findall(rf"(?:{_QUOTED}|\{{[^{{}}]*\}}|[^,])+", body)
    pairs = [re.fullmatch(rf"(?:\s*({_QUOTED}|[^:']*):)?(.*)", s, re.DOTALL) for s in subsets if s.strip()]
    labels, lists = ([(pair[part] or "").strip() for pair in pairs if pair] for part in (1, 2))
    if labels and labels[0].isdecimal() and not any(labels[1:]):
        labels[0] = ""
    are_models = _are_models(labels, lists, charsets)
    entries = []
    for label, columns in zip(map(_unquoted, labels), lists, strict=True):
        with _about(columns if are_models or not label else label):
            entry = _entry("" if are_models else label, columns, charsets, count)
            entries.append(_with_model(entry, label) if are_models else entry)
    return entries


def _are_models(labels: list[str], lists: list[str], charsets: Charsets) -> bool:
    """Genes are sometimes named like models (rev, tim), so one such label among others does not settle it."""
    known = [label.upper() in SPELLINGS or label.upper() in _TYPE_WORDS for label in labels]
    return all(known) or any(
        (re.match(r"\w+[+{]", label) and re.split("[+{]", label)[0].upper() in SPELLINGS)
        or (is_known and _key(columns) in charsets and _key(label) not in _key(columns))
        for label, columns, is_known in zip(labels, lists, known, strict=True)
    )
