"""How a tree is to look, and what is shown on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from phylogui.plot.colors import Colors


@dataclass(frozen=True, eq=False)
class Decoration:
    """What a result has to show on one tree, by that tree's nodes. A node also stands for the branch above it.

    `node_colors` put a dot on a node. `branch_values` colour the branches (but for NaN) along a ramp that the key
    calls `value_label`. The key also lists the (colour, meaning) pairs of `legend`, and the `caption`.
    """

    branch_text: Mapping[int, str] = field(default_factory=dict)
    node_text: Mapping[int, str] = field(default_factory=dict)
    node_colors: Mapping[int, str] = field(default_factory=dict)
    branch_values: np.ndarray | None = None
    value_label: str = ""
    legend: tuple[tuple[str, str], ...] = ()
    caption: str = ""


@dataclass(frozen=True)
class TreeStyle:
    """Sizes are in pixels of 1/96 inch. `length_unit` is what the scale bar counts, such as "changes"."""

    cladogram: bool = False
    show_support: bool = True
    show_lengths: bool = False
    length_unit: str = ""
    font_size: float = 13.0
    line_width: float = 1.4
    colors: Colors = field(default_factory=Colors)
