"""Where the simulator's tree comes from: a drawing, a random process, the project or a file."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QLabel, QSpinBox, QVBoxLayout, QWidget

from phylogui.analysis.settings import fields_of
from phylogui.analysis.simulation import settings as declared
from phylogui.analysis.simulation.sequences import numbered_taxa, random_tree
from phylogui.analysis.simulation.settings import PROCESSES, Evolution
from phylogui.data.tree import Tree
from phylogui.formats.files import read_trees
from phylogui.gui.editors.plain import ComboBox
from phylogui.gui.simulator.tree_editor import TreeEditor, in_row
from phylogui.gui.widgets.files import ask_open_paths
from phylogui.gui.widgets.text import button, tooltip
from phylogui.gui.workers import Task, in_background
from phylogui.runtime.errors import Refusal

_DRAWN, _FILE = "none", "file"
HELP = {field.name: tooltip(field.option.help) for field in fields_of(declared.Recovery)}


class TreeSource(QWidget):
    """A tree that the user edits counts as drawn, wherever it came from."""

    changed = Signal(str)  # what went wrong, if anything

    def __init__(self) -> None:
        super().__init__()
        self.box, self.editor = ComboBox(), TreeEditor()
        self.box.setAccessibleName("Source of the tree")
        self.another = button("Draw another", self._draw)
        self.taxa = QSpinBox(minimum=2, maximum=declared.MOST_TAXA, value=declared.USUAL_TAXA)
        self.tree_height = QDoubleSpinBox(decimals=4, minimum=1e-4, singleStep=0.05, value=declared.USUAL_HEIGHT)
        self.extinction = QDoubleSpinBox(
            maximum=declared.MOST_EXTINCTION, singleStep=0.05, value=Evolution().extinction
        )
        self.spread = QDoubleSpinBox(maximum=declared.MOST_RATE_SPREAD, singleStep=0.1)
        self._trees: Mapping[str, Tree] = {}
        self._task: Task | None = None
        self._arrange()
        self.box.activated.connect(self._choose)
        self.editor.edited.connect(self._turn_to_drawing)
        self.offer({})

    def _arrange(self) -> None:
        self._random = QWidget()
        grid = QGridLayout(self._random)
        grid.setContentsMargins(0, 0, 0, 0)
        controls: tuple[tuple[str, QSpinBox | QDoubleSpinBox, str], ...] = (
            ("Taxa", self.taxa, ""),
            ("Height", self.tree_height, "The mean number of substitutions per site from the root to a tip."),
            ("Extinction", self.extinction, HELP["extinction"]),
            ("Rate spread", self.spread, HELP["rate_spread"]),
        )
        for column, (name, control, explanation) in enumerate(controls):
            grid.addWidget(QLabel(name), 0, column)
            grid.addWidget(control, 1, column)
            control.setAccessibleName(name)
            control.setToolTip(explanation)
            control.setKeyboardTracking(False)
            control.valueChanged.connect(self._draw)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(in_row(self.box, self.another))
        layout.addWidget(self._random)
        layout.addWidget(self.editor, 1)

    def offer(self, trees: Mapping[str, Tree]) -> None:
        process, self._trees = self.process, trees
        self.box.clear()
        self.box.add_choice("Drawn or typed", _DRAWN)
        for key, (name, explanation) in list(PROCESSES.items())[1:]:
            self.box.add_choice(f"Random: {name}", key, explanation)
        for title in trees:
            self.box.add_choice(title, None)
        self.box.add_choice("From a file…", _FILE)
        self.box.setCurrentIndex(self.box.findData(process))
        self._show_controls()

    @property
    def process(self) -> str:
        return self.box.currentData() if self.box.currentData() in PROCESSES else _DRAWN

    @property
    def is_busy(self) -> bool:
        return self._task is not None

    def values(self) -> dict[str, Any]:
        """For the settings."""
        return {
            "random_tree": self.process,
            "extinction": self.extinction.value(),
            "rate_spread": self.spread.value(),
            "clade_models": self.editor.shifts(whole_clade=True),
            "branch_models": self.editor.shifts(whole_clade=False),
        }

    def _show_controls(self) -> None:
        for widget in self._random, self.another:
            widget.setVisible(self.process != _DRAWN)
        self.extinction.setEnabled(self.process == "birth-death")

    def _turn_to_drawing(self) -> None:
        self._cancel()
        self.box.setCurrentIndex(0)
        self._show_controls()
        self.changed.emit("")

    def _choose(self) -> None:
        self._show_controls()
        if self.box.currentData() == _FILE:
            self.box.setCurrentIndex(0)
            for path in ask_open_paths(self, "The tree to simulate on", many=False):
                self._fetch(lambda path=path: read_trees(path)[0])  # type: ignore[misc]
        elif self.box.currentData() is None:
            self._take(self._trees[self.box.currentText()])
        elif self.process != _DRAWN:
            self._draw()

    def _draw(self) -> None:
        settings, taxa, height = Evolution(**self.values()), self.taxa.value(), self.tree_height.value()
        self._fetch(lambda: random_tree(settings, numbered_taxa(taxa), height, np.random.default_rng()))

    def _fetch(self, make: Callable[[], Tree]) -> None:
        self._cancel()
        self._task = in_background(self, lambda _: make(), self._take, lambda failure: self._end(failure.message))
        self.changed.emit("")

    def _cancel(self) -> None:
        if self._task:
            self._task.stop()
            self._task = None

    def _take(self, tree: Tree) -> None:
        try:
            self.editor.adopt(tree)
        except Refusal as refusal:
            self._end(str(refusal))
        else:
            self._end("")

    def _end(self, problem: str) -> None:
        self._cancel()
        self.changed.emit(problem)
