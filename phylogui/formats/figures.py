"""The formats that figures are written in."""

from pathlib import Path

from phylogui.runtime.errors import Refusal

FIGURE_FORMATS = {"SVG": ".svg", "PDF": ".pdf", "PNG": ".png"}


def figure_format(path: Path) -> str:
    if path.suffix.lower() not in FIGURE_FORMATS.values():
        raise Refusal(f"{path.name}: a figure's name must end in .svg, .pdf or .png.")
    return path.suffix[1:].lower()
