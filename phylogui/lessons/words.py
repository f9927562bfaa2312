"""Names and sets, short enough for a formula."""

from collections.abc import Sequence

from phylogui.data.alphabet import Alphabet

_LONGEST_NAME = 12


def short(name: str) -> str:
    """Cut in the middle, since long names tend to differ at their ends."""
    return name if len(name) <= _LONGEST_NAME else f"{name[:6]}…{name[-5:]}"


def group(names: Sequence[str]) -> str:
    """A name for a cluster: AB for single letters, Ant+Bee otherwise, and Ant+3 more if that is too long."""
    if all(len(name) == 1 and name.isalpha() for name in names):
        return "".join(sorted(names))
    whole = "+".join(map(short, names))
    return whole if len(whole) <= 2 * _LONGEST_NAME + 1 else f"{short(names[0])}+{len(names) - 1} more"


def state_set(alphabet: Alphabet, mask: int) -> str:
    states = [state for bit, state in enumerate(alphabet.states + "-") if int(mask) >> bit & 1]
    return "{any}" if len(states) > 8 else "{" + ",".join(states) + "}" if states else "∅"
