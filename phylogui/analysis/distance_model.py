"""Estimating the values that a distance's model leaves free, such as the rates of GTR or the shape of +G."""

from dataclasses import replace

import numpy as np

from phylogui.data.alignment import Alignment
from phylogui.methods.distance.measures import Measure, parse_measure
from phylogui.methods.distance.pairwise import Recipe, distances
from phylogui.methods.distance.trees import joined_tree
from phylogui.methods.likelihood.engine import Likelihood
from phylogui.methods.likelihood.fit import fit
from phylogui.methods.likelihood.problem import Patterns, Problem
from phylogui.methods.topology import from_tree
from phylogui.models.model import bind
from phylogui.models.sites import encode
from phylogui.models.spec import parse_model
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress

_MOST_TAXA = 200
_TOLERANCE = 0.01


def fitted(recipe: Recipe, alignment: Alignment, progress: Progress) -> Recipe:
    """Fit by maximum likelihood on a BIONJ tree, since one pair of sequences says little about rates among sites."""
    measure, spec = recipe.measure, recipe.measure.model_to_fit
    assert spec
    if alignment.taxon_count < 3:
        raise Refusal(
            f"The values of {measure.title} cannot be estimated from two sequences. Give them in braces, as in "
            "HKY{4}+G{0.5}, or use a distance that has none, such as TN or Poisson."
        )
    progress.report(0, f"Fitting {measure.title}")
    sites = encode(alignment, spec.kind, recipe.genetic_code)
    rows = np.linspace(0, alignment.taxon_count - 1, min(alignment.taxon_count, _MOST_TAXA)).round().astype(int)
    sample, quiet = alignment.take_rows(rows), progress.silent()
    tree = joined_tree(distances(sample, Recipe(Measure("p")), quiet), sample.names, "bionj", quiet)
    likelihood = Likelihood(Problem.of([Patterns.of(sites, rows)], [bind(spec, sites, recipe.user_matrix)]), quiet)
    likelihood.load(from_tree(tree, sample.names))
    likelihood.fit_lengths(1.0, rounds=3)
    fit(likelihood, _TOLERANCE)
    progress.check()
    model = likelihood.problem.models[0]
    if not measure.spec:
        text = str(replace(measure, alpha=model.describe()["alpha"]))
    elif spec.frequencies == "FQ":  # the fitted string may leave it implied, which would name a formula
        text = str(replace(parse_model(model.fitted), frequencies="FQ"))
    else:
        text = model.fitted
    progress.log(f"Fitted on a BIONJ tree of {len(rows):,} sequences: {text}")
    return replace(recipe, measure=parse_measure(text, alignment.kind))
