"""What the sentences of every family of analyses are written with."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from phylogui.analysis.result import Result
from phylogui.data.alignment import Alignment
from phylogui.data.contents import Data
from phylogui.data.tree import Tree

Sentences = Iterator[str]

_COLUMNS = {"dna": "nucleotide columns", "protein": "amino-acid columns", "standard": "discrete characters"}
MODEL_SOURCES = {
    "JC": "Jukes and Cantor 1969",
    "F81": "Felsenstein 1981",
    "K80": "Kimura 1980",
    "HKY": "Hasegawa et al. 1985",
    "F84": "Felsenstein and Churchill 1996",
    "SYM": "Zharkikh 1994",
    "GTR": "Tavaré 1986",
    "LG": "Le and Gascuel 2008",
    "WAG": "Whelan and Goldman 2001",
    "JTT": "Jones et al. 1992",
    "Dayhoff": "Dayhoff et al. 1978",
    "Blosum62": "Henikoff and Henikoff 1992",
    "mtREV": "Adachi and Hasegawa 1996",
    "mtMAM": "Yang et al. 1998",
    "mtART": "Abascal et al. 2007",
    "mtZOA": "Rota-Stabelli et al. 2009",
    "cpREV": "Adachi et al. 2000",
    "cpREV64": "Zhong et al. 2010",
    "GY": "Goldman and Yang 1994",
    "MK": "Lewis 2001",
    "LogDet": "Lake 1994",
    "Kimura": "Kimura 1983",
    **dict.fromkeys(("TN", "TNe"), "Tamura and Nei 1993"),
    **dict.fromkeys(("K81", "K81u"), "Kimura 1981"),
    **dict.fromkeys(("JTTDCMut", "DCMut"), "Kosiol and Goldman 2005"),
    **dict.fromkeys(("MG", "MGK"), "Muse and Gaut 1994"),
    **dict.fromkeys(("dN", "dS"), "Nei and Gojobori 1986"),
}
_PART_SOURCES = {"+G": "Yang 1994", "+R": "Yang 1995", "+ASC": "Lewis 2001"}


@cache
def references() -> dict[str, str]:
    """Each full reference, under the words that cite it."""
    lines = (files("phylogui.resources") / "references.txt").read_text("utf-8").splitlines()
    return dict(line.split(" | ") for line in lines)


class Draft:
    """A result being described. It remembers what has been cited."""

    def __init__(self, result: Result, data: Data) -> None:
        self.result, self.data, self.values = result, data, result.values
        self.settings: Any = result.settings
        self.cited: set[str] = set()

    def cite(self, *sources: str) -> str:
        """To follow a word at once."""
        self.cited.update(references()[source] for source in sources)
        return f" ({'; '.join(dict.fromkeys(sources))})" if sources else ""

    def model(self, name: str, noun: str = "") -> str:
        """A model string, with the sources of its matrix and its parts."""
        matrix = MODEL_SOURCES.get(re.split(r"[+{]", name)[0])
        parts = [source for part, source in _PART_SOURCES.items() if part in name]
        return f"{name} {noun}".strip() + self.cite(*filter(None, [matrix, *parts]))

    @property
    def subject(self) -> str:
        data = self.data
        if isinstance(data, Tree):
            return f"a tree of {len(data.tips):,} tips"
        if not isinstance(data, Alignment):
            return f"a matrix of the distances between {data.taxon_count:,} taxa"
        columns = _COLUMNS.get(data.kind, "columns of mixed types")
        excluded = data.column_count - data.used_count
        note = f" (after excluding {excluded:,})" if excluded else ""
        return f"an alignment of {data.taxon_count:,} taxa and {data.used_count:,} {columns}{note}"

    def has_support(self, kind: str) -> bool:
        """Settings may ask for support that a stopped run never reached."""
        return self.result.tree is not None and kind in self.result.tree.support

    def bootstrap(self) -> Sentences:
        if self.has_support("bootstrap"):
            rule = ""
            if self.settings.replicates is None and any("had settled" in line for line in self.result.summary):
                rule = f", by when the values had settled{self.cite('Pattengale et al. 2010')}"
            count = self.values["replicates"]
            yield f"Branch support came from {count:,} bootstrap replicates{self.cite('Felsenstein 1985')}{rule}."


def joined(words: Iterable[str]) -> str:
    *most, last = words
    return f"{', '.join(most)} and {last}" if most else last


def chance(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"
