"""The fitted model as pictures, and as a string to copy."""

from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit, QWidget

from phylogui.gui.results.context import ResultContext
from phylogui.gui.results.likelihood.parts import bar, chooser
from phylogui.gui.widgets.figure import FigurePane
from phylogui.gui.widgets.layout import stacked
from phylogui.gui.widgets.text import button
from phylogui.models.spec import parse_model
from phylogui.plot.likelihood import draw_model


def page(context: ResultContext) -> QWidget:
    entries = context.result.values["partitions"]
    titles = (
        f"{entry['name']}: {entry['model']}, {entry['sites']:,} sites, rate {entry['rate']:.3g}" for entry in entries
    )
    partition, line = chooser("Partition", titles), QLineEdit(readOnly=True)
    line.setAccessibleName("The model with its fitted values")
    pane = FigurePane(lambda figure: None, "Fitted model")

    def show(place: int) -> None:
        line.setText(entries[place]["fitted"])
        line.setCursorPosition(0)
        pane.caption.setText(
            f"{entries[place]['model']}. " + " ".join(parse_model(entries[place]["model"]).sentences())
        )
        pane.redraw(partial(draw_model, model=entries[place]))

    show(0)
    partition.currentIndexChanged.connect(show)
    string = bar(line, button("Copy", lambda: QGuiApplication.clipboard().setText(line.text())))
    return stacked(*([bar(partition)] if len(entries) > 1 else []), string, pane)
