"""Trees to draw, and a judge of the pictures that knows nothing of how their labels were placed."""

from dataclasses import replace

import numpy as np
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from phylogui.data.splits import inner_branches
from phylogui.formats.newick import parse_newick
from phylogui.plot.tree.fonts import BASELINE, outline
from phylogui.plot.tree.scene import Text
from phylogui.plot.tree.viewport import Viewport

LAYOUTS = "rectangular", "slanted", "circular", "unrooted"
VIEW = Viewport(460, 400)


def tree_of(text):
    return parse_newick(text)[0]


def supported(tree, kind="ufboot"):
    return tree.with_support(kind, np.where(inner_branches(tree), np.arange(tree.node_count) % 60 + 41.0, np.nan))


def renamed(tree, names):
    names = iter(names)
    return replace(tree, labels=tuple(label and next(names) for label in tree.labels))


def texts(scene):
    return [mark for mark in scene.marks if isinstance(mark, Text) and mark.text.strip()]


def words(scene):
    return " ".join(mark.text for mark in texts(scene))


def ink_box(mark):
    """A ring around the glyphs themselves."""
    glyphs = outline(mark.text, mark.face).transformed(Affine2D().scale(100))
    points = np.concatenate(glyphs.to_polygons()) / 100
    (left, bottom), (right, top) = points.min(axis=0), points.max(axis=0)
    place = Affine2D().translate(0, -BASELINE).scale(mark.size, -mark.size).rotate(mark.angle).translate(mark.x, mark.y)
    return place.transform([(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)])


def _near(low, high, ring):
    return np.flatnonzero(((low < ring.max(axis=0)) & (high > ring.min(axis=0))).all(axis=1))


def assert_legible(scene, frame=None, may_leave_view=False):
    """No text is cut by the edge, or touches other text or, given their frame, the branches."""
    marks = texts(scene)
    if may_leave_view:  # what lies under the key is covered by it
        marks = [mark for mark in marks if ink_box(mark)[:, 1].max() < frame.view.height]
    rings = np.reshape([ink_box(mark) for mark in marks], (-1, 5, 2))
    lines = np.empty((0, 2, 2)) if frame is None else frame.segments.ends.reshape(-1, 2, 2)
    for place, (mark, ring) in enumerate(zip(marks, rings, strict=True)):
        assert may_leave_view or ((ring >= 0) & (ring <= (scene.width, scene.height))).all(), mark
        for other in _near(rings[:place].min(axis=1), rings[:place].max(axis=1), ring):
            assert not Path(ring).intersects_path(Path(rings[other])), (mark, marks[other])
        for line in _near(lines.min(axis=1), lines.max(axis=1), ring):
            assert mark.y > frame.view.height or not Path(ring).intersects_path(Path(lines[line])), mark
