"""The tabs of time trees and of the root-to-tip regression."""

from functools import partial
from importlib import import_module

from PySide6.QtWidgets import QWidget

from phylogui.analysis.dating.settings import Dating
from phylogui.gui.results.context import Page, ResultContext


def pages(context: ResultContext) -> list[Page]:
    result = context.result
    is_dating = isinstance(result.settings, Dating)
    offered = {
        "Root to tip": is_dating,
        "Ages": bool(result.tree and "height" in result.tree.notes and not context.live),
    }
    return [Page(title, partial(_build, title, context)) for title, applies in offered.items() if applies]


def _build(title: str, context: ResultContext) -> QWidget:
    return import_module(f"{__name__}.{title.lower().replace(' ', '_')}").page(context)
