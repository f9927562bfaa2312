"""An alignment as a model sees it: for each taxon and site, the states that it may be in."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import DNA, PROTEIN, Alphabet, standard
from phylogui.data.genetic_code import CODONS, STANDARD, GeneticCode
from phylogui.data.genetic_code import genetic_code as code_numbered
from phylogui.models.spec import ModelSpec
from phylogui.runtime.errors import Refusal

KIND_WORDS = {"dna": "nucleotide", "protein": "protein", "codon": "codon", "standard": "morphological"}

_CELLS_AT_ONCE = 1 << 20
_SHARING_ROUNDS = 8


@dataclass(frozen=True, eq=False)
class Sites:
    """`codes` is taxa × sites, and `allowed` says which states each code allows.

    With n states, codes below n are those states, code n allows them all, and the rest are ambiguities. A codon site
    is three columns, and `amino_acids` has the translation of each of its states.
    """

    kind: str
    codes: np.ndarray
    allowed: np.ndarray
    state_names: tuple[str, ...]
    amino_acids: str = ""

    @property
    def state_count(self) -> int:
        return len(self.state_names)

    @cached_property
    def code_counts(self) -> np.ndarray:
        return _code_counts(self.codes, len(self.allowed))

    @cached_property
    def counted_frequencies(self) -> np.ndarray:
        """Each ambiguous cell is shared among its states in proportion to their frequencies.

        The rounds are IQ-TREE's, so that +F gives the same likelihood. Unknown cells only slow the rounds down; capping
        their number keeps the result right where most of the data is missing.
        """
        size = self.state_count
        frequencies = np.full(size, 1 / size)
        counts = self.code_counts.astype(float)
        counts[size] = 0 if self.kind == "codon" else min(counts[size], counts[:size].sum())
        if counts.any():
            allowed, shares = self.allowed[counts > 0], counts[counts > 0] / counts.sum()
            for _ in range(_SHARING_ROUNDS):
                frequencies = frequencies * ((shares / (allowed @ frequencies)) @ allowed)
        return frequencies

    @cached_property
    def constant(self) -> np.ndarray:
        """Which sites have a state that fits all their cells."""
        masks = np.bitwise_or.reduce(self.allowed << np.arange(self.state_count, dtype=np.uint64), axis=1)
        shared = np.full(self.codes.shape[1], masks[self.state_count])
        for row in self.codes:
            shared &= masks[row]
        return shared != 0


def encode(alignment: Alignment, kind: str, genetic_code: int = STANDARD, columns: np.ndarray | None = None) -> Sites:
    """The sites of an alignment, or of some of its `columns`, for a model of this kind."""
    part = alignment if columns is None else alignment.take_columns(columns)
    if part.kind == "mixed":
        raise Refusal("One model cannot describe several types of data. Give each type a partition of its own.")
    if part.kind != ("dna" if kind == "codon" else kind):
        held = KIND_WORDS[part.kind]
        raise Refusal(f"This is a {KIND_WORDS[kind]} model, but the data is {held}. Choose a {held} model.")
    if kind == "codon":
        return _codon_sites(
            part, code_numbered(genetic_code), np.arange(part.column_count) if columns is None else columns
        )
    return _single_sites(part.cells, part.alphabet)


def require_kind(spec: ModelSpec, kinds: Sequence[str]) -> None:
    """`kinds` are those of the models that the data can take, its own first."""
    if spec.kind not in kinds:
        held = KIND_WORDS[kinds[0]]
        raise Refusal(f"{spec.base} is a {KIND_WORDS[spec.kind]} model, but the data is {held}. Choose a {held} model.")


def as_alignment(names: Sequence[str], states: np.ndarray, kind: str, state_names: Sequence[str]) -> Alignment:
    """The sequences whose sites are in these states: the reverse of `encode`."""
    symbols = np.frombuffer("".join(state_names).encode(), np.uint8).reshape(len(state_names), -1)
    alphabet = standard("".join(state_names)) if kind == "standard" else PROTEIN if kind == "protein" else DNA
    return Alignment(tuple(names), symbols[states].reshape(len(states), -1), (alphabet,))


def _code_counts(codes: np.ndarray, size: int) -> np.ndarray:
    counts, flat = np.zeros(size, np.int64), codes.ravel()
    for start in range(0, len(flat), _CELLS_AT_ONCE):  # bincount widens its input to eight bytes a cell
        counts += np.bincount(flat[start : start + _CELLS_AT_ONCE], minlength=size)
    return counts


def _renumbered(raw: np.ndarray, present: np.ndarray, meanings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Dense codes and their meanings, from raw codes of which those `present` have these `meanings`."""
    size = meanings.shape[1]
    numbers = {row.tobytes(): code for code, row in enumerate([*np.eye(size, dtype=bool), np.ones(size, bool)])}
    dense = [numbers.setdefault(row.tobytes(), len(numbers)) for row in meanings]
    table = np.zeros(present.max(initial=0) + 1, np.min_scalar_type(len(numbers) - 1))
    table[present] = dense
    return table[raw], np.array([np.frombuffer(row, bool) for row in numbers])


def _bits(masks: np.ndarray, size: int) -> np.ndarray:
    return (masks[:, None].astype(np.uint64) >> np.arange(size, dtype=np.uint64) & np.uint64(1)).astype(bool)


def _single_sites(cells: np.ndarray, alphabet: Alphabet) -> Sites:
    present = np.flatnonzero(_code_counts(cells, 256))
    meanings = _bits(alphabet.state_masks[present], alphabet.size)
    names = tuple(alphabet.states)
    if alphabet.kind == "standard":
        meanings, names = _states_in_use(meanings, names, alphabet.indices[present] >= 0)
    return Sites(alphabet.kind, *_renumbered(cells, present, meanings), names)


def _states_in_use(
    meanings: np.ndarray, names: tuple[str, ...], definite: np.ndarray
) -> tuple[np.ndarray, tuple[str, ...]]:
    """Files often declare ten symbols and use two; the number of states would then distort every length."""
    unknown = meanings.all(axis=1) & ~definite
    used = meanings[~unknown].any(axis=0)
    meanings, names = meanings[:, used], tuple(name for name, kept in zip(names, used, strict=True) if kept)
    spare = tuple(symbol for symbol in "01" if symbol not in names)[: max(2 - len(names), 0)]
    return np.column_stack([meanings, *[unknown] * len(spare)]), names + spare


def _codon_sites(alignment: Alignment, code: GeneticCode, columns: np.ndarray) -> Sites:
    if extra := alignment.column_count % 3:
        raise Refusal(
            f"A codon model needs whole codons, but {alignment.column_count:,} columns leave {extra} over after column "
            f"{columns[-1] + 1 - extra:,}. Trim the alignment to its reading frame, or use a nucleotide model."
        )
    first, second, third = (DNA.state_masks[alignment.cells[:, position::3]] for position in range(3))
    raw = first.astype(np.uint16) << 8 | second << 4 | third
    present = np.flatnonzero(_code_counts(raw, 1 << 12))
    a, b, c = (_bits(present >> shift, 4) for shift in (8, 4, 0))
    sense = np.array([letter != "*" for letter in code.amino_acids])
    meanings = (a[:, :, None, None] & b[:, None, :, None] & c[:, None, None, :]).reshape(-1, 64)[:, sense]
    is_stop = ~meanings.any(axis=1)
    if is_stop.any():
        _require_only_final_stops(alignment, np.isin(raw, present[is_stop]), raw != 0xFFF, code, columns)
        meanings[is_stop] = True
    names = tuple(codon for codon, kept in zip(CODONS, sense, strict=True) if kept)
    return Sites("codon", *_renumbered(raw, present, meanings), names, code.amino_acids.replace("*", ""))


def _require_only_final_stops(
    alignment: Alignment, stops: np.ndarray, known: np.ndarray, code: GeneticCode, columns: np.ndarray
) -> None:
    """The stop that ends a sequence is read as missing. Any other means a wrong frame or a wrong code."""
    stops[np.arange(len(stops)), known.shape[1] - 1 - known[:, ::-1].argmax(axis=1)] = False
    if stops.any():
        row, site = np.unravel_index(stops.argmax(), stops.shape)
        codon = alignment.cells[row, 3 * site : 3 * site + 3].tobytes().decode()
        others = f", and there are {stops.sum() - 1:,} more" if stops.sum() > 1 else ""
        raise Refusal(
            f"'{alignment.names[row]}' has the stop codon {codon} at column {columns[3 * site] + 1:,} (codon "
            f"{site + 1:,}) under genetic code {code}{others}. Check the genetic code and the reading frame, or use a "
            "nucleotide model."
        )
