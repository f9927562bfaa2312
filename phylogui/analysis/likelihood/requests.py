"""What the text in the model field asks for: one model, or a choice among several."""

import re
from typing import NamedTuple

from phylogui.analysis.likelihood.settings import AUTO, AUTO_CODON
from phylogui.models.catalog import families
from phylogui.models.spec import ModelSpec, parse_model
from phylogui.runtime.errors import Refusal

_AUTOMATIC = (AUTO, "", "mfp", "test")  # the last two are IQ-TREE's words
_COMMA_OUTSIDE_BRACES = re.compile(r",(?![^{]*\})")
_FREQUENCY_RULES = {"protein": ("", "F"), "codon": ("F3X4", "F1X4", "F61")}


class Request(NamedTuple):
    """Either a `fixed` model, or `matrices` to choose among, of which the first is the one to start from."""

    fixed: ModelSpec | None
    matrices: tuple[ModelSpec, ...] = ()

    @property
    def kind(self) -> str:
        return (self.fixed or self.matrices[0]).kind


def request_for(text: str, kind: str, choosing: bool = False) -> Request:
    """`kind` is what "auto" chooses among. When `choosing`, a single name too is a list of candidates."""
    if (word := text.strip().lower()) in (*_AUTOMATIC, AUTO_CODON):
        return Request(None, _usual_matrices("codon" if word == AUTO_CODON else kind))
    specs = [parse_model(entry) for entry in _COMMA_OUTSIDE_BRACES.split(text) if entry.strip()] or [parse_model(text)]
    if len(specs) == 1 and not choosing:
        return Request(specs[0])
    for spec in specs:
        if spec.variation or spec.invariant or spec.ascertained:
            raise Refusal(
                f"Candidate '{spec}': +I, +G, +R and +ASC are chosen too. Name just the matrices, as in HKY,GTR."
            )
        if spec.kind != specs[0].kind:
            raise Refusal(f"{specs[0].base} and {spec.base} describe different types of data. Leave out one of them.")
    return Request(None, tuple(sorted(dict.fromkeys(specs), key=lambda spec: -len(spec.family.parameters))))


def _usual_matrices(kind: str) -> tuple[ModelSpec, ...]:
    names = [family.name for family in families(kind)][:: -1 if kind == "dna" else 1]
    return tuple(ModelSpec(name, frequencies=rule) for rule in _FREQUENCY_RULES.get(kind, ("",)) for name in names)
