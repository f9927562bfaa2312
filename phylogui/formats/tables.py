"""Tables for spreadsheets."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from phylogui.formats.atomic import replacing

# A spreadsheet runs a cell that starts like this, unless an apostrophe leads it. Text that already has such
# apostrophes gets one more, so that reading can always take one off.
_FORMULA = re.compile(r"'*(?:[=@\t\r]|[+-](?!\Z))")
_NEGATIVE_NUMBER = re.compile(r"-\d+\.?\d*(e[-+]?\d+)?", re.IGNORECASE)


def csv_text(header: Sequence[object], rows: Iterable[Iterable[object]]) -> str:
    """None is an empty cell, and no text can become a formula."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_inert, header))
    writer.writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def write_csv(path: Path | str, header: Sequence[object], rows: Iterable[Iterable[object]]) -> None:
    with replacing(path) as file:
        file.write(csv_bytes(csv_text(header, rows)))


def csv_bytes(text: str) -> bytes:
    """Excel needs a byte order mark to read UTF-8, and other programs like it better without."""
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _inert(cell: object) -> object:
    is_formula = isinstance(cell, str) and _FORMULA.match(cell) and not _NEGATIVE_NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell


def original_text(cell: str) -> str:
    """A cell without the apostrophe that kept it from being a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
