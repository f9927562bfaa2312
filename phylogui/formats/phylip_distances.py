"""PHYLIP distance matrices: square or either triangle, with rows that may run over several lines."""

import re
from collections.abc import Iterator
from itertools import product

import numpy as np

from phylogui.data.contents import Contents
from phylogui.data.matrix import DistanceMatrix
from phylogui.formats.distances import SHAPES, Shape, matrix_of, numbers_in, require_taxa, texts_of
from phylogui.formats.phylip_lines import Splitter, first_word, padded, ten_characters, up_to_wide_gap
from phylogui.formats.source import excerpt, lines_of
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress


def read(text: str, progress: Progress) -> Contents:
    header, *lines = lines_of(text)
    taxa = int(header.split()[0][:18])
    require_taxa(taxa)
    unsound: Refusal | None = None
    rows_read = 0
    for split, shape in product((first_word, up_to_wide_gap, ten_characters, _up_to_decimals), SHAPES):
        names, rows, left_over = _rows(lines, taxa, split, shape, progress)
        rows_read = max(rows_read, len(rows))
        if len(rows) < taxa:
            continue
        try:
            return _with_left_over(matrix_of(names, rows, shape), left_over, taxa)
        except Refusal as refusal:
            unsound = unsound or refusal
    raise unsound or Refusal(
        f"The first line promises distances between {taxa:,} taxa, but only {rows_read:,} rows fit that. "
        "Correct that number, or look for a missing value in the next row."
    )


def _up_to_decimals(line: str) -> tuple[str, str]:
    found = re.search(r"\s-?\d*[.,]\d+(?:\s|$)", line)
    return (line[: found.start()].strip(), line[found.start() :]) if found else (line.strip(), "")


def _rows(
    lines: list[str], taxa: int, split: Splitter, shape: Shape, progress: Progress
) -> tuple[list[str], list[np.ndarray], list[str]]:
    """As many rows as fit this reading, and the lines after them."""
    names: list[str] = []
    rows, rest = [], iter(lines)
    for row, line in zip(range(taxa), rest, strict=False):
        progress.check()
        name, data = split(line)
        wanted, words = len(shape.columns(row, taxa)), data.split()
        try:
            parts = [numbers_in(words)]
            count = len(words)
            while count < wanted and (words := next(rest, "").split()):
                parts.append(numbers_in(words))
                count += len(words)
        except ValueError:
            break
        if count != wanted or not name or re.search(r"\d\.\d+\s+-?\d+\.\d|^-?\d+\.\d{3,}$", name):
            break
        names.append(name)
        rows.append(np.concatenate(parts))
    return names, rows, list(rest)


def _with_left_over(contents: Contents, lines: list[str], taxa: int) -> Contents:
    if not lines:
        return contents
    if lines[0].strip() == str(taxa):
        remark = "The file holds several matrices. The first was read."
    elif re.search(r"\s\d+(?:[.,]\d+)?\s+\d+(?:[.,]\d+)?$", lines[0]):
        raise Refusal(f"The first line promises {taxa:,} taxa, but {excerpt(lines[0])} follows them. Correct it.")
    else:
        remark = f"The text after the distances was left out: {excerpt(lines[0])}."
    return Contents(matrix=contents.matrix, remarks=(*contents.remarks, remark))


def lines(matrix: DistanceMatrix) -> Iterator[str]:
    yield f"{matrix.taxon_count}\n"
    for name, row in zip(padded(matrix.names), matrix.square(), strict=True):
        yield f"{name} {' '.join(texts_of(row))}\n"
