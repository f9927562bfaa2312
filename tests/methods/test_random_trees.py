import numpy as np
import pytest
from scipy import stats

from phylogui.formats.newick import parse_newick
from phylogui.methods.random_trees import (
    birth_death_tree,
    coalescent_tree,
    gene_tree,
    in_substitutions,
    moran_history,
)

NAMES = tuple("abcde")
DRAWS = 1500


def split_ages(tree):
    return np.sort(tree.depth.max() - tree.depth[~tree.is_tip])


@pytest.mark.parametrize("death", [0.0, 0.6])
def test_birth_death_splits_have_the_ages_of_the_point_process(death):
    """Gernhard (2008): given the origin, the ages are independent, and both have distributions in closed form."""
    rng = np.random.default_rng(1)
    shares = rng.random((DRAWS, 1)) ** (1 / len(NAMES)) * rng.random((DRAWS, len(NAMES) - 1))
    expected = np.sort(np.log((1 - death * shares) / (1 - shares)) / (1 - death))
    ages = np.array([split_ages(birth_death_tree(NAMES, 1, death, rng)) for _ in range(DRAWS)])
    assert stats.ks_2samp(ages, expected).pvalue.min() > 0.001


@pytest.mark.parametrize("draw", [coalescent_tree, lambda names, rng: moran_history(names, rng)[1]])
def test_k_lineages_of_a_population_join_at_the_rate_k_choose_2(draw):
    rng = np.random.default_rng(2)
    waits = np.diff([split_ages(draw(NAMES, rng)) for _ in range(DRAWS)], prepend=0)
    assert stats.kstest(waits * [10, 6, 3, 1], "expon").pvalue.min() > 0.001


def test_a_third_of_yule_trees_of_four_are_balanced():
    rng = np.random.default_rng(3)
    balanced = [birth_death_tree("abcd", 1, 0, rng).clade_size[1] == 2 for _ in range(DRAWS)]
    assert np.mean(balanced) == pytest.approx(1 / 3, abs=0.04)


def test_gene_trees_agree_with_their_species_as_often_as_theory_says():
    (species,), rng = parse_newick("((a:1,b:1):0.5,c:1.5);"), np.random.default_rng(4)
    genes = [gene_tree(species, rng) for _ in range(DRAWS)]
    agreeing = [set(gene.clade_names(int(np.argmax(gene.clade_size == 2)))) == {"a", "b"} for gene in genes]
    assert np.mean(agreeing) == pytest.approx(1 - 2 / 3 * np.exp(-0.5), abs=0.04)
    assert all((split_ages(gene) > [1, 1.5]).all() for gene in genes)


@pytest.mark.parametrize("spread", [0, 0.5])
def test_a_tree_gets_its_height_with_or_without_a_clock(spread):
    rng = np.random.default_rng(5)
    tree = in_substitutions(birth_death_tree(NAMES, 1, 0.9, rng), 0.3, spread, rng)
    depths = tree.depth[tree.tips]
    assert sorted(tree.tip_names) == list(NAMES) and tree.rooted
    assert depths.mean() == pytest.approx(0.3) and (np.ptp(depths) > 1e-9) == bool(spread)
