"""The rows of a MATRIX command, in whichever layout."""

import re
from collections.abc import Callable
from typing import NamedTuple

from phylogui.formats.cells import joined_blocks
from phylogui.formats.newick import unquoted
from phylogui.formats.nexus.syntax import NAME, Names
from phylogui.formats.source import excerpt, lines_of
from phylogui.runtime.errors import Refusal

_NAME = re.compile(rf"\s*+({NAME})")
_DATA = re.compile(r"\s*+((?:[^\s({]++|[({][^)}]*+[)}]?)++)")

Rows = tuple[list[str], list[str]]


class Layout(NamedTuple):
    """`row_count` is 0 if it is not declared. `cells` turns text into one character for each cell."""

    row_count: int
    width: int
    is_interleaved: bool
    has_labels: bool
    cells: Callable[[str], str]


def rows_in(text: str, layout: Layout) -> Rows:
    """The declared layout is tried first, but files often have the other. A few rows may be of the wrong length."""
    if not layout.has_labels:
        return _unlabelled(text, layout)
    readings = []
    for reading in (_by_lines, _by_length) if layout.is_interleaved else (_by_length, _by_lines):
        names, rows = reading(text, layout)
        misfits = sum(len(row) != layout.width for row in rows)
        if rows and len(rows) == (layout.row_count or len(rows)) and not misfits:
            return names, rows
        readings.append((misfits, names, rows))
    if loose := _with_unquoted_blanks(text, layout):
        return loose
    for misfits, _, rows in readings:
        if rows and not misfits:
            raise Refusal(f"NTAX promises {layout.row_count:,} taxa, but the matrix has {len(rows):,}. Correct it.")
    misfits, names, rows = readings[0 if layout.is_interleaved else 1]
    if len(rows) != layout.row_count:
        misfits, names, rows = readings[0]
    elif misfits < len(rows):
        return names, rows
    if not rows:
        raise Refusal("The matrix is empty. Check that the file is complete.")
    raise Refusal(f"{wrong_length(names, rows, layout.width)} Correct one of them; a name with blanks needs quotes.")


def wrong_length(names: list[str], rows: list[str], width: int) -> str:
    row = next(row for row, cells in enumerate(rows) if len(cells) != width)
    return f"NCHAR promises {width:,} columns, but {excerpt(names[row])} has {len(rows[row]):,}."


def _by_lines(text: str, layout: Layout) -> Rows:
    """Each line is a name and a piece of its row. After the first block the names may be spelt otherwise."""
    first_block, pieces = Names(), []
    for number, line in enumerate(lines_of(text)):
        label = _NAME.match(line)
        assert label
        name = unquoted(label[1])
        if number < layout.row_count or first_block.place(name) is None:
            first_block.add(name)
        pieces.append((first_block.spelling(name), layout.cells(line[label.end() :])))
    return joined_blocks(pieces, layout.row_count)


def _by_length(text: str, layout: Layout) -> Rows:
    """Each name is followed by its whole row, on any number of lines. Stops at the first row that does not fit."""
    names, rows, position = [], [], 0
    while label := _NAME.match(text, position):
        position = label.end()
        line_end = text.find("\n", position, position + 8 * layout.width + 200)
        parts = [layout.cells(text[position:line_end])] if line_end >= 0 else []
        if parts and len(parts[0]) == layout.width:  # the usual case
            position = line_end
        else:
            parts, length = [], 0
            while length < layout.width and (word := _DATA.match(text, position)):
                parts.append(layout.cells(word[1]))
                position, length = word.end(), length + len(parts[-1])
        names.append(unquoted(label[1]))
        rows.append("".join(parts))
        if len(rows[-1]) != layout.width:
            break
    return names, rows


def _with_unquoted_blanks(text: str, layout: Layout) -> Rows | None:
    """Names typed with blanks and no quotes are clear enough if each line ends in its whole row."""
    lines = [line.rsplit(None, 1) for line in lines_of(text)]
    rows = [layout.cells(words[-1]) for words in lines if len(words) == 2]
    if not len(rows) == len(lines) == layout.row_count or set(map(len, rows)) != {layout.width}:
        return None
    names = [unquoted(words[0].strip()).strip("‘’") for words in lines]
    return None if any(re.search(r"\s[A-Z\d?-]{5,}$", name) for name in names) else (names, rows)


def _unlabelled(text: str, layout: Layout) -> Rows:
    count, width = layout.row_count, layout.width
    lines = [layout.cells(line) for line in lines_of(text)]
    if not count or sum(map(len, lines)) != count * width:
        raise Refusal(f"The matrix has {sum(map(len, lines)):,} cells, not {count:,} × {width:,}. Correct DIMENSIONS.")
    whole = "".join(lines)
    if layout.is_interleaved:
        return [""] * count, ["".join(lines[row::count]) for row in range(count)]
    return [""] * count, [whole[start : start + width] for start in range(0, len(whole), width)]
