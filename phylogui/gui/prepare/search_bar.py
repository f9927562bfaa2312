"""Searching the shown alignment for a name or a motif."""

from itertools import islice

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.gui.alignment.view import AlignmentView
from phylogui.gui.selection import Selection
from phylogui.gui.widgets.search_strip import SearchStrip
from phylogui.gui.widgets.text import button
from phylogui.gui.workers import Task, in_background
from phylogui.methods.prepare.search import MOST_HITS, Hit, matching_names, motif_hits
from phylogui.runtime.progress import Progress

_MARK = "found"


class SearchBar(SearchStrip):
    """Steps through the matching names first, and then through the places of the motif."""

    def __init__(self, selection: Selection, view: AlignmentView) -> None:
        super().__init__(view, "Find a name or a motif", "Name or motif")
        self._selection, self._view = selection, view
        self._searched: Alignment | None = None
        self._found: list[int | Hit] = []
        self._place = 0
        self._task: Task | None = None
        self.field.textChanged.connect(lambda: self._search(jump=True))
        self.select_all = button("Select all", self._select_all, "link")
        self.select_all.setToolTip("Select every sequence that was found")
        self.row.insertWidget(self.row.count() - 1, self.select_all)

    def open(self) -> None:
        super().open()
        self._search(jump=False)

    def follow(self) -> None:
        if not self.isHidden() and self._view.alignment is not self._searched:
            self._search(jump=False)

    def dismiss(self) -> None:
        self._forget()
        super().dismiss()

    def _forget(self) -> None:
        if self._task:
            self._task.stop()
        self._task, self._found, self._searched = None, [], None
        self._view.set_marks(_MARK, None)
        self.outcome.clear()
        self.select_all.setEnabled(False)

    def _search(self, jump: bool) -> None:
        self._forget()
        alignment, text = self._view.alignment, self.field.text()
        self._searched = alignment
        if alignment and text.strip():
            self._task = in_background(
                self, lambda progress: _find(alignment, text, progress), lambda found: self._show(*found, jump)
            )

    def _show(self, found: list[int | Hit], marks: np.ndarray, jump: bool) -> None:
        self._found, self._place = found, -1
        self._view.set_marks(_MARK, marks if marks.any() else None)
        self.select_all.setEnabled(bool(found))
        self.outcome.setText(f"{self._total} found" if found else "Not found")
        if jump:
            self.step(1)

    @property
    def _total(self) -> str:
        return f"{len(self._found):,}{'+' if len(self._found) >= MOST_HITS else ''}"

    def step(self, direction: int) -> None:
        if not (self._found and self._searched):
            return
        self._place = max(self._place + direction, -1) % len(self._found)
        hit = self._found[self._place]
        row, columns = (hit.row, range(hit.start, hit.stop)) if isinstance(hit, Hit) else (hit, range(0))
        self._selection.set_taxa([self._searched.names[row]])
        self._selection.set_columns(columns)
        self._view.show_cell(row, min(columns, default=None))
        what = "Name" if not isinstance(hit, Hit) else "Other strand" if hit.other_strand else "Motif"
        self.outcome.setText(f"{what}, {self._place + 1:,} of {self._total}")

    def _select_all(self) -> None:
        if alignment := self._searched:
            self._selection.set_taxa(alignment.names[hit.row if isinstance(hit, Hit) else hit] for hit in self._found)


def _find(alignment: Alignment, text: str, progress: Progress) -> tuple[list[int | Hit], np.ndarray]:
    hits = list(islice(motif_hits(alignment, text, progress), MOST_HITS))
    marks = np.zeros(alignment.column_count, bool)
    for start, stop in {(hit.start, hit.stop) for hit in hits}:
        marks[start:stop] = True
    return [*matching_names(alignment.names, text), *hits], marks
