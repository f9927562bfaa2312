"""Telling a format by how its text starts."""

import importlib
import re
from dataclasses import replace
from itertools import islice

from phylogui.data.contents import Contents
from phylogui.formats.newick import COMMENT
from phylogui.formats.source import excerpt
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress

PIR_START = r">(?:P1|F1|D[LC1]|R[LC]|N[13]|XX);[^*]*+\*"

_HEAD = 1 << 20
_MOST_TITLE_LINES = 50
# PAML's first line, unless it is PHYLIP's, and a row follows whose name starts with a bracket.
_TREE_COUNT = r"(?:\d++[ \t]++)?\d++[ \t]*+\n\s*+(?!\S++ {2,}+(?:0\.0 \d|[A-Z\d?*-]++\n))"
# The module that reads each format, and its first line. The first match counts.
_STARTS = {
    "pir": PIR_START,
    "fasta": r">",
    "nexus.reader": r"(?i)#\s?nexus|begin\s+(?:taxa|data|characters|trees|distances)\s*;",
    "mega": r"(?i)#\s?mega",
    "stockholm": r"(?i)#\s*stockholm",
    "phyloxml": r"<[?!A-Za-z]",
    "genbank": r"LOCUS\s+\S|ID   \S",
    "msf": r"(?:.*\s)?MSF:.*(?:\.\.|Check:)|Name:\s*\S+.*\sLen:",
    "newick": rf"(?:{_TREE_COUNT})?(?:{COMMENT}\s*+)*+\((?![^,()\n]*+\)[ \t]++\w++ \w)"
    r"|(?i:tree\s+)?[\w.-]++[ \t=:]++\([^\n;,]*+,[^\n;]*+;",
    "phylip": r"\d+[ \t]+\d+(?:[ \t]+[A-Za-z0-9]{1,3})*[ \t]*\n",
    "phylip_distances": r"\d+[ \t]*\n",
    "clustal": r"CLUSTAL\b.*alignment|(?i:clustal)(?![^\n]*\n\s*[>(#])(?![^\n]*\n\s*\d+\s+\d+\s)"
    r"|(?i:.{0,60}(?:multiple sequence alignment|in clustal ?w? format)|msaprobs|probcons)"
    r".*\n\s*+(?!\d++\s++\d++\s)[^>(#]",
}
_COUNT_LINE = re.compile(r"(?m)^[ \t]*+\d++[ \t]*+(?:\d++[ \t]*+)?$")
_DATA_LINE = re.compile(r"(?m)^(?:[ \t]*+(?!-++$)[A-Za-z?-]{20,}+|[^\n)]*+\)[^\n;]*+;|ORIGIN)[ \t]*+$")
_OTHER_FORMATS = {
    r"@.*\n.*\n\+": "It holds sequencing reads (FASTQ). Assemble them first, and open the result as FASTA.",
    r"##fileformat=VCF": "It is a list of variants (VCF). Convert it to a FASTA alignment first.",
    r"(?i)xread|nstates|mxram": "It is a TNT matrix. Export it as NEXUS.",
    r"[{]\s*\"": "It is JSON. Export the data as FASTA, NEXUS or Newick.",
}


def read_any(text: str, progress: Progress) -> Contents:
    if not text or text.isspace():
        raise Refusal("It is empty. Choose a file that holds sequences, trees or distances.")
    head = text[:_HEAD].replace("\xa0", " ")
    first, *later = [line.start() for line in islice(re.finditer(r"\S.*", head), _MOST_TITLE_LINES)] or [0]
    if module := _format_at(head, first):
        return _read_from(text, first, module, progress)
    from phylogui.formats import csv_distances

    refusal = Refusal(
        f"It starts with {excerpt(head)}, which is no format that PhyloGUI knows. Save it as FASTA, PHYLIP, NEXUS, "
        "Clustal, MEGA, Stockholm, MSF, PIR, GenBank, Newick, phyloXML, or a distance matrix in CSV."
    )
    if not _COUNT_LINE.search(head, 0, later[-1] if later else 0):  # or it is PHYLIP under a title
        try:
            if contents := csv_distances.read_if_table(text):
                return contents
        except Refusal as table_refusal:
            refusal = table_refusal
    for start in later:
        module = _format_at(head, start)
        # A line of prose may start with a bracket too.
        if module and (module != "newick" or re.search(r"\)[^\n();]*+;|\)[\d\s.:]*+\Z", text[-_HEAD:])):
            return _read_from(text, start, module, progress)
    raise refusal


def _read_from(text: str, start: int, module: str, progress: Progress) -> Contents:
    title = () if module == "msf" else _title_remarks(text[:start])
    data = "\n" * text.count("\n", 0, start) + text[start:]  # keeps the line numbers
    if module in ("genbank", "msf", "phylip", "phylip_distances"):  # as pasted from a web page
        data = data.replace("\xa0", " ")
    contents = importlib.import_module(f"phylogui.formats.{module}").read(data, progress)
    return replace(contents, remarks=(*title, *contents.remarks))


def _format_at(head: str, position: int) -> str | None:
    for start, problem in _OTHER_FORMATS.items():
        if re.compile(start).match(head, position):
            raise Refusal(problem)
    return next((module for module, start in _STARTS.items() if re.compile(start).match(head, position)), None)


def _title_remarks(title: str) -> tuple[str, ...]:
    if data := _DATA_LINE.search(title):
        raise Refusal(f"It starts in the middle of its data, with {excerpt(data[0])}. Restore its first line.")
    return (f"The text before the data was left out: {excerpt(title)}.",) if title.strip() else ()
