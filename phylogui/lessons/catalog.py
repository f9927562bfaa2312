"""The list of lessons. It imports none of them, so that menus and the start page can show it at no cost."""

import importlib
from typing import TYPE_CHECKING, NamedTuple

from phylogui.runtime.errors import Refusal

if TYPE_CHECKING:
    from phylogui.lessons.lesson import Part


class Lesson(NamedTuple):
    """`name` is that of its module in `topics`."""

    name: str
    title: str

    @property
    def heading(self) -> str:
        return f"{LESSONS.index(self) + 1}. {self.title}"

    @property
    def parts(self) -> tuple["Part", ...]:
        return importlib.import_module(f"phylogui.lessons.topics.{self.name}").PARTS


LESSONS = (
    Lesson("trees", "Reading trees"),
    Lesson("regions", "Stable and unstable regions"),
    Lesson("distances", "Distances"),
    Lesson("models", "Markov models"),
    Lesson("clustering", "From distances to trees"),
    Lesson("parsimony", "Parsimony"),
    Lesson("likelihood", "Likelihood"),
    Lesson("mcmc", "Bayesian inference"),
    Lesson("bootstrap", "The bootstrap"),
    Lesson("attraction", "Long-branch attraction"),
    Lesson("genes", "Gene trees and species trees"),
)


def find_lesson(address: str) -> tuple[Lesson, tuple["Part", ...]]:
    """The lesson at a name or number with all its parts, or with the one that follows a slash: "clustering/nj"."""
    name, _, part_name = address.lower().partition("/")
    found = [lesson for number, lesson in enumerate(LESSONS, 1) if name in (lesson.name, str(number))]
    if not found:
        raise Refusal(f"There is no lesson '{name}'. Use one of: {', '.join(lesson.name for lesson in LESSONS)}.")
    parts = found[0].parts
    if chosen := tuple(part for part in parts if part_name in ("", part.name)):
        return found[0], chosen
    raise Refusal(f"The lesson '{name}' has no part '{part_name}'. Use one of: {', '.join(p.name for p in parts)}.")
