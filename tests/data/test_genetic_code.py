from itertools import product

import numpy as np
import pytest
from Bio.Seq import Seq

from phylogui.data.alignment import Alignment
from phylogui.data.genetic_code import genetic_code, genetic_codes
from phylogui.runtime.errors import Refusal


@pytest.mark.parametrize("number", [1, 2, 5, 11])
def test_every_ambiguous_codon_translates_as_in_biopython(number):
    bases = "".join(map("".join, product("ACGTRYSWKMBDHVN", repeat=3)))
    ours = genetic_code(number).translate(np.frombuffer(bases.encode(), np.uint8))
    assert ours.tobytes().decode() == str(Seq(bases).translate(table=number))


def test_gaps_missing_data_and_short_rows():
    rows = Alignment.from_rows("ab", ["AUG---A-G???%AATAAC", "ATGGC"])
    assert genetic_code().translate(rows.cells).tobytes() == b"M-X?X*" + b"M\0\0\0\0\0"


def test_codes_are_listed_by_their_ncbi_numbers():
    assert genetic_codes()[2].amino_acid("tga") == "W"
    assert all(code.amino_acid("ATG") == "M" for code in genetic_codes().values())
    with pytest.raises(Refusal, match="no genetic code 7"):
        genetic_code(7)
