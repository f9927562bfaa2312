"""The Help menu's two windows."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMessageBox, QTextBrowser, QVBoxLayout, QWidget

from phylogui import __version__
from phylogui.gui.start_page import RESOURCES


def show_guide(window: QWidget) -> None:
    dialog = QDialog(window)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Quick guide")
    text = QTextBrowser()
    text.setAccessibleName("Quick guide")
    text.document().setDocumentMargin(16)
    text.setMarkdown((RESOURCES / "guide.md").read_text("utf-8"))
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    layout.addWidget(text)
    layout.addWidget(buttons)
    dialog.resize(640, 600)
    dialog.show()


def show_about(window: QWidget) -> None:
    QMessageBox.about(
        window,
        "About PhyloGUI",
        f"PhyloGUI {__version__}\n\nFrom sequences to a tree you can trust, explain and publish.",
    )
