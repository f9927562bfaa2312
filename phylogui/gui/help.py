"""The Help menu's two windows."""

from PySide6.QtWidgets import QMessageBox, QWidget

from phylogui import __version__


def show_manual(window: QWidget) -> None:
    from phylogui.gui.manual import Manual

    manual = window.findChild(Manual) or Manual(window)
    manual.show()
    manual.raise_()
    manual.activateWindow()


def show_about(window: QWidget) -> None:
    QMessageBox.about(
        window,
        "About PhyloGUI",
        f"PhyloGUI {__version__}\n\nFrom sequences to a tree you can trust, explain and publish.",
    )
