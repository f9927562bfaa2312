"""On data simulated from the prior, do the 95% intervals hold the truth 95% of the time?

python -m tests.benchmarks.coverage [DATA SETS]
"""

import sys
from functools import partial

import numpy as np

from phylogui.analysis.bayes import BayesTree
from phylogui.analysis.bayes.samples import sampled_trees
from phylogui.analysis.run import run
from phylogui.data.tree_edits import pruned
from phylogui.methods.bayes.posterior import shortest_interval
from phylogui.methods.bayes.priors import Priors
from phylogui.methods.topology import to_tree
from phylogui.runtime.parallel import each
from tests.methods.bayes.prior_draws import ancestor_height, time_tree, unrooted_tree
from tests.samples import evolved

NAMES, COLUMNS = tuple("abcdefgh"), 300
COMMON = {"model": "JC", "rounds": 300, "chains": 1}
ROOT_HEIGHT = 0.2


def holds(result, name, truth):
    row = next(row for row in result.values["parameters"] if row["name"] == name)
    return row["low"] <= truth <= row["high"]


def unrooted(seed):
    tree = unrooted_tree(len(NAMES), 2, 1.5, np.random.default_rng(seed))
    data = evolved(to_tree(tree.back, NAMES, tree.length), COLUMNS, seed)
    result = run(data, BayesTree(branch_prior="gamma:2,1.5", seed=seed, **COMMON))
    return {"tree length": holds(result, "tree_length", tree.length.sum() / 2)}


def dated(clock, seed):
    """The root's age is drawn as the prior has it, given that it lies between 40 and 60."""
    rng = np.random.default_rng(seed)
    tree, extras = time_tree(len(NAMES), Priors(root_height_mean=ROOT_HEIGHT), rng, relaxed=clock == "relaxed")
    age, heights = 40 + rng.exponential(600) % 20, extras["heights"]
    data = evolved(pruned(to_tree(tree.back, ("stem", *NAMES), tree.length), NAMES), COLUMNS, seed)
    options = {"clock": clock, "calibrations": "root = 40 to 60", "root_height_mean": ROOT_HEIGHT}
    result = run(data, BayesTree(seed=seed, **options, **COMMON))
    trees = sampled_trees(result, data.names, 1000)
    ages = [
        each.depth.max() - each.depth[each.common_ancestor([each.labels.index(tip) for tip in "ab"])] for each in trees
    ]
    low, high = shortest_interval(np.array(ages))
    found = {
        "tree length": holds(result, "tree_length", tree.length.sum() / 2 - tree.length[0]),
        "clock rate": holds(result, "clock_rate", heights.max() / age),
        "age of the ancestor of two taxa": low <= ancestor_height(tree, heights, (0, 1)) * age / heights.max() <= high,
    }
    return found | ({"rate spread": holds(result, "rate_spread", extras["process"][2])} if clock == "relaxed" else {})


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    print(f"{count} data sets each; by chance alone a share varies by ±{196 * (0.95 * 0.05 / count) ** 0.5:.1f} points")
    for title, trial in ("unrooted", unrooted), *((clock, partial(dated, clock)) for clock in ("strict", "relaxed")):
        rows = list(each(trial, range(count)))
        for name in rows[0]:
            print(f"{title}, {name}: {np.mean([row[name] for row in rows]):.1%}", flush=True)
