"""On simulated data: are the true parameters recovered, and are well-supported splits true?

python -m tests.benchmarks.calibration
"""

import numpy as np

from phylogui.analysis.likelihood import LikelihoodTree
from phylogui.analysis.run import run
from phylogui.data.splits import inner_branches, split_keys
from phylogui.methods.simulate import model_without_data, simulate
from phylogui.runtime.parallel import each
from tests.samples import random_tree

NUCLEOTIDES = "GTR{1.5,4,0.7,1.2,5.5}+F{0.3,0.2,0.15,0.35}"
# The truth, the model that is fitted, and the number of sites.
RECOVERIES = (
    (NUCLEOTIDES + "+I{0.2}+G4{0.8}", "GTR+FO+I+G4", 5000),
    ("LG+G4{0.6}", "LG+G4", 500),
    ("GY{0.2,3}+F1X4{0.3,0.2,0.25,0.25}", "GY+F1X4", 400),
    ("MK+ASC+G4{1.5}", "MK+ASC+G4", 2000),
)
RECOVERY_TAXA, RECOVERY_RUNS = 20, 10
# Taxa, columns and mean branch length: short alignments, so that many branches are in doubt.
SUPPORTS = ((30, 200, 0.05), (30, 500, 0.01), (50, 300, 0.15))
SUPPORT_RUNS = 30
BANDS = ((0, 50), (50, 70), (70, 80), (80, 90), (90, 95), (95, 99), (99, 101), (95, 101))


def parameters(model, tree_length):
    values = {key: model[key] for key in ("dn_ds", "kappa", "alpha", "invariant") if key in model}
    if model["kind"] == "dna":
        values |= {f"rate {pair}": rate for pair, rate in model["rates"].items() if pair != "GT"}
        values |= {f"frequency {base}": share for base, share in model["frequencies"].items()}
    return values | {"tree length": tree_length}


def recover(truth, fitted, sites):
    tree, model = random_tree(RECOVERY_TAXA), model_without_data(truth, states="012")

    def estimate(seed):
        alignment = simulate(tree, model, sites, seed).alignment
        values = run(alignment, LikelihoodTree(model=fitted, effort="quick", seed=seed)).values
        return parameters(values["partitions"][0], values["tree_length"])

    estimates = list(each(estimate, range(RECOVERY_RUNS)))
    print(f"\n{fitted}: {RECOVERY_TAXA} taxa, {sites:,} sites, {RECOVERY_RUNS} data sets")
    print(f"  {'':12} {'true':>7} {'mean':>7} {'s.d.':>7} {'bias':>7} {'in s.e.':>8}")
    for name, true in parameters(model.describe(), np.nansum(tree.length)).items():
        found = np.array([values[name] for values in estimates])
        bias, spread = found.mean() - true, found.std(ddof=1)
        errors = bias / spread * len(found) ** 0.5
        print(f"  {name:12} {true:7.3f} {found.mean():7.3f} {spread:7.3f} {bias / true:+7.1%} {errors:+8.1f}")


def supports_and_truths(case):
    taxa, columns, mean_length, seed = case
    tree = random_tree(taxa, seed, mean_length)
    alignment = simulate(tree, model_without_data(NUCLEOTIDES + "+G4{0.8}"), columns, seed).alignment
    found = run(alignment, LikelihoodTree(model="GTR+F+G4", support="ufboot", seed=seed)).tree
    return np.array([found.support["ufboot"], np.isin(split_keys(found), split_keys(tree))])[:, inner_branches(found)]


def calibrate():
    cases = [(*size, 1000 * place + seed) for place, size in enumerate(SUPPORTS) for seed in range(SUPPORT_RUNS)]
    support, is_true = np.hstack(list(each(supports_and_truths, cases)))
    print(f"\nUltrafast bootstrap: {len(support):,} splits of {len(cases)} data sets")
    print(f"  {'support':8} {'splits':>7} {'mean':>7} {'true':>7}")
    for least, above in BANDS:
        if (band := (least <= support) & (support < above)).any():
            facts = f"{band.sum():7,} {support[band].mean():7.1f} {is_true[band].mean():7.1%}"
            print(f"  {f'{least}-{above - 1}':8} {facts}")


if __name__ == "__main__":
    for recovery in RECOVERIES:
        recover(*recovery)
    calibrate()
