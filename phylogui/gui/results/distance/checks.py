"""Tree-likeness, the fit of a tree, and saturation."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QCheckBox, QTabWidget, QWidget

from phylogui.gui.results.context import ResultContext
from phylogui.gui.widgets.deferred import Deferred
from phylogui.gui.widgets.figure import FigurePane
from phylogui.gui.widgets.layout import stacked
from phylogui.gui.widgets.table import Column, Table
from phylogui.gui.widgets.text import label
from phylogui.plot.distances import draw_fits, draw_saturation, length_colors
from phylogui.runtime.progress import Progress

if TYPE_CHECKING:
    from phylogui.analysis.distance_checks import Saturation, TreeFit

_Findings = tuple[Sequence[str], Mapping[str, Any], Mapping[str, "TreeFit"]]  # the verdicts, the tests, the fits


def saturation_page(context: ResultContext) -> QWidget:
    result, data = context.result, context.data

    def work(progress: Progress) -> "Saturation":
        from phylogui.analysis.distance_checks import saturation
        from phylogui.analysis.distance_source import source_of

        return saturation(source_of(result, data), result.settings.seed or 0, progress)

    def build(points: "Saturation") -> QWidget:
        pairs = "A point is a pair" + f" of {points.taxa} sampled taxa" * (points.taxa < data.taxon_count)
        caption = f"{pairs}. Where the points level off, new changes overwrite old ones."
        return FigurePane(lambda figure: draw_saturation(figure, points), "Saturation", caption)

    return Deferred(work, build)


def tree_checks(context: ResultContext) -> QWidget:
    result, data = context.result, context.data

    def work(progress: Progress) -> _Findings:
        from phylogui.analysis.distance_checks import point_tests, tree_fit, verdicts
        from phylogui.analysis.distance_source import matrix_of

        assert result.tree
        matrix, seed = matrix_of(result, data, progress), result.settings.seed or 0
        tests = point_tests(matrix, seed, progress)
        return verdicts(tests), tests, {"This tree": tree_fit(matrix, result.tree, seed, progress)}

    return Deferred(work, lambda findings: _page(context, findings))


def matrix_checks(context: ResultContext) -> QWidget:
    result = context.result

    def work(progress: Progress) -> _Findings:
        from phylogui.analysis.distance_checks import verdicts
        from phylogui.analysis.distance_matrices import fits_of

        return verdicts(result.values), result.values, fits_of(result)

    return Deferred(work, lambda findings: _page(context, findings))


def _page(context: ResultContext, findings: _Findings) -> QWidget:
    verdicts, tests, fits = findings
    heading = label("\n".join(verdicts))
    heading.setMargin(8)
    chart = FigurePane(lambda figure: draw_fits(figure, fits), "Fit", "A point is a pair of taxa.")
    if context.result.tree:
        chart.footer.insertWidget(1, _LengthColors(context))
    tabs = QTabWidget(documentMode=True)
    tabs.addTab(chart, "Fit")
    tabs.addTab(_worst(context, tests["additive"], "quartets", "Delta", "sums of two distances"), "Worst quartets")
    tabs.addTab(_worst(context, tests["ultrametric"], "triples", "Relative", "distances"), "Worst triples")
    deltas = tests["taxon_deltas"]
    columns = {"Taxon": sorted(deltas, key=lambda name: -(deltas[name] or 0))}
    columns["Mean delta"] = [deltas[name] for name in columns["Taxon"]]
    caption = "A taxon that stands out may be a recombinant, or misaligned."
    tabs.addTab(_linked(context, columns, [[name] for name in columns["Taxon"]], "Delta by taxon", caption), "Taxa")
    return stacked(heading, tabs)


def _worst(context: ResultContext, test: Mapping[str, Any], sets: str, relative: str, sides: str) -> Table:
    rows = test["worst"]
    columns = {
        "Misfit": [row["misfit"] for row in rows],
        relative: [row["relative_misfit"] for row in rows],
        "Taxa": [", ".join(row["taxa"]) for row in rows],
    }
    caption = f"The misfit is the difference between the two largest {sides}." if rows else f"No {sets} misfit."
    return _linked(context, columns, [row["taxa"] for row in rows], f"Worst {sets}", caption)


def _linked(
    context: ResultContext, columns: Mapping[str, Column], taxa: list[list[str]], name: str, caption: str
) -> Table:
    """A table in which each row selects its `taxa`."""
    table = Table(columns, name, caption=caption)
    table.view.horizontalHeader().setStretchLastSection("Taxa" in columns)
    table.rows_selected.connect(lambda rows: context.selection.set_taxa(name for row in rows for name in taxa[row]))
    return table


class _LengthColors(QCheckBox):
    def __init__(self, context: ResultContext) -> None:
        super().__init__("Colour branches by length")
        self._view = context.tree_view
        self.toggled.connect(self._decorate)
        self._view.tree_changed.connect(self._follow)

    def _follow(self) -> None:
        if self.isChecked():
            self._decorate()

    def _decorate(self) -> None:
        tree = self._view.tree
        self._view.decorate(length_colors(tree) if tree and self.isChecked() else None)
