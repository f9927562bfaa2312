"""A report of results as one HTML file, which needs no other file, no script and no network."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from html import escape
from io import BytesIO
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

from phylogui.analysis.compare import Comparison, Concordance, Duplications, SpeciesTree
from phylogui.analysis.compare.concordance import branch_table
from phylogui.analysis.project.model import Outcome
from phylogui.analysis.result import Result
from phylogui.analysis.writeup.paragraph import Methods, methods_of
from phylogui.data.contents import Data
from phylogui.data.matrix import DistanceMatrix
from phylogui.data.tree import Tree
from phylogui.formats.atomic import replacing
from phylogui.formats.newick import to_newick
from phylogui.plot.evidence import event_decoration
from phylogui.plot.tanglegram import Tanglegram
from phylogui.plot.tree.pages import FITTED, page_scene
from phylogui.plot.tree.picture import on_white
from phylogui.plot.tree.render import write_scene
from phylogui.plot.tree.style import Decoration, TreeStyle, style_from
from phylogui.runtime.progress import Progress

MOST_TIPS, MOST_ROWS, _MOST_MATRIX_TAXA = 5000, 200, 30
_TABLES = {
    "tests": "Tree tests",
    "table": "Models",
    "parameters": "Parameters",
    "groups": "Groups",
    "accuracy": "Accuracy",
}
_HEADINGS = {"log_likelihood": "lnL", "delta": "ΔlnL", "bp": "RELL", "aicc": "AICc", "r_hat": "R-hat"}
_HEADINGS |= {key: key.upper() for key in ("elw", "aic", "bic", "ess")} | {
    key: f"{key.upper()} p" for key in ("kh", "sh", "au")
}
_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1a1d21; background: #fff; max-width: 60rem; margin: 2rem auto;
  padding: 0 1rem }
h1 { font-size: 1.5rem; border-bottom: 1px solid #ccc; margin-top: 2.5rem }
h2 { font-size: 1.1rem; margin: 1.6rem 0 .4rem }
.warning { border-left: 4px solid #d55e00; background: #fdf0e6; padding: .5rem .8rem }
figure, .wide { margin: 1rem 0; overflow-x: auto }
svg { max-width: 100%; height: auto }
pre { white-space: pre-wrap; overflow-wrap: anywhere; background: #f3f4f6; padding: .6rem .8rem }
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums }
th, td { padding: .15rem .6rem; border-bottom: 1px solid #ddd; text-align: left }
.number { text-align: right }
details { margin: .6rem 0 }
</style>
"""


class Section(NamedTuple):
    """A result under a title, with its tree as the user has edited and styled it."""

    title: str
    result: Result
    data: Data
    methods: Methods
    tree: Tree | None
    style: TreeStyle
    decoration: Decoration | None = None

    @classmethod
    def of(cls, outcome: Outcome) -> "Section":
        result, data = outcome.result, outcome.data
        style = replace(style_from(outcome.style.get("tree", {})), length_unit=result.values.get("length_unit", ""))
        return cls(outcome.name, result, data, methods_of(result, data), outcome.tree, style)


def write_report(path: Path, sections: Sequence[Section]) -> None:
    title = sections[0].title if len(sections) == 1 else "PhyloGUI report"
    parts = [_HEAD, _tag("title", title), *(part for section in sections for part in _section(section)), "</html>\n"]
    with replacing(path) as file:
        file.write("\n".join(parts).encode())


def _tag(name: str, text: str, role: str = "") -> str:
    """All text enters the page here."""
    attribute = f' class="{role}"' * bool(role)
    return f"<{name}{attribute}>{escape(text, quote=False)}</{name}>"


def _list(lines: Iterable[str]) -> str:
    return f"<ul>{''.join(_tag('li', line) for line in lines)}</ul>"


def _section(section: Section) -> Iterator[str]:
    result, methods = section.result, section.methods
    yield _tag("h1", section.title)
    if result.values.get("converged") is False:
        yield _tag("p", "Not converged: do not rely on this tree or its probabilities yet.", "warning")
    elif result.stopped_early:
        yield _tag("p", "This run was stopped early, and a full one may give another result.", "warning")
    yield _list(result.summary)
    yield _figure(section)
    for title, columns in _tables(section):
        yield from (_tag("h2", title), _table(columns))
    yield from (
        _tag("h2", "Methods"),
        _tag("p", methods.paragraph),
        _tag("h2", "References"),
        _list(methods.references),
    )
    yield from (
        _tag("h2", "Command"),
        _tag("pre", methods.command.line),
        *[_tag("p", methods.caveat)] * bool(methods.caveat),
    )
    for title, text in ("The tree as Newick", section.tree and to_newick(section.tree)), ("Log", "\n".join(result.log)):
        if text:
            yield f"<details>{_tag('summary', title)}{_tag('pre', text)}</details>"


def _figure(section: Section) -> str:
    result, decoration = section.result, section.decoration
    is_comparison = isinstance(result.settings, Comparison)
    if not (tree := result.trees[0] if is_comparison else section.tree):
        return ""
    if len(tree.tips) > MOST_TIPS:
        return _tag("p", f"The tree has more than {MOST_TIPS:,} tips, and is not drawn here.")
    if isinstance(result.settings, Duplications) and tree is result.tree and not decoration:
        decoration = event_decoration(result.arrays["event"])
    scene = (
        Tanglegram(result).page()
        if is_comparison
        else page_scene(on_white(tree, section.style, decoration), FITTED, Progress())
    )
    write_scene(scene, file := BytesIO(), "svg")
    text = file.getvalue().decode()
    return f"<figure>{text[text.index('<svg') :]}</figure>"


def _tables(section: Section) -> Iterator[tuple[str, Mapping[str, Any]]]:
    result = section.result
    for key, title in _TABLES.items():
        if isinstance(rows := result.values.get(key), list) and rows:
            yield (
                title,
                {
                    _HEADINGS.get(name, name.replace("_", " ").capitalize()): [row.get(name) for row in rows]
                    for name in rows[0]
                },
            )
    if isinstance(result.settings, Concordance | SpeciesTree):
        yield "Branches", branch_table(result)[1]
    if "distances" in result.arrays and not result.tree and len(names := section.data.names) <= _MOST_MATRIX_TAXA:
        square = DistanceMatrix(names, result.arrays["distances"]).square()
        yield "Distances", {"": names, **dict(zip(names, square, strict=True))}


def _table(columns: Mapping[str, Any]) -> str:
    rows = list(zip(*columns.values(), strict=True))
    roles = ["number" * any(isinstance(cell, Real) for cell in cells) for cells in columns.values()]
    lines = [[_tag("th", heading, role) for heading, role in zip(columns, roles, strict=True)]]
    lines += [
        [_tag("td", _cell(cell), role) for cell, role in zip(row, roles, strict=True)] for row in rows[:MOST_ROWS]
    ]
    more = _tag("p", f"These are the first {MOST_ROWS} of {len(rows):,} rows.") * (len(rows) > MOST_ROWS)
    return (
        f"<div class='wide'><table>{''.join('<tr>' + ''.join(cells) + '</tr>' for cells in lines)}</table></div>{more}"
    )


def _cell(value: Any) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, Real) and value % 1:
        return format(value, ",.2f" if abs(float(value)) >= 100 else ".4g")
    return format(value, ",.0f") if isinstance(value, Real) else str(value)
