"""Model strings, such as GTR+F+I+G4{0.5}. Values in braces are fixed, and the rest are estimated."""

import difflib
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from phylogui.models.catalog import FAMILIES, PART_SENTENCES, SPELLINGS, Family, ModelKind
from phylogui.runtime.errors import Refusal
from phylogui.runtime.words import counted

MOST_CATEGORIES = 32
_DEFAULT_CATEGORIES = 4
_SUM_TOLERANCE = 0.05  # twenty frequencies rounded to two decimals can miss 1 by this much
_PART = re.compile(r"([^+{}]+)(?:\{([^{}]*)\})?(?:\+(?!$)|$)")
_FREQUENCY_PARTS = {"F": "F", "FC": "F", "FU": "F", "FE": "FQ"} | {n: n for n in ("FO", "FQ", "F1X4", "F3X4", "F61")}

Values = tuple[float, ...]


@dataclass(frozen=True)
class ModelSpec:
    """A parsed model string. Each `…values` is empty where the string leaves them to be estimated."""

    base: str
    values: Values = ()
    frequencies: str = ""
    frequency_values: Values = ()
    ascertained: bool = False
    invariant: bool = False
    invariant_values: Values = ()
    variation: Literal["", "G", "R"] = ""
    categories: int = 1
    variation_values: Values = ()

    @property
    def family(self) -> Family:
        return FAMILIES[self.base]

    @property
    def kind(self) -> ModelKind:
        return self.family.kind

    @property
    def frequency_rule(self) -> str:
        """The frequency part, or the one that its absence implies; "" for a matrix's published frequencies."""
        return self.frequencies or self.family.frequencies

    def without_values(self) -> "ModelSpec":
        return replace(self, values=(), frequency_values=(), invariant_values=(), variation_values=())

    def sentences(self) -> list[str]:
        """What each part means, in plain words."""
        frequencies = self.frequency_rule if self.kind == "codon" else self.frequencies
        parts = (
            "" if self.frequency_values else frequencies,
            self.variation,
            "I" * self.invariant,
            "ASC" * self.ascertained,
        )
        return [self.family.sentence, *(PART_SENTENCES[f"+{part}"] for part in parts if part)]

    def __str__(self) -> str:
        parts = [
            (self.base, self.values),
            (self.frequencies, self.frequency_values),
            ("ASC" * self.ascertained, ()),
            ("I" * self.invariant, self.invariant_values),
            (self.variation and f"{self.variation}{self.categories}", self.variation_values),
        ]
        return "+".join(name + _braces(values) for name, values in parts if name)


def _braces(values: Values) -> str:
    return "{" + ",".join(f"{value:.10g}" for value in values) + "}" if values else ""


def parse_model(text: str) -> ModelSpec:
    try:
        (name, values), *others = _parts(text)
        spec = _with_base(name, values)
        for name, values in others:
            spec = _with_part(spec, name.upper(), values)
        weights = spec.variation_values[::2] if spec.variation == "R" else ()
        if abs(sum(weights + spec.invariant_values) - 1) > _SUM_TOLERANCE:  # IQ-TREE prints +I's share among them
            _require_total(weights, "the weights of +R")
        if spec.ascertained and spec.invariant:
            raise Refusal("+ASC says that no site is constant, and +I that some are. Leave out one of them.")
    except Refusal as refusal:
        shown = text.strip() if len(text) <= 80 else text[:77] + "…"
        raise Refusal(f"Model '{shown}': {refusal}") from None
    return spec


def _parts(text: str) -> list[tuple[str, Values]]:
    text = re.sub(r"\s*([+{},/])\s*", r"\1", text.strip())
    parts: list[tuple[str, Values]] = []
    position = 0
    while position < len(text) or not parts:
        if not (match := _PART.match(text, position)):
            raise Refusal("write a name, then parts joined by +, with any values in braces, as in HKY{2}+F+G4.")
        parts.append((match[1], () if match[2] is None else tuple(map(_number, re.split(r"[,/]", match[2])))))
        position = match.end()
    return parts


def _number(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        raise Refusal(f"'{word}' is not a number. Separate values by commas, as in TN{{2.5,4}}.") from None


def _with_base(name: str, values: Values) -> ModelSpec:
    family = SPELLINGS.get(name.upper())
    if family is None:
        near = difflib.get_close_matches(name.upper(), SPELLINGS, 1)
        hint = f"Did you mean {SPELLINGS[near[0]].name}? " if near else ""
        raise Refusal(f"there is no model named '{name}'. {hint}The models are {', '.join(FAMILIES)}.")
    _require_within(values, f"each value of {family.name}", 1e-8, 1e8)
    if family.name in ("GTR", "SYM") and len(values) == 6:  # other programs also print the rate of GT
        values = tuple(value / values[5] for value in values[:5])
    _require_count(values, family.name, len(family.parameters), ", ".join(family.parameters))
    return ModelSpec(family.name, values)


def _with_part(spec: ModelSpec, name: str, values: Values) -> ModelSpec:
    """RAxML-NG's spellings (+G4m, +IO, +FC) are understood too, since its partition files hold them."""
    if name in _FREQUENCY_PARTS:
        _require_first(bool(spec.frequencies), "frequency part")
        return _with_frequencies(spec, _FREQUENCY_PARTS[name], values)
    if match := re.fullmatch(r"([GR])([0-9]{0,6})M?", name):
        _require_first(bool(spec.variation), "+G or +R")
        return _with_variation(spec, match[1] == "G", int(match[2] or _DEFAULT_CATEGORIES), values)
    if name in ("I", "IO", "IU"):
        _require_first(spec.invariant, "+I")
        _require_count(values, "+I", 1, "the invariant share")
        _require_within(values, "the invariant share", 0, 0.999999)
        return replace(spec, invariant=True, invariant_values=values)
    if name in ("ASC", "ASC_LEWIS"):
        _require_first(spec.ascertained, "+ASC")
        _require_count(values, "+ASC", 0)
        return replace(spec, ascertained=True)
    raise Refusal(f"'+{name}' is not a part of a model. Use +F, +FO, +FQ, +F1X4, +F3X4, +F61, +I, +G, +R or +ASC.")


def _with_frequencies(spec: ModelSpec, rule: str, values: Values) -> ModelSpec:
    if spec.kind != "codon" and rule in ("F1X4", "F3X4", "F61"):
        raise Refusal(f"+{rule} is for the codon models GY, MG and MGK. Use +F with {spec.base}.")
    if rule == "FO" and spec.base in ("MG", "MGK"):
        raise Refusal(f"{spec.base} cannot fit its frequencies. Use +F1X4, +F3X4 or +F61.")
    if rule == "F" and spec.kind == "codon":
        rule = "F61"
    # How many states a genetic code or a set of characters has is known only with the data.
    counts = {"FO": 0, "FQ": 0, "F1X4": 4, "F3X4": 12, "F": {"dna": 4, "protein": 20}.get(spec.kind, len(values))}
    _require_count(values, f"+{rule}", counts.get(rule, len(values)), "the frequencies")
    _require_within(values, "each frequency", 0, 1)
    for group in (values[:4], values[4:8], values[8:]) if rule == "F3X4" else (values,):
        _require_total(group, "the frequencies")
    return replace(spec, frequencies=rule, frequency_values=values)


def _with_variation(spec: ModelSpec, gamma: bool, categories: int, values: Values) -> ModelSpec:
    if not 2 <= categories <= MOST_CATEGORIES:
        raise Refusal(f"the number of rate categories is {categories}, but must be from 2 to {MOST_CATEGORIES}.")
    if gamma:
        _require_count(values, "+G", 1, "alpha")
        _require_within(values, "alpha", 0.01, 10_000)
    else:
        _require_count(values, f"+R{categories}", 2 * categories, "a weight and a rate for each category")
        _require_within(values[::2], "each weight of +R", sys.float_info.min, 1, "above 0 and at most 1")
        _require_within(values[1::2], "each rate of +R", sys.float_info.min, 1e8, "above 0 and at most 1e+08")
    return replace(spec, variation="G" if gamma else "R", categories=categories, variation_values=values)


def _require_first(seen: bool, what: str) -> None:
    if seen:
        raise Refusal(f"it has more than one {what}. Keep one.")


def _require_count(values: Values, part: str, count: int, meaning: str = "") -> None:
    if values and not count:
        raise Refusal(f"{part} takes no values. Remove its braces.")
    if values and len(values) != count:
        wanted = f"{counted(count, 'value')} ({meaning})"
        raise Refusal(f"{part} takes {wanted}, not {len(values)}. Without braces they are estimated.")


def _require_within(values: Iterable[float], what: str, least: float, most: float, wording: str = "") -> None:
    for value in values:
        if not least <= value <= most:
            raise Refusal(f"{what} must be {wording or f'from {least:g} to {most:g}'}, not {value:g}.")


def _require_total(values: Values, what: str) -> None:
    if values and abs(sum(values) - 1) > _SUM_TOLERANCE:
        raise Refusal(f"{what} must add up to 1, not {sum(values):g}.")
