"""Options that analyses of several kinds offer, each where its own models need them."""

from collections.abc import Callable
from typing import Any

from phylogui.analysis.settings import Option
from phylogui.data.contents import Data
from phylogui.models.catalog import USER_MATRIX


def genetic_code_option(shown: Callable[[Any, Data], bool]) -> Option:
    return Option("Genetic code", "For codon models; on the command line, the NCBI number.", shown=shown, least=1)


def rate_matrix_option(shown: Callable[[Any, Data], bool]) -> Option:
    sentence = f"The rates of the {USER_MATRIX} model, in PAML's format."
    return Option("Rate matrix", sentence, content="file", shown=shown)
