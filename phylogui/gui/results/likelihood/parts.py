"""The ways in which the likelihood tabs are laid out."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QSplitter, QWidget

from phylogui.gui.editors.plain import ComboBox


def bar(*controls: QWidget) -> QWidget:
    """The first control takes the spare room."""
    holder = QWidget()
    layout = QHBoxLayout(holder)
    layout.setContentsMargins(8, 6, 8, 6)
    for control in controls:
        layout.addWidget(control, int(control is controls[0]))
    return holder


def chooser(name: str, choices: Iterable[str]) -> ComboBox:
    box = ComboBox()
    box.setAccessibleName(name)
    box.addItems(list(choices))
    return box


def split(upper: QWidget, lower: QWidget) -> QSplitter:
    splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
    splitter.addWidget(upper)
    splitter.addWidget(lower)
    splitter.setSizes([5000, 5000])
    return splitter
