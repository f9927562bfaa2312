"""Nei and Gojobori's dN and dS, codon by codon."""

from collections.abc import Iterator

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.data.genetic_code import GeneticCode, genetic_code
from phylogui.lessons.lesson import Step, ask, ask_number, number
from phylogui.lessons.panels import Panel, beside
from phylogui.lessons.tables import Cell, table_panel
from phylogui.lessons.topics.distances.corrections import jc_text, measured
from phylogui.lessons.words import short
from phylogui.methods.distance.codons import codon_pair_counts
from phylogui.models.sites import encode
from phylogui.plot.colors import BLUE, VERMILION
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress


class _Pair:
    """The codons that are definite in both sequences. `counts` has the rows S, N, Sd and Nd."""

    def __init__(self, alignment: Alignment, code: int) -> None:
        sites = encode(alignment, "codon", code)
        self.places = np.flatnonzero((sites.codes < sites.state_count).all(axis=0))
        if not len(self.places):
            raise Refusal("The two sequences have no codon that is known in both. Use others.")
        one, other = states = sites.codes[:, self.places]
        self.names = [short(name) for name in alignment.names]
        self.codons = np.array(sites.state_names)[states]
        self.residues = np.array(list(sites.amino_acids))[states]
        self._tables = [codon_pair_counts(sites.state_names, sites.amino_acids, silent) for silent in (True, False)]
        self.counts = np.array([table[one, other, field] for field in (1, 3) for table in self._tables])
        self.own_sites = [table[one, one, 1] for table in self._tables]

    def panel(self, rows: int, upto: int | None = None, marked: int | None = None) -> Panel:
        """The first `rows` of the counts; the differences only `upto` some codon."""
        cells = [*self.codons.tolist(), [a if a == b else f"{a}/{b}" for a, b in self.residues.T]]
        tints: dict[Cell, str] = {}
        for row, values in enumerate(self.counts[:rows]):
            shown = values[: upto if row > 1 else None]
            cells.append(
                [number(value, 3) if value or row < 2 else "" for value in shown] + [""] * (len(values) - len(shown))
            )
            if row > 1:
                tints |= {(3 + row, int(column)): (BLUE, VERMILION)[row - 2] for column in np.flatnonzero(shown)}
        names = [*self.names, "amino acid", "S sites", "N sites", "S differences", "N differences"][: len(cells)]
        framed = [] if marked is None else [(0, marked), (1, marked)]
        return table_panel(cells, names, [str(place + 1) for place in self.places], marked=framed, tints=tints)


def _neighbours(codon: str, code: GeneticCode) -> Panel:
    cells = []
    tints: dict[Cell, str] = {}
    for position in range(3):
        changed = [codon[:position] + base + codon[position + 1 :] for base in "ACGT" if base != codon[position]]
        residues = [code.amino_acid(each) for each in changed]
        same = [residue == code.amino_acid(codon) for residue in residues]
        cells.append(
            [f"{each} {residue.replace('*', 'stop')}" for each, residue in zip(changed, residues, strict=True)]
        )
        cells[-1].append(f"{sum(same)}/3")
        tints |= {(position, column): BLUE for column in range(3) if same[column]}
    title = f"One change away from {codon}, which codes for {code.amino_acid(codon)}"
    return table_panel(cells, [f"position {place}" for place in (1, 2, 3)], ["", "", "", "silent"], title, tints=tints)


def steps(progress: Progress, alignment: Alignment, code: int) -> Iterator[Step]:
    pair = _Pair(alignment, code)
    example = int(pair.own_sites[0].argmax())
    silent, replacing = (sites[example] for sites in pair.own_sites)
    yield Step(
        "Some changes leave the protein as it is",
        beside(_neighbours(pair.codons[0, example], genetic_code(code))),
        f"synonymous sites: S = {round(3 * silent)} / 3 = {number(silent, 3)}\n"
        f"non-synonymous sites: N = {round(3 * replacing)} / 3 = {number(replacing, 3)}",
        "A synonymous, or silent, change keeps the amino acid. Each position of a codon counts as a synonymous site "
        "by the share of its three changes that are silent. Changes to a stop count as neither kind.",
    )
    raw = pair.counts[:2].sum(axis=1)
    columns = 3 * len(pair.places)
    sites = raw * columns / raw.sum()
    yield Step(
        "Count the sites of each kind",
        beside(pair.panel(2)),
        "the first codon starts in column 1\n"
        f"sums: S = {number(raw[0])}, N = {number(raw[1])}\n"
        f"scaled to add up to {columns} sites: S = {number(sites[0])}, N = {number(sites[1])}",
        "Each column has the mean of its two codons. Most sites are non-synonymous, so plain counts of the two kinds "
        "of difference could not be compared. Codons with a gap, an ambiguous base or a final stop are left out.",
    )
    for place in np.flatnonzero(pair.codons[0] != pair.codons[1]).tolist():
        yield _difference(pair, place)
    yield _distances(pair, sites, [measured(alignment, name, code)[0] for name in ("dS", "dN")])


def _difference(pair: _Pair, place: int) -> Step:
    (one, other), (silent, replacing) = pair.codons[:, place], pair.counts[2:, place]
    first, second = pair.residues[:, place]
    if is_single := round(silent + replacing) == 1:
        kind = "synonymous" if silent else "non-synonymous"
        why = f"The amino acid {'stays the same' if silent else 'changes'}, so this difference is {kind}."
        question = ask(f"What kind of difference is {one} to {other}?", kind, ("synonymous", "non-synonymous"))
    else:
        why = (
            "The codons differ in several positions, and the order of the changes is unknown. The counts are the mean "
            "over all the orders that pass through no stop codon."
        )
        question = ask_number(f"How many differences are there between {one} and {other}?", silent + replacing, 1, 2, 3)
    return Step(
        f"Codon {pair.places[place] + 1}: {kind if is_single else 'several differences'}",
        beside(pair.panel(4, place + 1, place)),
        f"{one} ({first}) ↔ {other} ({second})\n"
        f"S differences = {number(silent, 3)}, N differences = {number(replacing, 3)}",
        why,
        question,
    )


def _distances(pair: _Pair, sites: np.ndarray, found: list[float]) -> Step:
    lines = []
    for kind, differences, count, distance in zip("SN", pair.counts[2:].sum(axis=1), sites, found, strict=True):
        if count:
            lines.append(f"p{kind} = {number(differences)} / {number(count)} = {number(differences / count)}")
        lines.append(f"d{kind} = {jc_text(differences / count, distance)}" if count else f"d{kind} has no sites")
    has_ratio = found[0] > 0 and np.isfinite(found).all()
    return Step(
        "dN and dS",
        beside(pair.panel(4)),
        "\n".join([*lines, f"dN/dS = {number(found[1] / found[0], 3)}" if has_ratio else "dN/dS is undefined"]),
        "Silent changes are nearly neutral, and serve as the yardstick. dN/dS below 1 suggests that selection removes "
        "changes of the protein; above 1, that it favours them. So few codons can only hint at either.",
        outcome=tuple(found),
    )
