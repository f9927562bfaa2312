"""Drawing a scene with matplotlib: quickly for the screen, and with real text for files."""

from pathlib import Path as FilePath
from typing import cast

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from phylogui.formats.atomic import replacing
from phylogui.plot.tree.fonts import BASELINE, font, outline, printable
from phylogui.plot.tree.scene import Boxes, Dots, Lines, Scene, Text
from phylogui.runtime.errors import Refusal

_PIXELS_PER_INCH = 96
_LONGEST_PDF_INCHES = 200  # readers refuse larger pages
_PRINT_DPI, _LEAST_DPI, _LONGEST_PNG = 300, 72, 32_000
_PIECES_PER_PATH = 5000  # Agg gives up on a path that touches too many pixels

# Set for good, not in a context, because figures are saved in workers.
matplotlib.rcParams.update({"svg.fonttype": "none", "pdf.fonttype": 42})


class _Painter:
    """Talks to the renderer directly, since an artist for each mark would cost twenty times as much."""

    def __init__(self, renderer: RendererBase, scale: float) -> None:
        self.renderer, self.scale = renderer, scale
        self.height = renderer.get_canvas_width_height()[1]
        self.transform = Affine2D().scale(scale, -scale).translate(0, self.height)
        self.points_per_pixel = scale / cast(float, renderer.points_to_pixels(1.0))
        self.context = renderer.new_gc()
        self.context.set_capstyle("projecting")

    def paint(self, scene: Scene) -> None:
        self.boxes(Boxes(np.array([[0, 0, scene.width + 1, scene.height + 1]]), scene.paper))
        for mark in scene.marks:
            self.context.set_foreground(mark.color)
            self.context.set_linewidth(0)
            self.context.set_snap(isinstance(mark, Lines | Boxes) and None)  # None: only where all edges are upright
            match mark:
                case Lines():
                    self.lines(mark)
                case Boxes():
                    self.boxes(mark)
                case Dots():
                    self.dots(mark)
                case Text():
                    self.text(mark)
        self.context.restore()

    def lines(self, mark: Lines) -> None:
        self.context.set_linewidth(mark.width * self.points_per_pixel)
        self._pieces(mark.ends.reshape(-1, 2, 2), [Path.MOVETO, Path.LINETO], None)

    def boxes(self, mark: Boxes) -> None:
        self.context.set_linewidth(0)
        rings = mark.corners[:, [0, 1, 2, 1, 2, 3, 0, 3, 0, 1]].reshape(-1, 5, 2)
        self._pieces(rings, [Path.MOVETO, *[Path.LINETO] * 3, Path.CLOSEPOLY], mark.color)

    def dots(self, mark: Dots) -> None:
        circle = Path.unit_circle()
        self._pieces(mark.centres[:, None] + np.multiply(circle.vertices, mark.radius), circle.codes, mark.color)

    def text(self, mark: Text) -> None:
        x, y = mark.x * self.scale, (mark.y + BASELINE * mark.size) * self.scale
        y = y if self.renderer.flipy() else self.height - y
        face = self.font(mark.size * self.points_per_pixel)
        self.renderer.draw_text(self.context, x, y, printable(mark.text), face, 0)

    def font(self, size: float) -> FontProperties:
        return font(size)

    def _pieces(self, pieces: np.ndarray, codes: object, fill: str | None) -> None:
        for first in range(0, len(pieces), _PIECES_PER_PATH):
            some = pieces[first : first + _PIECES_PER_PATH]
            path = Path(some.reshape(-1, 2), np.tile(np.asarray(codes), len(some)))
            path.should_simplify = False
            self.renderer.draw_path(self.context, path, self.transform, to_rgba(fill) if fill else None)


class _SvgPainter(_Painter):
    def font(self, size: float) -> FontProperties:
        """An SVG only names its fonts, so it needs some that the reader has. These are no wider than ours."""
        return FontProperties(family=["Arial", "Liberation Sans", "Helvetica", "sans-serif"], size=size)


class _PixelPainter(_Painter):
    """Fills remembered outlines for text, and keeps lines to whole pixels, so that they are sharp."""

    def lines(self, mark: Lines) -> None:
        width = max(1, round(mark.width * self.scale))
        ends = np.floor(mark.ends * self.scale) + width % 2 / 2
        self.context.set_snap(False)
        super().lines(Lines(ends / self.scale, mark.color, width / self.scale))

    def text(self, mark: Text) -> None:
        size, baseline = mark.size * self.scale, round((mark.y + BASELINE * mark.size) * self.scale)
        place = Affine2D.from_values(size, 0, 0, size, round(mark.x * self.scale), self.height - baseline)
        self.renderer.draw_path(self.context, outline(mark.text), place, to_rgba(mark.color))


def pixels(scene: Scene, scale: float = 1.0) -> np.ndarray:
    """Rows of RGBA pixels for a screen that has `scale` of them to each of the scene's."""
    renderer = RendererAgg(max(1, round(scene.width * scale)), max(1, round(scene.height * scale)), 72)
    _PixelPainter(renderer, scale).paint(scene)
    return np.asarray(renderer.buffer_rgba())


_PAINTERS = {".svg": _SvgPainter, ".pdf": _Painter, ".png": _PixelPainter}


class _SceneArtist(Artist):
    def __init__(self, scene: Scene, painter: type[_Painter]) -> None:
        super().__init__()
        self._scene, self._painter = scene, painter

    def draw(self, renderer: RendererBase) -> None:
        self._painter(renderer, renderer.get_canvas_width_height()[0] / self._scene.width).paint(self._scene)


def save_scene(scene: Scene, path: FilePath) -> None:
    """Write the format that the extension names."""
    from matplotlib.figure import Figure

    extension = path.suffix.lower()
    if extension not in _PAINTERS:
        raise Refusal(f"{path.name}: a figure's name must end in .svg, .pdf or .png.")
    inches = np.array([scene.width, scene.height]) / _PIXELS_PER_INCH
    if extension == ".pdf":
        inches *= min(1, _LONGEST_PDF_INCHES / inches.max())
    dpi = min(_PRINT_DPI, int(_LONGEST_PNG / inches.max())) if extension == ".png" else _LEAST_DPI
    if dpi < _LEAST_DPI:
        raise Refusal(f"{path.name}: this tree is too tall for a PNG with readable names. Export it as SVG or PDF.")
    figure = Figure(tuple(inches), facecolor=scene.paper)
    figure.add_artist(_SceneArtist(scene, _PAINTERS[extension]))
    with replacing(path) as file:
        figure.savefig(file, format=extension[1:], dpi=dpi)
