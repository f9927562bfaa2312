"""A quick estimate of a run's memory, for the user to see before starting it."""

from phylogui.analysis.likelihood.requests import request_for
from phylogui.data.alignment import Alignment
from phylogui.runtime.memory import size_text
from phylogui.runtime.parallel import thread_count

_WORTH_SAYING = 200e6
_USUAL_CATEGORIES = 4


def memory_sentence(model: str, alignment: Alignment) -> str:
    """An upper bound, since equal columns are stored once. The run checks the exact figure against the free memory."""
    alphabet = max(alignment.alphabets, key=lambda alphabet: alphabet.size)
    request = request_for(model, alphabet.kind)
    categories = request.fixed.categories if request.fixed else _USUAL_CATEGORIES
    states, sites = (
        (64, alignment.column_count / 3) if request.kind == "codon" else (alphabet.size, alignment.column_count)
    )
    size = 4 * alignment.taxon_count * sites * (states + 1) * (2 * categories + 1)
    if size * thread_count() < _WORTH_SAYING:
        return ""
    return f"Each thread needs up to about {size_text(size)} of memory; fewer are used if it is short."
