"""The sentences of the analyses that count differences or changes: distances, parsimony and the region tree."""

import re

from phylogui.analysis.distance import ADDITIVE_METHODS
from phylogui.analysis.writeup.draft import Draft, Sentences, joined
from phylogui.data.alignment import Alignment
from phylogui.methods.distance.measures import parse_measure

_JOINING = {
    "bionj": ("BIONJ", "Gascuel 1997"),
    "nj": ("neighbour joining", "Saitou and Nei 1987"),
    "bme": ("balanced minimum evolution", "Desper and Gascuel 2002"),
    "upgma": ("UPGMA", "Sokal and Michener 1958"),
    "wpgma": ("WPGMA", "Sokal and Michener 1958"),
    "single": ("single-linkage clustering", "Sneath and Sokal 1973"),
    "complete": ("complete-linkage clustering", "Sneath and Sokal 1973"),
}


def _distances(draft: Draft) -> Sentences:
    settings = draft.settings
    if not isinstance(draft.data, Alignment):
        yield f"The analysis started from {draft.subject}."
        return
    measure = parse_measure(draft.values["model"], draft.data.kind)
    name = re.sub(r"\d+\.\d+", lambda number: f"{float(number[0]):.4g}", str(measure))
    if measure.spec:
        what = f"Maximum-likelihood distances under {draft.model(name)}"
    else:
        what = (
            f"The {draft.model(name, 'distances')}"
            if measure.is_corrected
            else f"Uncorrected distances ({measure.unit})"
        )
    yield f"{what} were computed from {draft.subject}, with {settings.gaps} deletion of gaps and ambiguous cells."
    if parse_measure(settings.model, draft.data.kind).model_to_fit:
        yield "The model's values were fitted by maximum likelihood on a BIONJ tree."
    if measure.uses_codons:
        yield f"Codons were read with NCBI's genetic code {settings.genetic_code}."


def distance_tree(draft: Draft) -> Sentences:
    settings = draft.settings
    yield from _distances(draft)
    method, source = _JOINING[settings.method]
    detail = f", with {settings.moves.upper()} moves from the neighbour-joining tree" * (settings.method == "bme")
    detail += ", joining tied clusters in one node" * (settings.method == "upgma" and settings.merge_ties)
    yield f"A tree was built by {method}{draft.cite(source)}{detail}."
    if settings.method in ADDITIVE_METHODS and settings.least_squares:
        yield "Its branch lengths were refitted by least squares."
    if draft.values["negative_lengths"]:
        yield f"Negative branch lengths were {'kept' if settings.keep_negative else 'set to zero'}."
    yield from draft.bootstrap()


def distance_matrix(draft: Draft) -> Sentences:
    yield from _distances(draft)
    if draft.settings.standard_errors:
        yield "The standard error of each distance was estimated."
    if draft.settings.groups:
        yield (
            "Mean distances were taken within and between given groups, as were net "
            f"distances{draft.cite('Nei and Li 1979')}."
        )


def tree_likeness(draft: Draft) -> Sentences:
    yield from _distances(draft)
    yield (
        f"The distances were checked against the four-point condition{draft.cite('Buneman 1974')}, with delta scores"
        f"{draft.cite('Holland et al. 2002')}, and against the three-point condition. They were also compared with the "
        f"path lengths of their neighbour-joining{draft.cite('Saitou and Nei 1987')} and UPGMA"
        f"{draft.cite('Sokal and Michener 1958')} trees."
    )


def network(draft: Draft) -> Sentences:
    yield from _distances(draft)
    order, spanning = draft.settings.order, draft.cite("Prim 1957")
    if order == 1:
        yield f"The taxa were linked by a minimum spanning tree{spanning}."
    else:
        yield (
            f"The taxa were linked by {order} successive minimum spanning forests{spanning} that share no link"
            f"{draft.cite('Shen and Tuszynski 2008')}."
        )


def region_tree(draft: Draft) -> Sentences:
    gaps = "unknown cells" if draft.settings.gaps_as_unknown else "a state of their own"
    yield (
        f"A region tree{draft.cite('Shen and Tuszynski 2008')} was built from {draft.subject}, reading gaps as {gaps}. "
        f"Its topology came from UPGMA{draft.cite('Sokal and Michener 1958')} on the counts of differing columns, and "
        "each branch's length is the number of columns that become stable on it."
    )
    yield from draft.bootstrap()


def _costs(draft: Draft) -> Sentences:
    settings, data = draft.settings, draft.data
    assert isinstance(data, Alignment)
    ordered = settings.ordered.strip().lower() or ("the set 'ordered'" if "ordered" in data.charsets else "none")
    unequal = [
        *[f"a transversion cost {settings.transversion_cost:g} and a transition 1"] * (settings.transversion_cost != 1),
        *["costs came from a given matrix"] * bool(settings.costs.strip()),
        *[f"these characters were ordered: {ordered}"] * (ordered != "none"),
    ]
    costs = f"All changes cost the same{draft.cite('Fitch 1971')}" if not unequal else ""
    costs = costs or f"Changes were weighted{draft.cite('Sankoff 1975')}: {joined(unequal)}"
    yield f"{costs}. Gaps were read as {'one more state' if settings.gaps == 'state' else 'missing data'}."


def _length(draft: Draft) -> str:
    values, length = draft.values, f"{draft.values['parsimony_length']:,} steps"
    if values["consistency_index"] is None or values["retention_index"] is None:
        return length
    return (
        f"{length} (consistency index {values['consistency_index']:.3f}, retention index "
        f"{values['retention_index']:.3f})"
    )


def parsimony_tree(draft: Draft) -> Sentences:
    settings, values = draft.settings, draft.values
    yield (
        f"Trees were inferred by maximum parsimony from {draft.subject}, of which "
        f"{values['informative_columns']:,} were "
        "parsimony-informative."
    )
    yield from _costs(draft)
    if settings.search == "exhaustive":
        yield "The search was exhaustive."
    elif settings.search == "branch-and-bound":
        yield f"The search was by branch and bound{draft.cite('Hendy and Penny 1982')}."
    else:
        starts = f"{settings.starts:,} " if settings.starts else ""
        ratchet = f" and the ratchet{draft.cite('Nixon 1999')}" if settings.ratchet else ""
        yield (
            f"The heuristic search used {starts}random addition orders, {settings.swapping.upper()} branch "
            f"swapping{ratchet}."
        )
    count = "at least " * values["more_trees"] + f"{values['trees']:,}"
    if values["trees"] == 1:
        yield f"It found one shortest tree, of {_length(draft)}."
    else:
        yield f"It found {count} shortest trees, of {_length(draft)}, which were summarised as their strict consensus."
    yield from draft.bootstrap()


def parsimony_score(draft: Draft) -> Sentences:
    count = len(draft.values.get("parsimony_lengths", [0]))
    trees = "a given tree" if count == 1 else f"each of {count:,} given trees"
    yield f"The parsimony length of {trees} was computed on {draft.subject}."
    yield from _costs(draft)
    yield f"The {'first ' * (count > 1)}tree needed {_length(draft)}."
