"""The way from the main window to the lessons."""

from typing import TYPE_CHECKING

from phylogui.data.alignment import Alignment
from phylogui.data.contents import Contents
from phylogui.data.matrix import DistanceMatrix

if TYPE_CHECKING:
    from phylogui.gui.lessons.player import Player
    from phylogui.gui.main_window import MainWindow


class Launcher:
    """The player is made when first needed, and then keeps what the user has typed into it."""

    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self.player: Player | None = None

    def open(self, address: str) -> None:
        from phylogui.gui.lessons.player import Player

        if not self.player:
            self.player = Player(self._shown, self._window.selection)
            self._window.destroyed.connect(self.player.deleteLater)
        self.player.open(address)

    def close(self) -> None:
        if self.player:
            self.player.close()

    def _shown(self) -> Contents:
        document = self._window.document
        data, tree = document.data, self._window.workspace.tree_view.tree if document.current else None
        return Contents(
            data.blanked() if isinstance(data, Alignment) else None,
            (tree,) if tree else (),
            data if isinstance(data, DistanceMatrix) else None,
        )
