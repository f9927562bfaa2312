"""Finding taxa in the tree, by a part of their name or by a pattern."""

from phylogui.gui.selection import Selection
from phylogui.gui.tree.canvas import TreeCanvas
from phylogui.gui.widgets.search_strip import SearchStrip
from phylogui.gui.workers import Task, in_background
from phylogui.methods.prepare.search import found_in


class FindBar(SearchStrip):
    """Typing selects all that match, and Enter goes to each in turn."""

    def __init__(self, canvas: TreeCanvas, selection: Selection) -> None:
        super().__init__(canvas, "Find a taxon in the tree", "Name, or a pattern such as H*_20??")
        self._canvas, self._selection = canvas, selection
        self._found: list[str] = []
        self._place = -1
        self._task: Task | None = None
        self.field.textChanged.connect(self._search)

    def open(self) -> None:
        super().open()
        if self.field.text():
            self._search()

    def _search(self) -> None:
        tree, new_names, text = self._canvas.tree, self._canvas.look.new_names, self.field.text()
        taxa = tree.tip_names if tree else ()

        def search(_progress: object) -> list[str]:
            renamed = found_in([new_names.get(taxon, "") for taxon in taxa], text) if new_names else []
            return [taxa[row] for row in sorted({*found_in(taxa, text), *renamed})]

        if self._task:
            self._task.stop()
        self._task = in_background(self, search, self._show)

    def _show(self, found: list[str]) -> None:
        self._task, self._found, self._place = None, found, -1
        self.outcome.setText(f"{len(found):,} found" if found else "Not found" if self.field.text().strip() else "")
        self._selection.set_taxa(found)

    def step(self, direction: int) -> None:
        if self._found:
            self._place = max(self._place + direction, -1) % len(self._found)
            self._selection.set_taxa([self._found[self._place]])
            self._canvas.zoom_to_names()
            self.outcome.setText(f"{self._place + 1:,} of {len(self._found):,}")
