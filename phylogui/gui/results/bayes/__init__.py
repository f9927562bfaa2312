"""The tabs of a Bayesian result, which are also the live views of a run."""

from functools import partial
from importlib import import_module

from PySide6.QtWidgets import QWidget

from phylogui.analysis.bayes.settings import BayesTree
from phylogui.gui.results.context import Page, ResultContext


def pages(context: ResultContext) -> list[Page]:
    if not isinstance(context.result.settings, BayesTree):
        return []
    return [Page(title, partial(_build, title, context)) for title in ("Traces", "Mixing", "Trees")]


def _build(title: str, context: ResultContext) -> QWidget:
    """Each tab is the class of its name, in a module that is imported late, since it brings matplotlib."""
    return getattr(import_module(f"{__name__}.{title.lower()}"), title)(context)
