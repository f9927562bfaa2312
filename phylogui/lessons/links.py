"""Which lesson explains each method and model."""

import re

from phylogui.analysis.settings import Settings

_BY_METHOD = {
    **dict.fromkeys(("nj", "bionj", "bme"), "clustering/nj"),
    **dict.fromkeys(("upgma", "wpgma", "complete"), "clustering/upgma"),
    "single": "clustering/spanning",
    "regions": "regions/tree",
    "parsimony": "parsimony/fitch",
    "ml": "likelihood",
    "bayes": "mcmc",
}
_BY_ANALYSIS = {
    "distances": "distances",
    "tree-likeness": "clustering/conditions",
    "network": "clustering/spanning",
    "parsimony-score": "parsimony/fitch",
    "likelihood-score": "likelihood",
    "model-choice": "models/nesting",
    "dating": "trees/kinds",
    "clock-test": "clustering/conditions",
    "comparison": "trees/roots",
    "concordance": "genes/sorting",
    "species-tree": "genes/concatenation",
    "duplications": "genes/duplication",
    "recovery": "attraction",
}
_BY_DISTANCE = {
    **dict.fromkeys(("p", "differences", "jc", "f81", "poisson", "kimura", "mk"), "distances/hits"),
    **dict.fromkeys(("transitions", "transversions", "k80", "k81", "f84", "tn"), "distances/kinds"),
    **dict.fromkeys(("dn", "ds"), "distances/codons"),
    "logdet": "models/branches",
}


def lesson_for_method(settings: Settings) -> str:
    """An address for `find_lesson`, or "" if there is no lesson."""
    by_analysis = _BY_ANALYSIS.get(str(settings.__struct_config__.tag), "")
    return _BY_METHOD.get(getattr(settings, "method", ""), by_analysis)


def lesson_for_option(settings: Settings, name: str, kind: str) -> str:
    """For the present value of one option, on data of this kind."""
    value = str(getattr(settings, name)).strip().lower()
    if name == "model":
        return _for_model(value, kind, is_distance=type(settings).__module__.endswith("distance"))
    if name == "support" and value in ("bootstrap", "ufboot"):
        return "bootstrap"
    if name == "search" and value != "heuristic":
        return "parsimony/bound"
    return "parsimony/sankoff" if name in ("costs", "transversion_cost") else ""


def _for_model(model: str, kind: str, is_distance: bool) -> str:
    base = re.split(r"[+{]", model)[0]
    if "+g" in model:
        return "models/gamma"
    if is_distance and base in _BY_DISTANCE:
        return _BY_DISTANCE[base]
    if base in ("gy", "mg", "mgk"):
        return "distances/codons"
    if kind == "protein":
        return "models/pam"
    if base in ("", "auto"):
        return "distances/hits" if is_distance else "models/nesting"
    return "models/rates"
