"""The tabs of the distance analyses, and of a loaded matrix."""

from importlib import import_module
from typing import Any

from phylogui.analysis.distance import Distances, DistanceTree, Network, TreeLikeness
from phylogui.data.matrix import DistanceMatrix
from phylogui.gui.results.context import DataContext, Page, ResultContext
from phylogui.gui.widgets.deferred import Deferred
from phylogui.runtime.progress import Progress


def pages(context: ResultContext) -> list[Page]:
    settings, measured = context.result.settings, not isinstance(context.data, DistanceMatrix)
    matrix = [_page("Distances", "matrix", "result_matrix", context)] * measured
    saturation = [_page("Saturation", "checks", "saturation_page", context)] * measured
    match settings:
        case DistanceTree():
            return [*matrix, _page("Tree-like?", "checks", "tree_checks", context), *saturation]
        case Distances():
            return (matrix or [_page("Result", "matrix", "result_matrix", context)]) + saturation
        case TreeLikeness():
            return [_page("Tree-like?", "checks", "matrix_checks", context), *matrix, *saturation]
        case Network():
            return [
                _page("Network", "network", "network_page", context),
                _page("Links", "network", "LinkTable", context),
                _page("Ultrametric", "matrix", "ultrametric", context),
                *matrix,
            ]
    return []


def data_pages(context: DataContext) -> list[Page]:
    return [_page("Distances", "matrix", "loaded_matrix", context)] * isinstance(context.data, DistanceMatrix)


def _page(title: str, module: str, builder: str, context: DataContext) -> Page:
    """Its module brings in matplotlib and Numba, so a worker imports it when the tab is first shown."""

    def load(progress: Progress) -> Any:
        return getattr(import_module(f"{__name__}.{module}"), builder)

    return Page(title, lambda: Deferred(load, lambda build: build(context), ""))
