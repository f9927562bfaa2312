import weakref
from dataclasses import replace

import pytest

from phylogui.analysis.project.model import Dataset, Outcome
from phylogui.analysis.result import Result
from phylogui.data.alignment import Alignment
from phylogui.gui.document import Document
from phylogui.methods.prepare.cells import with_cell
from tests.gui.stand_ins import Puppet

DATA = Alignment.from_rows("abc", ["ACGT", "ACGA", "TCGA"])


@pytest.fixture
def document():
    document = Document()
    document.add(Dataset(name="data", data=DATA), from_file=True)
    return document


def add_result(document, name="result"):
    home = document.home
    document.add(Outcome(name=name, parent=home.id, data=home.data, result=Result(Puppet(), name)))


def names(document):
    return [entry.name for entry in document.project.entries]


def test_undoing_every_edit_leaves_nothing_to_save(document):
    document.edit(replace(document.current, data=DATA.take_rows([0, 1])), "Leave out c")
    assert document.is_modified
    document.undo_stack.undo()
    assert document.data is DATA
    assert not document.is_modified


def test_undo_keeps_a_result_with_the_data_it_came_from(document):
    document.edit(replace(document.current, data=DATA.take_rows([0, 1])), "Leave out c")
    add_result(document)
    document.undo_stack.undo()
    assert document.data is DATA
    document.show(document.project.entries[1].id)
    assert document.data.names == ("a", "b")
    assert document.dataset is None


def test_undoing_a_new_dataset_keeps_its_results(document):
    document.edit(Dataset(name="translated", data=DATA), "Translate")
    document.undo_stack.undo()
    assert names(document) == ["data"]
    document.undo_stack.redo()
    add_result(document)
    document.undo_stack.undo()
    assert names(document) == ["data", "translated", "result"]


def test_a_removed_dataset_comes_back_in_its_place_with_its_results(document):
    first = document.current
    add_result(document)
    document.add(Dataset(name="second", data=DATA))
    document.remove(first)
    add_result(document, "later")
    assert names(document) == ["second", "later"]
    document.undo_stack.undo()
    assert names(document) == ["data", "result", "second", "later"]
    assert document.current is first


def test_undo_holds_no_alignment_for_each_corrected_cell(document):
    versions = []
    for column in range(4):
        document.edit(replace(document.current, data=with_cell(document.data, 1, column, "N")), "Correct a cell")
        versions.append(weakref.ref(document.data.cells))
        if column == 1:
            add_result(document)
            analysed = document.data
            document.show(document.home.id)
    assert [version() is not None for version in versions] == [False, True, False, True]
    for expected in (b"NNNA", b"NNGA", b"NCGA", b"ACGA"):
        document.undo_stack.undo()
        assert document.data.sequence(1) == expected
        assert (document.data is analysed) == (expected == b"NNGA")
    assert document.data is DATA
    document.undo_stack.setIndex(4)
    assert [document.data.sequence(row) for row in range(3)] == [b"ACGT", b"NNNN", b"TCGA"]
