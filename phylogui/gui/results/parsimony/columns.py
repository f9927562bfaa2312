"""How well each column fits. This page also marks the informative columns, and paints a selected one on the tree."""

from functools import partial

import numpy as np

from phylogui.analysis.parsimony_score import Weighing, characters_for
from phylogui.data.alignment import Alignment
from phylogui.data.tree import Tree
from phylogui.gui.results.context import ResultContext
from phylogui.gui.widgets.table import Table
from phylogui.gui.workers import Task, in_background
from phylogui.methods.parsimony.ancestors import histories
from phylogui.methods.parsimony.changes import changes_on
from phylogui.methods.parsimony.characters import Block, fit_indices
from phylogui.plot.colors import GREY, state_colors
from phylogui.plot.tree.style import Decoration
from phylogui.runtime.progress import Progress

_MOST_STATES_NAMED = 4


class ColumnsPage(Table):
    def __init__(self, context: ResultContext) -> None:
        arrays = context.result.arrays
        steps, informative = arrays["steps"], arrays["informative"]
        self._columns = np.flatnonzero(arrays["most_steps"])
        consistency, retention = fit_indices(steps, arrays["fewest_steps"], arrays["most_steps"])
        table = {
            "Column": np.arange(1, len(steps) + 1),
            "Steps": steps,
            "Min": arrays["fewest_steps"],
            "Max": arrays["most_steps"],
            "CI": consistency,
            "RI": retention,
            "Informative": np.where(informative, "yes", "no"),
        }
        formats = dict.fromkeys(("Steps", "Min", "Max"), ",.10g") | dict.fromkeys(("CI", "RI"), ".2f")
        caption = (
            f"The variable columns{', on tree 1' * (len(context.result.trees) > 1)}. Select one, here or in the "
            "alignment, to see its states on the tree."
        )
        variable = {heading: values[self._columns] for heading, values in table.items()}
        super().__init__(variable, "Steps of each column", formats, caption)
        for place, heading in enumerate(variable):  # narrower than usual, so that all fit beside the tree
            self.view.setColumnWidth(place, self.fontMetrics().horizontalAdvance(f"{heading:0>4}") + 26)
        self._context = context
        self._task: Task | None = None
        context.alignment_view.set_marks("informative", informative)
        self.rows_selected.connect(self._select)
        context.selection.columns_changed.connect(self._paint)
        context.tree_view.tree_changed.connect(self._paint)
        self._paint()

    def _select(self, rows: list[int]) -> None:
        context, columns = self._context, self._columns[rows]
        if len(columns):
            context.alignment_view.show_cell(None, int(columns[0]))
        context.selection.set_columns(columns)

    def _paint(self) -> None:
        context, tree = self._context, self._context.tree_view.tree
        if self._task:
            self._task.stop()
            self._task = None
            context.tree_view.decorate(None)
        if len(context.selection.columns) == 1 and tree and set(tree.tip_names) <= set(context.data.names):
            (column,) = context.selection.columns
            assert isinstance(context.data, Alignment) and isinstance(context.result.settings, Weighing)
            work = partial(column_on_tree, context.data, context.result.settings, tree, column)
            self._task = in_background(self, work, context.tree_view.decorate)


def column_on_tree(alignment: Alignment, settings: Weighing, tree: Tree, column: int, progress: Progress) -> Decoration:
    characters = characters_for(alignment, settings, only=column)
    (block,), (history,) = characters.blocks, histories(characters, tree, progress)
    changes = changes_on(characters, tree, [history])
    masks = history.possible[:, 0].copy()
    masks[tree.tips] = block.masks[block.cells[alignment.rows_named(tree.tip_names), 0]]  # what was seen, not inferred
    colors = {1 << state: color for state, color in enumerate((*state_colors(block.alphabet), GREY))}
    steps = characters.length(block.costs[history.state[tree.parent[1:]], history.state[1:]].sum())
    arrows = zip(changes.node.tolist(), changes.before, changes.after, changes.certain, strict=True)
    doubt = " A ? marks a change that could lie elsewhere." * (not changes.certain.all())
    return Decoration(
        branch_text={node: f"{old}→{new}{'' if certain else '?'}" for node, old, new, certain in arrows},
        node_text={node: _states(block, mask) for node, mask in enumerate(masks.tolist())},
        node_colors={node: colors[mask] for node, mask in enumerate(masks.tolist()) if mask in colors},
        legend=tuple((colors[mask], _states(block, mask)) for mask in np.unique(masks).tolist() if mask in colors),
        caption=f"Column {column + 1:,}: {steps:,} step{'s' * (steps != 1)}.{doubt}",
    )


def _states(block: Block, mask: int) -> str:
    states = [state for place, state in enumerate(block.states) if mask >> place & 1]
    return "?" if len(states) > _MOST_STATES_NAMED or 1 < len(states) == len(block.states) else "/".join(states)
