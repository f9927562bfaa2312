"""The faults that make an alignment unfit for any analysis."""

from phylogui.data.alignment import Alignment, repeated
from phylogui.runtime.errors import Refusal, listed


def require_sound(alignment: Alignment) -> None:
    if names := repeated(alignment.names):
        raise Refusal(f"More than one sequence is named {listed(names)}. Give each a name of its own.")
