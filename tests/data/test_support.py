import numpy as np
import pytest

from phylogui.data.support import support_decimals, support_text


@pytest.mark.parametrize(
    ("kind", "values", "texts"),
    [
        ("ufboot", [94.6, 100 * 0.95, np.nan], ["94", "95", "–"]),
        ("bootstrap", [1, 0], ["1", "0"]),
        ("posterior", [0.996, 0.29, 1], ["0.99", "0.29", "1.00"]),
        ("support", [0.5, 1], ["0.50", "1.00"]),
        ("support", [1, 80], ["1", "80"]),
    ],
)
def test_support_is_never_rounded_up(kind, values, texts):
    decimals = support_decimals(kind, np.array(values))
    assert [support_text(value, decimals) for value in values] == texts
