"""Partitions: sets of columns that each get a model of their own."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from phylogui.data.alignment import Alignment, repeated
from phylogui.data.regions import find_regions
from phylogui.formats.nexus.charsets import columns_text
from phylogui.models.partition_text import Entry, read_entries
from phylogui.models.sites import KIND_WORDS
from phylogui.models.spec import parse_model
from phylogui.runtime.errors import Refusal, listed

Scheme = Literal["none", "genes", "positions", "genes-positions", "regions"]

REGION_BIAS = (
    "Splitting by region class sorts columns by their outcome (whether they changed), not by how they evolve. That is "
    "known to bias the tree, its lengths and its support; +I or +G describes slow columns without the bias."
)
SCHEMES = {
    "none": ("None", "All columns of one type of data share a model."),
    "genes": ("By gene", "Each character set of the file gets its own model and rate."),
    "positions": ("By codon position", "The three positions, counted from the first column, get a model each."),
    "genes-positions": ("By gene and position", "Each position in each gene, counted from its start, gets a model."),
    "regions": ("Stable and unstable regions", REGION_BIAS),
}
OTHER_COLUMNS = "other columns"


class Partition(NamedTuple):
    """`columns` count from 0, and `kind` is the kind of model that they take. An empty `model` and a `genetic_code`
    of None leave those to the analysis."""

    name: str
    columns: np.ndarray
    kind: str
    model: str = ""
    genetic_code: int | None = None


def partitions_of(alignment: Alignment, scheme: str = "none", text: str = "") -> tuple[Partition, ...]:
    """The partitions that a file's text describes or, without one, those of a scheme. No column is in two."""
    return checked(read_entries(text, alignment) if text else scheme_entries(alignment, scheme), alignment)


def scheme_fits(scheme: str, alignment: Alignment) -> bool:
    has_bases = any(alphabet.kind == "dna" for alphabet in alignment.alphabets)
    return (bool(alignment.genes) or "genes" not in scheme) and (has_bases or "positions" not in scheme)


def scheme_entries(alignment: Alignment, scheme: str) -> list[Entry]:
    """They overlap if the alignment's character sets do."""
    if "genes" in scheme and not alignment.genes:
        raise Refusal("The alignment names no genes (NEXUS charsets). Give their columns in a partition file.")
    if not scheme_fits(scheme, alignment):
        raise Refusal("Only nucleotides have codon positions. Choose another way to partition.")
    entries = [Entry("", np.arange(alignment.column_count))]
    if "genes" in scheme:
        entries = with_other_columns([Entry(*charset) for charset in alignment.genes.items()], alignment)
    elif scheme == "regions":
        unstable = find_regions(alignment, gaps_as_missing=True).unstable  # as the likelihood reads them
        entries = [Entry("stable", np.flatnonzero(~unstable)), Entry("unstable", np.flatnonzero(unstable))]
    entries = [part for entry in entries for part in _by_type(entry, alignment)]
    if "positions" in scheme:
        entries = [part for entry in entries for part in _by_position(entry, alignment)]
    return [entry._replace(name=entry.name or "all") for entry in entries if len(entry.columns)]


def with_other_columns(entries: Sequence[Entry], alignment: Alignment) -> list[Entry]:
    """With one more, for each type of data, for the columns that are in none."""
    left, name = np.flatnonzero(_uses(entries, alignment) == 0), OTHER_COLUMNS
    while any(entry.name.startswith(name) for entry in entries):
        name += "+"
    return [*entries, *_by_type(Entry(name, left), alignment)]


def _uses(entries: Sequence[Entry], alignment: Alignment) -> np.ndarray:
    columns = np.concatenate([np.zeros(0, np.intp), *(entry.columns for entry in entries)])
    return np.bincount(columns, minlength=alignment.column_count)


def _by_type(entry: Entry, alignment: Alignment) -> Iterator[Entry]:
    types = _types(entry, alignment)
    if len(used := np.unique(types)) == 1:
        yield entry
        return
    kinds = [alignment.alphabets[number].kind for number in used]
    for number, kind in zip(used, kinds, strict=True):
        word = KIND_WORDS[kind] + f" {number + 1}" * (kinds.count(kind) > 1)
        yield Entry(f"{entry.name} {word}".lstrip(), entry.columns[types == number])


def _types(entry: Entry, alignment: Alignment) -> np.ndarray:
    numbers = alignment.column_alphabets
    return np.zeros(len(entry.columns), np.uint8) if numbers is None else numbers[entry.columns]


def _by_position(entry: Entry, alignment: Alignment) -> list[Entry]:
    if alignment.alphabet_at(entry.columns[0]).kind != "dna" or entry.name.startswith(OTHER_COLUMNS):
        return [entry]
    return [Entry(f"{entry.name} position {at + 1}".lstrip(), entry.columns[at::3]) for at in range(3)]


def checked(entries: Sequence[Entry], alignment: Alignment) -> tuple[Partition, ...]:
    """The partitions, if the entries share out the columns and each suits its model."""
    if twice := repeated(entry.name for entry in entries):
        raise Refusal(f"More than one partition is named {listed(twice)}. Give each a name of its own.")
    uses = _uses(entries, alignment)
    if (uses > 1).any():
        column = int((uses > 1).argmax())
        first, second, *_ = (entry for entry in entries if column in entry.columns)
        raise Refusal(
            f"The partitions '{first.name}' and '{second.name}' share "
            f"{columns_named(np.intersect1d(first.columns, second.columns))}. Give each column to one partition, in "
            "the partition editor or a partition file."
        )
    if len(homeless := np.flatnonzero((uses == 0) & ~alignment.is_excluded)):
        raise Refusal(
            f"No partition has {columns_named(homeless)}. Give every column a partition, or leave "
            "those columns out of the alignment."
        )
    return tuple(_partition(entry, alignment) for entry in entries)


def columns_named(columns: np.ndarray) -> str:
    words = columns_text(columns).split()
    return f"column{'s' * (len(columns) > 1)} {' '.join(words[:6])}{' and more' * (len(words) > 6)}"


def _partition(entry: Entry, alignment: Alignment) -> Partition:
    try:
        return Partition(entry.name, entry.columns, _kind(entry, alignment), entry.model, entry.genetic_code)
    except Refusal as refusal:
        raise Refusal(f"Partition '{entry.name}': {refusal}") from None


def _kind(entry: Entry, alignment: Alignment) -> str:
    if len(np.unique(_types(entry, alignment))) > 1:
        raise Refusal("It mixes types of data. Give each type a partition of its own.")
    held = alignment.alphabet_at(entry.columns[0]).kind
    asked = [kind for kind in (entry.kind, entry.model and parse_model(entry.model).kind) if kind]
    kind = "codon" if held == "dna" and asked[-1:] == ["codon"] else held
    for wanted in asked:
        if wanted != kind and (wanted, kind) != ("dna", "codon"):
            wrong = KIND_WORDS[wanted], KIND_WORDS[kind]
            raise Refusal(
                "It is given as {}, but its model or its data is {}. Check its columns and model.".format(*wrong)
            )
    if kind == "codon" and len(entry.columns) % 3:
        raise Refusal(f"Its {len(entry.columns):,} columns are not whole codons. Check its first and last column.")
    return kind
