"""Drawing a scene with matplotlib: quickly for the screen, and with real text for files."""

from math import cos, degrees, sin
from pathlib import Path as FilePath
from typing import TYPE_CHECKING, BinaryIO, cast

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
from phylogui.formats.figures import figure_format
from phylogui.plot.tree.fonts import BASELINE, font, named_font, outline, printable
from phylogui.plot.tree.scene import Boxes, Dots, Face, Lines, Scene, Shapes, Text
from phylogui.runtime.errors import Refusal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PIXELS_PER_INCH = 96
PRINT_DPI = 300
_LONGEST_PDF_INCHES = 200  # readers refuse larger pages
_LEAST_DPI, _LONGEST_PNG, _MOST_PNG_PIXELS = 72, 32_000, 150e6
_PIECES_PER_PATH = 5000  # Agg gives up on a path that touches too many pixels
_TRIANGLE = Path.unit_regular_polygon(3)
_SYMBOLS = (
    Path.unit_circle(),
    Path.unit_regular_polygon(4).transformed(Affine2D().rotate_deg(45).scale(1.25)),
    _TRIANGLE.transformed(Affine2D().scale(1.3, -1.3)),
    Path.unit_regular_polygon(4).transformed(Affine2D().scale(1.25)),
    _TRIANGLE.transformed(Affine2D().scale(1.3)),
)

# Set for good, not in a context, because figures are saved in workers.
matplotlib.rcParams.update({"svg.fonttype": "none", "pdf.fonttype": 42})


class _Painter:
    """Talks to the renderer directly, since an artist for each mark would cost twenty times as much.

    The scene's top left corner goes to (left, top), counted from the renderer's bottom left.
    """

    def __init__(self, renderer: RendererBase, scale: float, left: float, top: float) -> None:
        self.renderer, self.scale, self.left, self.top = renderer, scale, left, top
        self.transform = Affine2D().scale(scale, -scale).translate(left, top)
        self.points_per_pixel = scale / cast(float, renderer.points_to_pixels(1.0))
        self.context = renderer.new_gc()

    def paint(self, scene: Scene) -> None:
        for mark in (Boxes(np.array([[0, 0, scene.width + 1, scene.height + 1]]), scene.paper), *scene.marks):
            edge = mark.outline if isinstance(mark, Shapes | Dots) else ""
            self.context.set_foreground(edge or mark.color)
            self.context.set_linewidth(self.points_per_pixel if edge else 0)
            self.context.set_snap(isinstance(mark, Boxes) and None)  # None: only where all edges are upright
            match mark:
                case Lines():
                    self.lines(mark)
                case Boxes():
                    rings = mark.corners[:, [0, 1, 2, 1, 2, 3, 0, 3, 0, 1]].reshape(-1, 5, 2)
                    self._pieces(rings, [Path.MOVETO, *[Path.LINETO] * 3, Path.CLOSEPOLY], mark.color)
                case Shapes():
                    self.shapes(mark)
                case Dots():
                    symbol = _SYMBOLS[mark.symbol % len(_SYMBOLS)]
                    rings = mark.centres[:, None] + np.multiply(symbol.vertices, mark.radius)
                    self._pieces(rings, symbol.codes, mark.color)
                case Text():
                    self.text(mark)
        self.context.restore()

    def lines(self, mark: Lines) -> None:
        self.context.set_foreground(to_rgba(mark.color, mark.opacity), isRGBA=True)
        self.context.set_linewidth(mark.width * self.points_per_pixel)
        is_thin = mark.width * self.scale < 2 and isinstance(self.renderer, RendererAgg)  # round ends are slow there
        self.context.set_capstyle(
            "butt" if mark.opacity < 1 else "projecting" if is_thin or _is_square(mark) else "round"
        )
        self._pieces(mark.ends.reshape(-1, 2, 2), [Path.MOVETO, Path.LINETO], None)

    def shapes(self, mark: Shapes) -> None:
        if len(mark.sizes):
            stops = np.cumsum(mark.sizes)
            codes = np.full(len(mark.points), Path.LINETO)
            codes[stops - mark.sizes] = Path.MOVETO
            closed = np.insert(mark.points, stops, mark.points[stops - mark.sizes], axis=0)
            self._draw(Path(closed, np.insert(codes, stops, Path.CLOSEPOLY)), mark.color)

    def text(self, mark: Text) -> None:
        x, y = self._baseline(mark)
        y = self.renderer.get_canvas_width_height()[1] - y if self.renderer.flipy() else y
        face = self.font(mark.size * self.points_per_pixel, mark.face)
        self.renderer.draw_text(self.context, x, y, printable(mark.text), face, -degrees(mark.angle))

    def font(self, size: float, face: Face) -> FontProperties:
        return font(size, face)

    def _baseline(self, mark: Text) -> tuple[float, float]:
        drop = BASELINE * mark.size
        x, y = mark.x - drop * sin(mark.angle), mark.y + drop * cos(mark.angle)
        return self.left + x * self.scale, self.top - y * self.scale

    def _pieces(self, pieces: np.ndarray, codes: object, fill: str | None) -> None:
        for first in range(0, len(pieces), _PIECES_PER_PATH):
            some = pieces[first : first + _PIECES_PER_PATH]
            self._draw(Path(some.reshape(-1, 2), np.tile(np.asarray(codes), len(some))), fill)

    def _draw(self, path: Path, fill: str | None) -> None:
        path.should_simplify = False
        self.renderer.draw_path(self.context, path, self.transform, to_rgba(fill) if fill else None)


def _is_square(mark: Lines) -> bool:
    x0, y0, x1, y1 = mark.ends.T
    return bool(((x0 == x1) | (y0 == y1)).all())


class _SvgPainter(_Painter):
    def font(self, size: float, face: Face) -> FontProperties:
        return named_font(size, face)


class _PixelPainter(_Painter):
    """Fills remembered outlines for text, and keeps level and upright lines to whole pixels, so that they are sharp."""

    def lines(self, mark: Lines) -> None:
        if _is_square(mark) and self.scale > 0.7:
            width = max(1, round(mark.width * self.scale))
            ends = np.floor(mark.ends * self.scale) + width % 2 / 2
            mark = mark._replace(ends=ends / self.scale, width=width / self.scale)
        super().lines(mark)

    def text(self, mark: Text) -> None:
        x, y = self._baseline(mark)
        along, across = (mark.size * self.scale * turn(mark.angle) for turn in (cos, sin))
        x, y = (x, y) if mark.angle else (round(x), round(y))
        place = Affine2D.from_values(along, -across, across, along, x, y)
        self.renderer.draw_path(self.context, outline(mark.text, mark.face), place, to_rgba(mark.color))


def pixels(scene: Scene, scale: float = 1.0) -> np.ndarray:
    """Rows of RGBA pixels for a screen that has `scale` of them to each of the scene's."""
    height = max(1, round(scene.height * scale))
    renderer = RendererAgg(max(1, round(scene.width * scale)), height, 72)
    _PixelPainter(renderer, scale, 0, height).paint(scene)
    return np.asarray(renderer.buffer_rgba())


class _SceneArtist(Artist):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._scene = scene

    def draw(self, renderer: RendererBase) -> None:
        is_svg = self.figure.canvas.get_default_filetype() == "svg"
        painter = _PixelPainter if isinstance(renderer, RendererAgg) else _SvgPainter if is_svg else _Painter
        (left, top), (right, _) = self.get_transform().transform([(0, 0), (self._scene.width, 0)])
        painter(renderer, (right - left) / self._scene.width, left, top).paint(self._scene)


def add_scene(axes: "Axes", scene: Scene) -> None:
    """Draw into these axes, whose data coordinates become the scene's pixels, so that more can be drawn on top."""
    axes.set(xlim=(0, scene.width), ylim=(scene.height, 0), aspect="equal")
    axes.set_axis_off()
    axes.add_artist(_SceneArtist(scene))


def save_scene(scene: Scene, path: FilePath, dpi: int = PRINT_DPI) -> list[str]:
    """Write the format that the extension names. Returns remarks for the user."""
    extension = figure_format(path)
    with replacing(path) as file:
        return write_scene(scene, file, extension, dpi)


def write_scene(scene: Scene, file: BinaryIO, extension: str, dpi: int = PRINT_DPI) -> list[str]:
    from matplotlib.figure import Figure

    inches, remarks = np.array([scene.width, scene.height]) * scene.shrink / PIXELS_PER_INCH, []
    if extension == "pdf" and inches.max() > _LONGEST_PDF_INCHES:
        inches *= _LONGEST_PDF_INCHES / inches.max()
        remarks.append(f"The page was scaled down to {_LONGEST_PDF_INCHES} inches, the most that PDF readers take.")
    if extension == "png" and dpi > (most := most_dpi(scene)):
        if most < _LEAST_DPI:
            raise Refusal("This figure is too large for a PNG. Export it as SVG or PDF, or on a smaller page.")
        dpi = most
        remarks.append(f"The figure is so large that it has only {dpi} pixels per inch.")
    figure = Figure(tuple(inches), facecolor=scene.paper)
    add_scene(figure.add_axes((0, 0, 1, 1)), scene)
    figure.savefig(file, format=extension, dpi=dpi)
    return remarks


def most_dpi(scene: Scene) -> int:
    inches = np.array([scene.width, scene.height]) * scene.shrink / PIXELS_PER_INCH
    return int(min(_LONGEST_PNG / inches.max(), (_MOST_PNG_PIXELS / inches.prod()) ** 0.5))
