"""Telling a format by how its text starts."""

import importlib
import re
from dataclasses import replace

from phylogui.data.contents import Contents
from phylogui.formats.source import excerpt
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress

PIR_START = r">(?:P1|F1|D[LC1]|R[LC]|N[13]|XX);[^*]*+\*"

_HEAD = 1 << 20
_MOST_TITLE_LINES = 50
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
    "newick": r"(?:(?:\d+[ \t]+)?\d+[ \t]*\n\s*)?(?:\[[^\]]*+\]\s*+)*+\((?![^,()\n]*\)[ \t]+\w+ \w)"
    r"|(?i:tree\s+)?[\w.-]++[ \t=:]++\([^\n;,]*+,[^\n;]*+;",
    "phylip": r"\d+[ \t]+\d+(?:[ \t]+[A-Za-z0-9]{1,3})*[ \t]*\n",
    "phylip_distances": r"\d+[ \t]*\n",
    "clustal": r"(?i)clustal(?![^\n]*\n\s*[>(#])(?![^\n]*\n\s*\d+\s+\d+\s)"
    r"|(?:.{0,60}(?:multiple sequence alignment|in clustal ?w? format)|msaprobs|probcons).*\n\s*[^\s>(#\d]",
}
_OTHER_FORMATS = {
    r"@.*\n.*\n\+": "It holds sequencing reads (FASTQ). Assemble them first, and open the result as FASTA.",
    r"##fileformat=VCF": "It is a list of variants (VCF). Convert it to a FASTA alignment first.",
    r"(?i)xread|nstates|mxram": "It is a TNT matrix. Export it as NEXUS.",
    r"[{]\s*\"": "It is JSON. Export the data as FASTA, NEXUS or Newick.",
}


def read_any(text: str, progress: Progress) -> Contents:
    if not text or text.isspace():
        raise Refusal("It is empty. Choose a file that holds sequences, trees or distances.")
    head = text[:_HEAD]
    for number, line in enumerate(re.finditer(r"\S.*", head)):
        if number > _MOST_TITLE_LINES:
            break
        module = _format_at(head, line.start())
        if module == "newick" and number and not re.search(r"\)[^\n();]*+;", text[-_HEAD:]):
            continue  # only a line of prose that starts with a bracket
        if module:
            data = "\n" * head.count("\n", 0, line.start()) + text[line.start() :]  # keeps the line numbers
            contents = importlib.import_module(f"phylogui.formats.{module}").read(data, progress)
            title = () if module in ("msf", "genbank") else _title_remarks(head[: line.start()])
            return replace(contents, remarks=(*title, *contents.remarks))
    from phylogui.formats import csv_distances

    if contents := csv_distances.read_if_table(text):
        return contents
    raise Refusal(
        f"It starts with {excerpt(head)}, which is no format that PhyloGUI knows. Save it as FASTA, PHYLIP, NEXUS, "
        "Clustal, MEGA, Stockholm, MSF, PIR, GenBank, Newick, phyloXML, or a distance matrix in CSV."
    )


def _format_at(head: str, position: int) -> str | None:
    for start, problem in _OTHER_FORMATS.items():
        if re.compile(start).match(head, position):
            raise Refusal(problem)
    return next((module for module, start in _STARTS.items() if re.compile(start).match(head, position)), None)


def _title_remarks(title: str) -> tuple[str, ...]:
    if data := re.search(r"(?m)^\s*+[A-Za-z?-]{20,}+\s*$|^[^\n)]*+\)[^\n]*;\s*$", re.sub(r"(?m)^\s*+-+$", "", title)):
        raise Refusal(f"It starts in the middle of its data, with {excerpt(data[0])}. Restore its first line.")
    return (f"The text before the data was left out: {excerpt(title)}.",) if title.strip() else ()
