"""Writing the samples for Tracer and MrBayes."""

import re
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from phylogui.analysis.result import Result
from phylogui.gui.widgets.files import export
from phylogui.runtime.errors import Refusal, listed

_FIRST = ".run1.p"


def export_samples(parent: QWidget, result: Result, names: Sequence[str]) -> None:
    """The user names the first file. Earlier files are replaced only if that one is, which the dialog has asked."""

    def write(path: Path) -> list[str]:
        from phylogui.analysis.bayes.samples import sample_paths, write_samples

        prefix = path.with_name(re.sub(r"(\.run\d+)?\.[pt]$", "", path.name))
        paths = [each for pair in sample_paths(prefix, len(result.arrays["traces"])) for each in pair]
        taken = [each for each in paths if each.exists()]
        if taken and path not in taken:
            raise Refusal(f"The samples would replace {listed([each.name for each in taken])}. Choose another name.")
        return [f"The files are {', '.join(each.name for each in paths)}.", *write_samples(result, names, prefix)]

    export(parent, "Export samples", result.title, {"Samples for Tracer and MrBayes": _FIRST}, write)
