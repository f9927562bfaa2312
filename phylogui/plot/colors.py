"""The colours of every view and figure. Hues are Okabe and Ito's, which colour-blind readers can tell apart."""

from colorsys import hls_to_rgb
from dataclasses import dataclass

from phylogui.data.alphabet import Alphabet

ORANGE, SKY, GREEN, YELLOW = "#E69F00", "#56B4E9", "#009E73", "#F0E442"
BLUE, VERMILION, PINK, GREY = "#0072B2", "#D55E00", "#CC79A7", "#999999"
CATEGORIES = (SKY, ORANGE, GREEN, PINK, YELLOW, BLUE, VERMILION, GREY)

# Without yellow, in which no name can be read, or grey, which means unknown. Paul Tol's colours follow.
_TRAIT_COLORS = (
    *(BLUE, VERMILION, GREEN, PINK, ORANGE, SKY, "#AA3377", "#999933"),
    *("#6A5ACD", "#44AA99", "#CC6677", "#117733", "#997700", "#AA4499", "#6699CC", "#994455"),
)
GOOD_COLORS = len(_TRAIT_COLORS)
_RAMP = ("#3B4CC0", "#2F8FC4", "#35A98A", "#D9A520", "#D55E00")  # no end fades into a white or a dark background
_BASES = (("A", "A", GREEN), ("C", "C", SKY), ("G", "G", ORANGE), ("T", "T", PINK))
_AMINO_ACIDS = (
    ("hydrophobic", "AVLIM", SKY),
    ("aromatic", "FWYH", BLUE),
    ("polar", "STNQ", GREEN),
    ("positive", "KR", VERMILION),
    ("negative", "DE", PINK),
    ("G, P", "GP", ORANGE),
    ("C", "C", YELLOW),
)


@dataclass(frozen=True)
class Colors:
    """What a picture is drawn on and with. The window takes these from its palette; exports use the defaults."""

    paper: str = "#FFFFFF"
    ink: str = "#1A1D21"
    accent: str = BLUE

    @property
    def dark(self) -> bool:
        return lightness(self.paper) < 0.5

    @property
    def muted(self) -> str:
        return self.faded(self.ink, 0.68)

    @property
    def rule(self) -> str:
        return self.faded(self.ink, 0.16)

    @property
    def regions(self) -> tuple[str, str, str, str]:
        """For stable, unstable, insertion and gaps-only columns."""
        if self.dark:
            return "#5F7F9C", "#F07F2E", "#B79CEB", "#EBD391"
        return "#9DB8CF", VERMILION, "#5E3C99", "#EDBE62"

    def mark(self, number: int) -> str:
        """For each set of marked columns."""
        return (self.ink, GREEN, PINK, BLUE)[number % 4]

    def faded(self, color: str, strength: float) -> str:
        return mixed(self.paper, color, strength)


def _channels(color: str) -> bytes:
    return bytes.fromhex(color[1:])


def lightness(color: str) -> float:
    red, green, blue = _channels(color)
    return (0.299 * red + 0.587 * green + 0.114 * blue) / 255


def mixed(first: str, second: str, share_of_second: float) -> str:
    pairs = zip(_channels(first), _channels(second), strict=True)
    return "#" + bytes(round(a + (b - a) * share_of_second) for a, b in pairs).hex()


def ramp(share: float) -> str:
    """The colour of a value, from blue at 0 to vermilion at 1."""
    place = share * (len(_RAMP) - 1)
    below = min(int(place), len(_RAMP) - 2)
    return mixed(_RAMP[below], _RAMP[below + 1], place - below)


def state_groups(alphabet: Alphabet) -> tuple[tuple[str, str, str], ...]:
    """The label, the states and the colour of each group of states that share a colour."""
    if alphabet.kind == "standard":
        groups = [alphabet.states[first :: len(CATEGORIES)] for first in range(len(CATEGORIES))]
        return tuple((", ".join(group), group, color) for group, color in zip(groups, CATEGORIES, strict=True) if group)
    return _BASES if alphabet.kind == "dna" else _AMINO_ACIDS


def state_colors(alphabet: Alphabet) -> tuple[str, ...]:
    """The colour of each state, in the alphabet's order."""
    color_of = {state: color for _, states, color in state_groups(alphabet) for state in states}
    return tuple(color_of[state] for state in alphabet.states)


def category_color(number: int) -> str:
    """For the categories of a trait. Past the first sixteen, colours are only as unlike as chance makes them."""
    if number < GOOD_COLORS:
        return _TRAIT_COLORS[number]
    channels = hls_to_rgb(number * 0.618 % 1, (0.42, 0.58)[number % 2], 0.55)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()
