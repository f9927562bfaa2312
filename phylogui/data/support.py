"""The kinds of branch support, as a legend explains them."""

from typing import NamedTuple

import numpy as np

from phylogui.data.tree import Tree


class SupportKind(NamedTuple):
    """`meaning` follows the label in a legend. A probability runs from 0 to 1, and other kinds from 0 to 100."""

    label: str
    meaning: str
    is_probability: bool = False


_KINDS = {
    "bootstrap": SupportKind("Bootstrap", "% of replicates that have the branch; 70 or more is good support"),
    "ufboot": SupportKind("Ultrafast bootstrap", "% of replicates that have the branch; trust 95 or more"),
    "sh-alrt": SupportKind("SH-aLRT", "% support against the two nearest rearrangements; trust 80 or more"),
    "abayes": SupportKind("aBayes", "probability of the branch against the two nearest rearrangements", True),
    "transfer": SupportKind("Transfer bootstrap", "% of taxa that stay on their side of the branch in the replicates"),
    "posterior": SupportKind("Posterior probability", "share of sampled trees that have the branch", True),
    "consensus": SupportKind("Frequency", "% of the summarised trees that have the branch"),
    "scf": SupportKind("Site concordance", "% of the decisive columns that support the branch; 33 is chance"),
    "gcf": SupportKind("Gene concordance", "% of the decisive gene trees that have the branch"),
    "quartet": SupportKind("Quartet support", "% of the gene trees' quartets that agree with the branch; 33 is chance"),
    "support": SupportKind("Support", "as given in the file, which does not say of what kind"),
}


def support_kind(key: str) -> SupportKind:
    """The kind under this key of `Tree.support`. Other programs' files may bring keys of their own."""
    return _KINDS.get(key, SupportKind(key, "as given in the file"))


def support_decimals(key: str, values: np.ndarray) -> int:
    """How many decimals the values of one kind need on a figure."""
    may_be_shares = key == "support" or key not in _KINDS
    return 2 if support_kind(key).is_probability or (may_be_shares and not (values > 1).any()) else 0


def support_text(value: float, decimals: int) -> str:
    """Rounded down, so that 94.6 never passes for 95, nor 0.996 for certainty."""
    if not np.isfinite(value):
        return "–"
    return f"{np.floor(value * 10**decimals + 1e-4) / 10**decimals:.{decimals}f}"


def support_percent(tree: Tree, key: str = "") -> np.ndarray:
    """Each branch's support of this kind from 0 to 100, or NaN. Without a kind, the least of those that it has."""
    least = np.full(tree.node_count, np.nan)
    for kind in [key] if key in tree.support else tree.support:
        values = tree.support[kind]
        least = np.fmin(least, np.round(values * (100 if support_decimals(kind, values) else 1), 6))
    return least
