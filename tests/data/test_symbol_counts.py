import numpy as np

from phylogui.data.symbol_counts import count_symbols


def test_counts_agree_with_comparing_every_cell_across_tiles():
    cells = np.random.default_rng(0).choice(np.array([65, 67, 45], np.uint8), (300, 4200), p=[0.9, 0.05, 0.05])
    cells[299, 4199] = 200
    for rows in (None, [299, 3, 150]):
        some = cells if rows is None else cells[rows]
        counts = count_symbols(cells, rows)
        assert {code: count.tolist() for code, count in counts.items()} == {
            code: (some == code).sum(axis=0).tolist() for code in np.unique(some).tolist()
        }
