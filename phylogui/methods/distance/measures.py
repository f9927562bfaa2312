"""The names of the distances, and what a user's model string asks for."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from phylogui.models.catalog import SPELLINGS, USER_MATRIX, families
from phylogui.models.sites import KIND_WORDS
from phylogui.models.spec import ModelSpec, parse_model
from phylogui.runtime.errors import Refusal

_SUBSTITUTIONS = "substitutions per site"
_ANY, _DNA, _PROTEIN = ("dna", "protein", "standard", "mixed"), ("dna",), ("protein",)


class _Direct(NamedTuple):
    """A distance with a formula. If it allows gamma, `gamma_model` is the model under which the shape is fitted."""

    kinds: tuple[str, ...]
    gamma_model: str = ""
    unit: str = _SUBSTITUTIONS


_DIRECT = {
    "p": _Direct(_ANY, unit="differences per site"),
    "differences": _Direct(_ANY, unit="differences"),
    "transitions": _Direct(_DNA, unit="transitions"),
    "transversions": _Direct(_DNA, unit="transversions"),
    **{name: _Direct(_DNA, name) for name in ("JC", "K80", "K81", "F81", "F84", "TN")},
    "LogDet": _Direct(_DNA),
    "dN": _Direct(_DNA, unit="substitutions per non-synonymous site"),
    "dS": _Direct(_DNA, unit="substitutions per synonymous site"),
    "Poisson": _Direct(_PROTEIN, "Poisson"),
    "Kimura": _Direct(_PROTEIN),
    "MK": _Direct(("standard",), "MK", "changes per character"),
}
_SPELLINGS = {name.upper(): name for name in _DIRECT}
_SPELLINGS |= {"P-DISTANCE": "p", "RAW": "p", "COUNT": "differences", "TS": "transitions", "TV": "transversions"}
_SPELLINGS |= {"PARALINEAR": "LogDet"}
_DEFAULTS = {"dna": "TN", "protein": "LG", "standard": "p", "mixed": "p"}


@dataclass(frozen=True)
class Measure:
    """A formula of this `name`, perhaps with `gamma`; or, given a `spec`, the ML distance under that model."""

    name: str
    gamma: bool = False
    alpha: float | None = None
    spec: ModelSpec | None = None

    @property
    def uses_codons(self) -> bool:
        return self.spec.kind == "codon" if self.spec else self.name in ("dN", "dS")

    @property
    def unit(self) -> str:
        if self.spec:
            return "substitutions per codon" if self.uses_codons else _SUBSTITUTIONS
        return _DIRECT[self.name].unit

    @property
    def is_corrected(self) -> bool:
        """Whether it allows for repeated changes at a site."""
        return self.name not in ("p", "differences", "transitions", "transversions")

    @property
    def model_to_fit(self) -> ModelSpec | None:
        """The model whose free values must be taken from the whole alignment before any pair can be measured."""
        if not (spec := self.spec):
            return parse_model(f"{_DIRECT[self.name].gamma_model}+G") if self.gamma and not self.alpha else None
        has_free = (
            (spec.family.parameters and not spec.values)
            or spec.frequencies == "FO"
            or (spec.invariant and not spec.invariant_values)
            or (spec.variation and not spec.variation_values)
        )
        return spec if has_free else None

    def __str__(self) -> str:
        if self.spec:
            return str(self.spec)
        return self.name + "+G" * self.gamma + (f"{{{self.alpha:.10g}}}" if self.alpha else "")

    @property
    def title(self) -> str:
        return str(self.spec.without_values()) if self.spec else self.name + "+G" * self.gamma


def is_automatic(text: str) -> bool:
    return text.strip().lower() in ("", "auto")


def parse_measure(text: str, kind: str) -> Measure:
    """For data of this kind."""
    text = _DEFAULTS[kind] if is_automatic(text) else text.strip()
    base = re.split(r"[+{]", text)[0].strip().upper()
    if name := _SPELLINGS.get(base):
        _require_kind(name, _DIRECT[name].kinds, kind)
        if base == text.upper():
            return Measure(name)
        if not _DIRECT[name].gamma_model:
            raise Refusal(f"The distance {name} takes no +G or other parts. Write {name} alone.")
    elif base not in SPELLINGS:
        raise Refusal(f"There is no distance named '{text[:80]}'. Use one of: {', '.join(measure_names(kind))}.")
    spec = parse_model(text)
    _require_kind(spec.base, (spec.kind.replace("codon", "dna"),), kind)
    if spec.ascertained:
        raise Refusal("A distance between two sequences cannot be corrected for left-out columns. Remove +ASC.")
    if spec.base in _DIRECT and not (spec.values or spec.invariant or spec.variation == "R") and _usual_counts(spec):
        return Measure(spec.base, bool(spec.variation), next(iter(spec.variation_values), None))
    return Measure(spec.base, spec=spec)


def _usual_counts(spec: ModelSpec) -> bool:
    """Whether the frequencies are those that the model's formula assumes. Poisson's assumes endless states."""
    return not spec.frequencies or (spec.frequencies == spec.family.frequencies == "F" and not spec.frequency_values)


def _require_kind(name: str, kinds: tuple[str, ...], kind: str) -> None:
    if kind not in kinds:
        raise Refusal(
            f"{name} is for {KIND_WORDS[kinds[0]]} data, but this is {KIND_WORDS.get(kind, kind)} data. Use one of: "
            f"{', '.join(measure_names(kind))}."
        )


def measure_names(kind: str) -> list[str]:
    """The distances for this kind of data, the default first."""
    direct = [name for name, entry in _DIRECT.items() if kind in entry.kinds]
    models = [family.name for family in families(kind) + families("codon" if kind == "dna" else "")]
    return list(dict.fromkeys([_DEFAULTS[kind], *direct, *(name for name in models if name != USER_MATRIX)]))
