"""Writing the data and the trees that are shown, for other programs."""

from PySide6.QtWidgets import QWidget

from phylogui.data.alignment import Alignment
from phylogui.data.contents import Contents
from phylogui.data.tree import Tree
from phylogui.formats.files import write_file
from phylogui.gui.document import Document
from phylogui.gui.tree_sets import tree_set
from phylogui.gui.widgets.files import export


def export_data(window: QWidget, document: Document, plain_names: bool = False) -> None:
    data, entry = document.data, document.home or document.current
    assert entry
    if isinstance(data, Alignment):
        _export(window, entry.name, "alignment", Contents(alignment=data), plain_names)
    elif isinstance(data, Tree):
        _export(window, entry.name, "trees", Contents(trees=(data,)), plain_names)
    else:
        _export(window, entry.name, "distances", Contents(matrix=data), plain_names)


def export_trees(window: QWidget, document: Document) -> None:
    assert document.current
    _export(window, document.current.name, "trees", Contents(trees=tree_set(document.current)), plain_names=False)


def _export(window: QWidget, name: str, kind: str, contents: Contents, plain_names: bool) -> None:
    from phylogui.formats.outputs import formats_for

    formats = {each.label: each.extensions[0] for each in formats_for(kind)}
    export(window, f"Export {kind}", name, formats, lambda path: write_file(path, contents, plain_names=plain_names))
