"""Doubts about the data that are no reason to refuse a run, but that its result must carry."""

from collections.abc import Iterator

from phylogui.analysis.settings import Settings, TreeSettings
from phylogui.data.alignment import ORDERED, Alignment
from phylogui.methods.prepare.genes import genes_of
from phylogui.methods.prepare.strands import reversed_rows, shifted_rows, suspect_sample
from phylogui.runtime.errors import listed
from phylogui.runtime.progress import Progress


def cautions(alignment: Alignment, settings: Settings, progress: Progress) -> Iterator[str]:
    turned: set[int] = set()
    shifted: set[int] = set()
    for _, gene in genes_of(alignment):
        if gene.kind in ("dna", "protein") and (sample := suspect_sample(gene)):
            turned.update(reversed_rows(gene, progress) if reversed_rows(sample, progress) else ())
            shifted.update(shifted_rows(gene) if shifted_rows(sample) else ())
    for rows, doubt in ((turned, "reverse-complemented"), (shifted - turned, "not aligned with the others")):
        if rows:
            names = listed([alignment.names[row] for row in sorted(rows)], 3)
            yield (
                f"Caution: {names} {'are' if len(rows) > 1 else 'is'} probably {doubt}, which spoils the result. "
                "Repair this with the data check (phylogui prepare --repair)."
            )
    if ORDERED in alignment.charsets and isinstance(settings, TreeSettings) and not hasattr(settings, "ordered"):
        yield "Caution: the file has ordered characters, but only parsimony orders them."
