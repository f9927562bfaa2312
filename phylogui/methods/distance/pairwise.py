"""From an alignment to the distance of every pair."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import MISSING, Alphabet
from phylogui.data.genetic_code import STANDARD
from phylogui.data.patterns import column_patterns
from phylogui.data.symbol_counts import count_symbols
from phylogui.methods.bootstrap import Undefined
from phylogui.methods.distance.codons import codon_pair_counts
from phylogui.methods.distance.counts import Meetings, pair_sums, pair_tables
from phylogui.methods.distance.formulas import FORMULAS, Context, log_det, standard_error
from phylogui.methods.distance.measures import Measure
from phylogui.methods.distance.triangle import empty_triangle, for_blocks, pair_at, pair_count, span
from phylogui.models.sites import Sites, encode
from phylogui.runtime.progress import Progress

_PAIRS_PER_BLOCK = 1 << 16  # so that a block's arrays stay in the cache
_STEPS_PER_BLOCK = 1 << 25  # so that Stop is heard


class _Block(NamedTuple):
    """For each pair in some rows: the distance, its standard error if wanted, and the number of compared sites."""

    distances: np.ndarray
    errors: np.ndarray | None
    sites: np.ndarray | int


_Estimator = tuple[Callable[[range], _Block], int]  # with the steps that one pair costs


@dataclass(frozen=True)
class Recipe:
    """How to measure. With `complete`, only sites that are definite in all taxa count."""

    measure: Measure
    complete: bool = False
    genetic_code: int = STANDARD
    user_matrix: str = ""
    refuses: bool = True  # otherwise a pair that has no distance gets NaN


def distances(alignment: Alignment, recipe: Recipe, progress: Progress, errors: np.ndarray | None = None) -> np.ndarray:
    """The lower triangle. Standard errors go into the triangle `errors`, if given. Raises `Undefined`."""
    triangle = empty_triangle(alignment.taxon_count)
    estimate, cost = _estimator(alignment, recipe, errors is not None, progress)

    def fill(rows: range) -> None:
        with np.errstate(all="ignore"):
            block = estimate(rows)
            triangle[span(rows)] = block.distances
        if recipe.refuses and not (np.all(block.sites) and np.isfinite(triangle[span(rows)].max())):
            raise _undefined(alignment, recipe.measure, rows, triangle[span(rows)], block.sites)
        if errors is not None:
            errors[span(rows)] = block.errors

    for_blocks(fill, alignment.taxon_count, min(_PAIRS_PER_BLOCK, _STEPS_PER_BLOCK // (cost + 1)), progress)
    return triangle


def disjoint_counts(alignment: Alignment, masks_of: Callable[[Alphabet], np.ndarray], progress: Progress) -> np.ndarray:
    """For each pair, the number of columns in which the two cells' masks share no bit."""
    triangle, meetings = empty_triangle(alignment.taxon_count), _meetings(alignment, masks_of, progress)

    def fill(rows: range) -> None:
        triangle[span(rows)] = alignment.column_count - meetings(rows)

    for_blocks(fill, alignment.taxon_count, _PAIRS_PER_BLOCK, progress)
    return triangle


def without_stops(alignment: Alignment, genetic_code: int) -> Alignment:
    """With final stop codons unknown, so that resampling cannot move them inside the gene."""
    sites = encode(alignment, "codon", genetic_code)
    definite = np.repeat(sites.codes < sites.state_count, 3, axis=1)
    return replace(alignment, cells=np.where(definite, alignment.cells, np.uint8(MISSING)))


def _undefined(
    alignment: Alignment, measure: Measure, rows: range, values: np.ndarray, sites: np.ndarray | int
) -> Undefined:
    unshared = np.broadcast_to(np.equal(sites, 0), len(values))
    place = int((unshared | ~np.isfinite(values)).argmax())
    one, other = (alignment.names[taxon] for taxon in pair_at(span(rows).start + place))
    if unshared[place]:
        site = {"dS": "synonymous site", "dN": "codon"}.get(measure.name, "codon" if measure.uses_codons else "column")
        return Undefined(
            f"'{one}' and '{other}' have no {site} in which both are known, so they have no distance. Leave out one "
            "of them, or use maximum likelihood or parsimony, which need no distances."
        )
    return Undefined(
        f"'{one}' and '{other}' differ too much for a {measure.title} distance: they are saturated. Check that they "
        "are aligned, leave out one of them, use the p distance, or use maximum likelihood or parsimony."
    )


def _estimator(alignment: Alignment, recipe: Recipe, with_errors: bool, progress: Progress) -> _Estimator:
    measure = recipe.measure
    if not measure.spec and measure.name in FORMULAS:
        return _by_formula(alignment, recipe, with_errors, progress)
    sites = encode(alignment, "codon" if measure.uses_codons else alignment.kind, recipe.genetic_code)
    states = np.minimum(sites.codes, sites.state_count).astype(np.uint8)
    if recipe.complete:
        states = states.take(_complete((states < sites.state_count).all(axis=0)), axis=1)
    if measure.name in ("dN", "dS"):
        return _by_codon_counts(states, sites, measure.name == "dS", with_errors)
    return _by_tables(states, sites, recipe, with_errors)


def _complete(is_complete: np.ndarray) -> np.ndarray:
    if not is_complete.any():
        raise Undefined("Every column has a gap or an unknown cell, so complete deletion leaves none. Use pairwise.")
    return np.flatnonzero(is_complete)


def complete_columns(alignment: Alignment) -> np.ndarray:
    """Which columns are definite in all taxa."""
    is_complete = np.ones(alignment.column_count, bool)
    for alphabet, columns in alignment.typed_columns():
        for code, count in count_symbols(alignment.cells[:, columns]).items():
            is_complete[columns] &= (count == 0) | (alphabet.indices[code] >= 0)
    return is_complete


def _meetings(
    alignment: Alignment, masks_of: Callable[[Alphabet], np.ndarray], progress: Progress
) -> Callable[[range], np.ndarray | int]:
    first, *others = (
        Meetings(alignment.cells[:, columns], masks_of(alphabet), progress)
        for alphabet, columns in alignment.typed_columns()
    )
    return lambda rows: sum((other(rows) for other in others), first(rows))


def _pooled(groups: str) -> Callable[[Alphabet], np.ndarray]:
    """Masks under which two definite cells meet if they are equal, or in the same one of these groups of states."""

    def masks_of(alphabet: Alphabet) -> np.ndarray:
        bit = {state: 1 << number for number, state in enumerate(alphabet.states)}
        bit |= {state: bit[group[0]] for group in groups.split() for state in group}
        return np.array([*bit.values(), 0], np.uint64)[alphabet.indices]

    return masks_of


def _frequencies(alignment: Alignment, measure: Measure) -> np.ndarray:
    if not FORMULAS[measure.name].uses_frequencies:
        size = encode(alignment, "standard").state_count if measure.name == "MK" else 4
        return np.full(size, 1 / size)
    counts = np.zeros(5)
    for code, count in count_symbols(alignment.cells).items():
        counts[alignment.alphabet.indices[code]] += count.sum()
    return counts[:4] / max(counts[:4].sum(), 1)


def _by_formula(alignment: Alignment, recipe: Recipe, with_errors: bool, progress: Progress) -> _Estimator:
    formula = FORMULAS[recipe.measure.name]
    context = Context(_frequencies(alignment, recipe.measure), recipe.measure.alpha)
    if recipe.complete:
        alignment = replace(alignment, charsets={}).take_columns(_complete(complete_columns(alignment)))
    compared = _meetings(alignment, lambda alphabet: alphabet.indices >= 0, progress)
    equal, *alike = (_meetings(alignment, _pooled(groups), progress) for groups in ("", *formula.changes))

    def evaluate(sites: np.ndarray | int, matches: np.ndarray, changes: list[np.ndarray]) -> _Block:
        shares = [count / sites for count in (*changes, sites - sum(changes, matches))]
        values = formula.function(context, *shares)
        errors = standard_error(formula.function, context, shares, np.asarray(sites)) if with_errors else None
        if formula.counts:
            return _Block(np.rint(values * sites), None if errors is None else errors * sites, sites)
        return _Block(values, errors, sites)

    def estimate(rows: range) -> _Block:
        sites, matches = compared(rows), np.broadcast_to(equal(rows), pair_count(rows))
        if isinstance(sites, int) and sites < len(matches) and not (alike or with_errors):
            every_case = evaluate(sites, np.arange(sites + 1), [])  # fewer logarithms than one for each pair
            return _Block(every_case.distances.take(matches), None, sites)
        return evaluate(sites, matches, [meetings(rows) - matches for meetings in alike])

    return estimate, alignment.column_count // 64


def _by_codon_counts(states: np.ndarray, sites: Sites, synonymous: bool, with_errors: bool) -> _Estimator:
    counts = codon_pair_counts(sites.state_names, sites.amino_acids, synonymous)
    function, context = FORMULAS["JC"].function, Context(np.full(4, 0.25))

    def estimate(rows: range) -> _Block:
        codons, wanted, every, differences = pair_sums(states, counts, rows.start, rows.stop).T
        wanted = np.nan_to_num(wanted * 3 * codons / every)  # as in PAML, a codon has three sites in all
        shares = [differences / wanted]
        errors = standard_error(function, context, shares, wanted) if with_errors else None
        return _Block(function(context, *shares), errors, wanted)

    return estimate, 4 * states.shape[1]


def _by_tables(states: np.ndarray, sites: Sites, recipe: Recipe, with_errors: bool) -> _Estimator:
    from phylogui.methods.distance.likelihood import most_likely, tabulated
    from phylogui.models.model import bind

    patterns, weights, _ = column_patterns(states)
    size, spec = sites.state_count, recipe.measure.spec
    slopes = tabulated(bind(spec, sites, recipe.user_matrix).process()) if spec else None

    def estimate(rows: range) -> _Block:
        tables = pair_tables(patterns, weights.astype(float), size, rows.start, rows.stop)
        definite = tables[:, :size, :size]
        values = most_likely(tables, slopes) if slopes else log_det(definite, with_errors)
        return _Block(*values, definite.sum(axis=(1, 2)))

    return estimate, len(weights) + 100 * size**2
