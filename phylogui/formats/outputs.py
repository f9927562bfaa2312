"""The formats that can be written."""

from pathlib import Path
from typing import NamedTuple

from phylogui.runtime.errors import Refusal

KIND_NAMES = {"alignment": "sequences", "trees": "trees", "distances": "distances"}


class OutputFormat(NamedTuple):
    """`module` has `NAMES`, the rule for names, and `write(contents, remarks)`, which yields the file in pieces."""

    name: str
    label: str
    extensions: tuple[str, ...]
    kinds: tuple[str, ...]
    module: str


OUTPUT_FORMATS = (
    OutputFormat("fasta", "FASTA", (".fasta", ".fa", ".fas", ".fna", ".faa", ".fst", ".afa"), ("alignment",), "fasta"),
    OutputFormat("newick", "Newick", (".nwk", ".newick", ".tre", ".tree", ".trees", ".treefile"), ("trees",), "newick"),
    OutputFormat("csv", "CSV", (".csv",), ("distances",), "csv_distances"),
    OutputFormat("phylip", "PHYLIP", (".phy", ".phylip", ".dist"), ("alignment", "distances"), "phylip"),
    OutputFormat("nexus", "NEXUS", (".nex", ".nexus", ".nxs"), ("alignment", "trees", "distances"), "nexus.writer"),
    OutputFormat("clustal", "Clustal", (".aln", ".clustal"), ("alignment",), "clustal"),
    OutputFormat("mega", "MEGA", (".meg", ".mega"), ("alignment", "distances"), "mega"),
    OutputFormat("phyloxml", "phyloXML", (".xml", ".phyloxml"), ("trees",), "phyloxml"),
)


def formats_for(*kinds: str) -> list[OutputFormat]:
    """The formats that can hold any of these: "alignment", "trees", "distances"."""
    return [output for output in OUTPUT_FORMATS if set(kinds) & set(output.kinds)]


def chosen_format(path: Path | str, kinds: tuple[str, ...], name: str | None = None) -> OutputFormat:
    """The format of this name or, without one, that of the path's extension, which '.gz' may follow."""
    extension = Path(str(path).lower().removesuffix(".gz")).suffix
    for output in formats_for(*kinds):
        if output.name == name if name else extension in output.extensions:
            return output
    choices = ", ".join(f"{output.extensions[0]} ({output.label})" for output in formats_for(*kinds))
    chosen = f"The format {name}" if name else f"The extension of {path}"
    raise Refusal(f"{chosen} is not one for {' or '.join(KIND_NAMES[kind] for kind in kinds)}. Use {choices}.")
