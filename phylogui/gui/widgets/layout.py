"""Putting widgets together."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QFrame, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from phylogui.gui.widgets.text import tool_button


class Dock(QDockWidget):
    """A panel with a title bar of our own, since the standard one is hard to see in the dark theme."""

    def __init__(self, window: QWidget, title: str, content: QWidget) -> None:
        super().__init__(title, window)
        self.setObjectName(title)
        self.setWidget(content)
        self.setFeatures(self.features() & ~QDockWidget.DockWidgetFeature.DockWidgetFloatable)
        closer = tool_button(f"Hide {title}", "close", self.close)
        closer.setToolTip("Hide; the View menu brings it back")
        closer.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        bar = QFrame()
        bar.setProperty("role", "strip")
        row = QHBoxLayout(bar)
        row.setContentsMargins(9, 1, 2, 1)
        row.addWidget(QLabel(title), 1)
        row.addWidget(closer)
        self.setTitleBarWidget(bar)


def stacked(*widgets: QWidget) -> QWidget:
    """One above the other, with all spare room going to the last."""
    holder = QWidget()
    layout = QVBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    for widget in widgets:
        layout.addWidget(widget, int(widget is widgets[-1]))
    return holder
