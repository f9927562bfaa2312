"""Draw every step of a lesson on a few sheets, to look at them.

Usage: python tests/lessons/contact_sheet.py LESSON[/PART] FOLDER [dark] [NAME=TEXT ...]
"""

import sys
from pathlib import Path

import numpy as np
from matplotlib.image import imsave

from phylogui.lessons.catalog import find_lesson
from phylogui.lessons.panels import pixels
from phylogui.plot.colors import Colors

STEPS_ON_A_SHEET = 8

if __name__ == "__main__":
    address, folder, *options = sys.argv[1:]
    shade = "dark" if "dark" in options else "light"
    colors = Colors("#1a1d21", "#e4e7eb") if shade == "dark" else Colors()
    lesson, parts = find_lesson(address)
    pictures = []
    for part in parts:
        for step in part.steps(dict(option.split("=", 1) for option in options if "=" in option)):
            pictures.append(np.pad(pixels(step.picture, colors, 900), ((2, 2), (2, 2), (0, 0)), constant_values=128))
            print(f"[{len(pictures)}] {part.name}: {step.title}\n{step.formula}\n{step.why}\n{step.question or ''}")
    pictures += [np.zeros_like(pictures[0])] * (len(pictures) % 2)
    rows = [np.hstack(pictures[first : first + 2]) for first in range(0, len(pictures), 2)]
    for number, first in enumerate(range(0, len(rows), STEPS_ON_A_SHEET // 2), 1):
        imsave(Path(folder, f"{lesson.name}-{shade}-{number}.png"), np.vstack(rows[first:][: STEPS_ON_A_SHEET // 2]))
