"""What the symbols of an alignment mean: each stands for a set of states, perhaps with the gap."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

Kind = Literal["dna", "protein", "standard"]

GAP = ord("-")
MISSING = ord("?")
PAD = 0  # fills out the shorter rows of unaligned sequences
FIRST_SET_CODE = 128


@dataclass(frozen=True)
class Alphabet:
    """Cells are upper-case ASCII codes. A polymorphic cell with no letter, such as {01}, is `FIRST_SET_CODE` + its
    place in `sets`."""

    kind: Kind
    states: str
    ambiguities: tuple[tuple[str, str], ...] = ()
    sets: tuple[str, ...] = ()

    @property
    def size(self) -> int:
        return len(self.states)

    @property
    def any_state(self) -> int:
        return (1 << self.size) - 1

    @property
    def gap_bit(self) -> int:
        return 1 << self.size

    @cached_property
    def masks(self) -> np.ndarray:
        """For each code, a bit for every state it allows and `gap_bit` for the gap; 0 if the code is unknown."""
        masks = np.zeros(256, np.min_scalar_type(self.gap_bit))
        meanings = [(ord(state), state) for state in self.states]
        meanings += [(ord(symbol), states) for symbol, states in self.ambiguities]
        meanings += enumerate(self.sets, FIRST_SET_CODE)
        for code, states in meanings:
            masks[code] = sum(1 << (self.states + "-").index(state) for state in set(states))
        masks[[GAP, PAD]] = self.gap_bit
        masks[MISSING] = self.any_state | self.gap_bit
        masks.flags.writeable = False
        return masks

    @cached_property
    def state_masks(self) -> np.ndarray:
        """Like `masks`, for methods that read a gap as missing data: it allows every state."""
        return np.where(self.masks & self.gap_bit, self.any_state, self.masks).astype(self.masks.dtype)

    @cached_property
    def indices(self) -> np.ndarray:
        """For each code, the index of its one definite state, or −1."""
        indices = np.full(256, -1, np.int8)
        for state in range(self.size):
            indices[self.masks == 1 << state] = state
        return indices

    def symbol(self, code: int) -> str:
        if FIRST_SET_CODE <= code < FIRST_SET_CODE + len(self.sets):
            return "{" + self.sets[code - FIRST_SET_CODE] + "}"
        return "" if code == PAD else chr(code)


def _pairs(text: str) -> tuple[tuple[str, str], ...]:
    return tuple((word[0], word[2:]) for word in text.split())


_AMINO_ACIDS = "ARNDCQEGHILKMFPSTWYV"  # the order of published rate matrices

DNA = Alphabet("dna", "ACGT", _pairs("U=T R=AG Y=CT S=CG W=AT K=GT M=AC B=CGT D=AGT H=ACT V=ACG N=ACGT X=ACGT"))
# No model has a state for selenocysteine, pyrrolysine or a stop, so they count as unknown residues.
PROTEIN = Alphabet("protein", _AMINO_ACIDS, _pairs("B=ND Z=QE J=IL") + tuple((s, _AMINO_ACIDS) for s in "XUO*"))


def standard(states: str, sets: tuple[str, ...] = ()) -> Alphabet:
    """The alphabet of morphological characters with these state symbols."""
    return Alphabet("standard", states, sets=sets)
