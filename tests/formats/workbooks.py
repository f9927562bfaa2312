"""Writes the least xlsx file that spreadsheets open."""

from xml.sax.saxutils import escape
from zipfile import ZipFile

_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"
_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def _cell(value):
    if isinstance(value, str):
        return f'<c t="inlineStr"><is><t xml:space="preserve">{escape(value)}</t></is></c>'
    return f'<c t="{"b" if isinstance(value, bool) else "n"}"><v>{+value}</v></c>'


def _links(kind, targets):
    links = (f'<Relationship Id="r{n}" Type="{_OFFICE}/{kind}" Target="{each}"/>' for n, each in enumerate(targets))
    return f'<Relationships xmlns="{_PACKAGE}">{"".join(links)}</Relationships>'


def write_workbook(path, *sheets, merged=""):
    """Each sheet is a list of rows. `merged` is a range of cells, such as B2:B3."""
    names = [f"worksheets/sheet{number}.xml" for number in range(len(sheets))]
    listing = "".join(f'<sheet name="S{n}" sheetId="{n + 1}" r:id="r{n}"/>' for n in range(len(sheets)))
    merges = merged and f'<mergeCells><mergeCell ref="{merged}"/></mergeCells>'
    with ZipFile(path, "w") as book:
        book.writestr("_rels/.rels", _links("officeDocument", ["xl/workbook.xml"]))
        book.writestr("xl/_rels/workbook.xml.rels", _links("worksheet", names))
        book.writestr(
            "xl/workbook.xml", f'<workbook xmlns="{_MAIN}" xmlns:r="{_OFFICE}"><sheets>{listing}</sheets></workbook>'
        )
        for name, rows in zip(names, sheets, strict=True):
            data = "".join(f'<row r="{n}">{"".join(map(_cell, row))}</row>' for n, row in enumerate(rows, 1))
            book.writestr(f"xl/{name}", f'<worksheet xmlns="{_MAIN}"><sheetData>{data}</sheetData>{merges}</worksheet>')
