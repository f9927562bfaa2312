"""The tabs of a likelihood result."""

from functools import partial
from importlib import import_module

from PySide6.QtWidgets import QWidget

from phylogui.analysis.likelihood.settings import LikelihoodSettings
from phylogui.gui.results.context import Page, ResultContext


def pages(context: ResultContext) -> list[Page]:
    result = context.result
    if not isinstance(result.settings, LikelihoodSettings):
        return []
    rates = result.arrays["column_rates"]
    if rates.max() > 1.001 * rates.min():
        context.alignment_view.set_track("Rate", rates)
    offered = {
        "Tests": "tests" in result.values,
        "Ranking": "table" in result.values,
        "Model": True,
        "Sites": True,
        "Ancestors": True,
    }
    return [Page(title, partial(_build, title, context)) for title, applies in offered.items() if applies]


def _build(title: str, context: ResultContext) -> QWidget:
    """Each tab has a module of its name, imported late, since they bring matplotlib and Numba."""
    return import_module(f"{__name__}.{title.lower()}").page(context)
