"""A whole NEXUS file. Blocks that hold nothing of ours are passed over."""

import re
from dataclasses import dataclass, replace

import numpy as np

from phylogui.data.alignment import EXCLUDED, ORDERED, Alignment, joined_marks
from phylogui.data.contents import Contents
from phylogui.formats.names import nexus_key
from phylogui.formats.newick import QUOTED, TreeList, unquoted
from phylogui.formats.nexus.assumptions import Assumptions, is_assumption
from phylogui.formats.nexus.characters import alignment_in, character_labels, side_by_side
from phylogui.formats.nexus.charsets import Charsets
from phylogui.formats.nexus.distances import distances_in
from phylogui.formats.nexus.syntax import Block, Command, Names, blocks_in
from phylogui.formats.nexus.trees import add_trees
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress

_MARK_REMARKS = {
    ORDERED: f"The file marks some characters as ordered. They are the set '{ORDERED}', which parsimony applies.",
    EXCLUDED: f"The file marks some columns as excluded. They are the set '{EXCLUDED}', which analyses leave out.",
}


@dataclass
class _Matrix:
    title: str
    alignment: Alignment
    charsets: Charsets
    assumptions: Assumptions

    def with_sets(self) -> Alignment:
        return replace(self.alignment, charsets=self.charsets.sets | self.assumptions.marked())


class _File:
    def __init__(self, text: str, progress: Progress) -> None:
        self._text = text
        self.remarks: list[str] = []
        self.matrices: list[_Matrix] = []
        self.trees = TreeList(progress, len(text))
        self.distances = Contents()
        self._taxa: dict[str, Names] = {}
        self._latest_taxa = Names()

    def read(self, block: Block) -> None:
        taxa = self._taxa.get(nexus_key(block.settings("link").get("taxa", "?")), self._latest_taxa)
        if block.name == "taxa":
            self._latest_taxa = self._taxa[nexus_key(_title(block))] = Names(block.names("taxlabels"))
        elif block.name in ("data", "characters"):
            alignment = alignment_in(block, taxa, self.remarks)
            charsets = Charsets(alignment.column_count, character_labels(block), self.remarks)
            self.matrices.append(_Matrix(_title(block), alignment, charsets, Assumptions(charsets, self.remarks)))
            self._latest_taxa = taxa if taxa.names else Names(alignment.names)
        elif block.name == "trees":
            add_trees(block, self._text, taxa, self.trees)
        elif block.name == "distances" and not self.distances.matrix:
            self.distances = distances_in(block, taxa)
        for command in block.commands:
            if command.name in ("charset", "charpartition") and self.matrices:
                self._matrix_for(command, block).charsets.obey(command)
            elif is_assumption(command, block.name) and self.matrices:
                self._matrix_for(command, block).assumptions.obey(command)

    def _matrix_for(self, command: Command, block: Block) -> _Matrix:
        named = re.search(rf"(?i)\(\s*characters\s*=\s*({QUOTED}|[^\s)]+)", command.text)
        title = nexus_key(unquoted(named[1]) if named else block.settings("link").get("characters", "?"))
        return next((matrix for matrix in self.matrices if nexus_key(matrix.title) == title), self.matrices[-1])


def _title(block: Block) -> str:
    return " ".join(block.names("title"))


def read(text: str, progress: Progress) -> Contents:
    file, blocks = _File(text, progress), blocks_in(text)
    for block in blocks:
        progress.check()
        tree_count = len(file.trees.trees)
        try:
            file.read(block)
        except Refusal as refusal:
            if not _is_dispensable(block, blocks, file):
                raise
            del file.trees.trees[tree_count:]
            file.remarks.append(f"A {block.name.upper()} block was left out. {refusal}")
    if not (file.matrices or file.trees.trees or file.distances.matrix):
        found = ", ".join(dict.fromkeys(block.name[:20].upper() for block in blocks[:10])) or "none"
        problem = f"It holds no matrix and no tree (its blocks: {found}). Open the file with the data."
        raise Refusal(" ".join([problem, *file.remarks]))
    alignment = _joined(file.matrices, file.remarks) if file.matrices else None
    marks = [line for name, line in _MARK_REMARKS.items() if alignment and name in alignment.charsets]
    remarks = (*list(dict.fromkeys(file.remarks))[:20], *marks, *file.distances.remarks)
    return Contents(alignment, tuple(file.trees.trees), file.distances.matrix, remarks)


def _is_dispensable(block: Block, blocks: list[Block], file: _File) -> bool:
    """A fault in what only comes with the main data should not keep that from opening."""
    if block.settings("format").get("datatype", "").lower() == "continuous":
        return any(other is not block and other.name in ("data", "characters", "trees") for other in blocks)
    return block.name in ("trees", "distances") and bool(file.matrices)


def _joined(matrices: list[_Matrix], remarks: list[str]) -> Alignment:
    first = Names(matrices[0].alignment.names)
    kept = [matrix for matrix in matrices if any(first.place(name) is not None for name in matrix.alignment.names)]
    if len(kept) < len(matrices):
        remarks.insert(0, "The file holds matrices for different sets of taxa. Those of the first set were read.")
    if len(kept) == 1:
        return kept[0].with_sets()
    remarks.insert(0, f"The file's {len(kept)} matrices were joined side by side, each as a named set of columns.")
    charsets: dict[str, np.ndarray] = {}
    parts, start = [matrix.with_sets() for matrix in kept], 0
    for number, matrix in enumerate(kept, 1):
        whole = {matrix.title or f"matrix{number}": np.arange(matrix.alignment.column_count)}
        for name, columns in (whole | parts[number - 1].genes).items():
            charsets[f"{name}_{number}" if name in charsets else name] = columns + start
        start += matrix.alignment.column_count
    return replace(side_by_side(parts), charsets=charsets | joined_marks(parts))
