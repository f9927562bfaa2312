"""The runs as arrays in a result, from which they go on exactly as if they had never stopped."""

from typing import Any

import numpy as np

from phylogui.analysis.bayes.settings import BayesTree
from phylogui.analysis.likelihood.setup import Setup
from phylogui.analysis.result import Result
from phylogui.methods.bayes.mcmc import Mcmc
from phylogui.methods.bayes.priors import sampled_spec
from phylogui.methods.bayes.run import Run, Sample
from phylogui.methods.bayes.state import State, Trees
from phylogui.methods.bayes.target import Target
from phylogui.methods.likelihood.problem import Problem
from phylogui.methods.topology import Topology
from phylogui.models.model import bind
from phylogui.models.spec import parse_model

_EXTRA = "chain_extra_"


def arrays_of(mcmc: Mcmc) -> dict[str, np.ndarray]:
    """Each `sample_` array has the samples of one run after another; each `chain_` array is by run and chain."""
    runs = mcmc.runs
    columns = zip(*(sample for run in runs for sample in run.samples), strict=True)
    chains = [[_chain_arrays(state) for state in run.states] for run in runs]
    return {
        **{f"sample_{name}": np.array(column) for name, column in zip(Sample._fields, columns, strict=True)},
        **{name: np.array([[chain[name] for chain in run] for run in chains]) for name in chains[0][0]},
        **{
            f"run_{name}": np.array([getattr(run, name) for run in runs]) for name in ("steps", "gap", "tally", "round")
        },
        **{f"curvature_{number}": table for number, table in enumerate(mcmc.target.curvatures)},
        "schedule": np.array([mcmc.interval, mcmc.next_check]),
    }


def _chain_arrays(state: State) -> dict[str, Any]:
    return {
        "chain_back": state.tree.back,
        "chain_length": state.tree.length,
        "chain_x": np.concatenate([model.x for model in state.models]),
        "chain_speeds": state.speeds,
        "chain_focus": state.focus,
        **{_EXTRA + name: values for name, values in state.extras.items()},
    }


def samples_by_run(result: Result) -> list[list[Sample]]:
    samples = list(map(Sample, *(result.arrays[f"sample_{name}"] for name in Sample._fields)))
    ends = (result.arrays["run_round"] // result.arrays["schedule"][0]).cumsum().tolist()
    return [samples[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def restored(result: Result, setup: Setup, trees: Trees) -> Mcmc:
    settings, arrays = result.settings, result.arrays
    assert isinstance(settings, BayesTree)
    models = [
        bind(sampled_spec(part.request.fixed or parse_model(entry["model"])), part.sites, settings.rate_matrix)
        for part, entry in zip(setup.parts, result.values["partition_models"], strict=True)
    ]
    problem = Problem.of(setup.problem().patterns, models)
    curvatures = tuple(arrays[f"curvature_{number}"] for number in range(len(models)))
    runs = []
    for number, samples in enumerate(samples_by_run(result)):
        states = [_state(result, problem, number, chain) for chain in range(arrays["chain_focus"].shape[1])]
        steps, gap, tally, done = (arrays[f"run_{name}"][number] for name in ("steps", "gap", "tally", "round"))
        runs.append(Run(number, states, steps.copy(), float(gap), tally.copy(), int(done), samples))
    target = Target(problem, trees, settings.priors, curvatures, settings.prior_only)
    return Mcmc(target, runs, settings.seed or 0, *arrays["schedule"].tolist())


def _state(result: Result, problem: Problem, run: int, chain: int) -> State:
    own = {name: values[run, chain].copy() for name, values in result.arrays.items() if name.startswith("chain_")}
    xs = np.split(own["chain_x"], np.cumsum([len(model.x) for model in problem.models])[:-1])
    models = tuple(model.with_x(x) for model, x in zip(problem.models, xs, strict=True))
    extras = {name.removeprefix(_EXTRA): values for name, values in own.items() if name.startswith(_EXTRA)}
    tree = Topology(own["chain_back"], own["chain_length"])
    return State(tree, models, own["chain_speeds"], int(own["chain_focus"]), extras)
