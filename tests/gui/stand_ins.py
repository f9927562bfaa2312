"""An analysis whose pace and fate a test controls."""

from threading import Event
from typing import Annotated, Literal

import pytest

from phylogui.analysis import catalog
from phylogui.analysis.result import Result
from phylogui.analysis.settings import Option, TreeSettings
from phylogui.formats.newick import parse_newick
from phylogui.runtime.errors import Refusal

FATES = {name: (name.title(), f"It {name}.") for name in ("searches", "prepares", "refuses", "crashes")}
may_finish = Event()


class Puppet(TreeSettings, frozen=True, kw_only=True, tag="puppet"):
    title = "Puppet"

    method: Annotated[
        Literal["searches", "prepares", "refuses", "crashes"], Option("Method", "What happens.", choices=FATES)
    ] = "searches"

    @classmethod
    def fits(cls, data):
        return True

    def perform(self, data, progress):
        if self.method == "refuses":
            raise Refusal("<b>Alpha</b> is unfit.")
        if self.method == "crashes":
            raise ZeroDivisionError("oops")
        tree, *others = parse_newick("((Alpha:1,Gamma:1):1,Beta:1,(Delta:1,Epsilon:1):1);" * 3)
        if self.method == "searches":
            progress.show(tree)
        progress.report(0.5, "Halfway")
        while not (may_finish.wait(0.005) or progress.stopping):
            pass
        if self.method == "prepares":
            progress.check()
        return Result(self, "Found", tree, tuple(others), stopped_early=progress.stopping)


@pytest.fixture
def puppet(monkeypatch):
    """Adds the puppet to the methods. Its runs go on until `puppet.set()`."""
    may_finish.clear()
    monkeypatch.setattr(catalog, "ANALYSES", (*catalog.ANALYSES, Puppet))
    return may_finish
