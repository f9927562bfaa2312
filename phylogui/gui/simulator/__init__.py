"""The simulator's dialog."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from phylogui.gui.main_window import MainWindow


def open_simulator(window: "MainWindow") -> None:
    """A window has one dialog, which keeps what the user has drawn and typed."""
    from phylogui.gui.simulator.dialog import SimulatorDialog

    dialog = window.findChild(SimulatorDialog) or SimulatorDialog(window)
    dialog.tree_source.offer(window.document.trees())
    dialog.open()
