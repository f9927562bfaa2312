import numpy as np
from PySide6.QtCore import Qt

from phylogui.gui.widgets.table import Table


def test_numbers_sort_as_numbers_with_blanks_last_and_rows_keep_their_identity(qtbot):
    table = Table({"Name": ["a", "b", "c", "d"], "Value": np.array([10, np.nan, 9, 100])}, "Test", {"Value": ".1f"})
    qtbot.addWidget(table)
    table.view.sortByColumn(1, Qt.SortOrder.DescendingOrder)
    model = table.view.model()
    assert [model.index(row, 1).data() for row in range(4)] == ["100.0", "10.0", "9.0", ""]
    table.view.selectRow(0)
    assert table.selected_rows() == [3]
