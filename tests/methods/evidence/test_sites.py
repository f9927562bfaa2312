from importlib.resources import files

import numpy as np
import pytest

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import DNA, PROTEIN
from phylogui.formats.files import read_alignment
from phylogui.formats.newick import parse_newick
from phylogui.methods.evidence import sites
from phylogui.methods.evidence.sites import branch_evidence, percentages, site_concordance
from tests.methods.compare.naive_quartets import quartets_around, ragged
from tests.samples import evolved, random_tree

PRIMATES = (
    "(Saimiri_sciureus,(Tarsius_syrichta,Lemur_catta),((M_sylvanus,(M_fascicularis,(Macaca_fuscata,M_mulatta))),"
    "(Hylobates,(Pongo,(Gorilla,(Homo_sapiens,Pan))))));"
)


@pytest.mark.parametrize("seed", range(6))
def test_the_counts_are_those_of_every_quartet(seed, monkeypatch):
    monkeypatch.setattr(sites, "_CELLS_AT_ONCE", 500)
    rng, tree = np.random.default_rng(seed), ragged(9, seed, resolve=1 - seed % 2 * 0.4)
    letters, alphabet = ("ACGTAC-N", DNA) if seed < 4 else ("ARWVARX-", PROTEIN)
    rows = {f"t{k}": "".join(rng.choice(list(letters), 40)) for k in range(10)}
    alignment = Alignment.from_rows(rows, list(rows.values()), alphabet)
    means = site_concordance(alignment, tree)
    for node in np.flatnonzero(~tree.is_tip)[1:]:
        expected, quartets = np.zeros((4, 40)), quartets_around(tree, node)
        for quartet in quartets:
            for column, (a, b, c, d) in enumerate(zip(*map(rows.get, quartet), strict=True)):
                if {a, b, c, d} <= set(alphabet.states):
                    expected[:, column] += a == b != c == d, a == c != b == d, a == d != b == c, 1
        found = branch_evidence(alignment, tree, node)
        assert [*found.decides.tolist(), found.known.tolist()] == expected.tolist()
        assert means[:, node] == pytest.approx(expected[:3].sum(axis=1) / len(quartets))


def test_one_branch_of_a_tall_alignment_agrees_with_all_branches():
    tree = random_tree(400, 1, 0.02)
    alignment, node = evolved(tree, 50), int(np.flatnonzero(tree.clade_size > 20)[3])
    assert branch_evidence(alignment, tree, node).concordance == pytest.approx(
        percentages(site_concordance(alignment, tree))[:, node]
    )


def test_the_primates_agree_with_iqtree():
    """Its values come from `iqtree2 -t TREE -s ALIGNMENT --scf 2000`, which samples the quartets."""
    (tree,) = parse_newick(PRIMATES)
    counts = site_concordance(read_alignment(files("phylogui.resources") / "examples/primates.fasta"), tree)[
        :, ~tree.is_tip
    ][:, 1:]
    assert percentages(counts)[0] == pytest.approx(
        [51.52, 43.53, 67.75, 53.02, 63.28, 51.46, 44.9, 58.08, 43.62], abs=0.6
    )
    assert counts.sum(axis=0) == pytest.approx([81.9, 83.2, 88.6, 49.1, 32.7, 77.0, 60.4, 61.1, 45.7], abs=0.3)


def test_a_column_needs_half_its_quartets_for_a_verdict():
    (tree,) = parse_newick("((a,b),c,(d,(e,f)));")
    alignment = Alignment.from_rows("abcdef", ["AAAA", "ACAA", "CACA", "CCCA", "CCAA", "CCAA"])
    assert branch_evidence(alignment, tree, 1).verdicts.tolist() == [0, 1, -1, -1]
