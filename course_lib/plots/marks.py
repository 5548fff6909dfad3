"""The marks that pictures are made of. Each draws on one panel's axes."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike
from PIL import Image

from course_lib.plots import style
from course_lib.validation import Floats, Integers


def line(axes: Axes, x: ArrayLike, y: ArrayLike, color: str = style.INK, **look: Any) -> None:
    """A curve; quicker than `axes.plot`, which also works out new limits."""
    axes.add_artist(Line2D(x, y, color=color, **look))


def dots(axes: Axes, X: ArrayLike, color: str = style.GREY, size: float = 5, **look: Any) -> None:
    """(N, 2) points in one colour. `look` may hold `marker`, `mec` and `mew`, as for a line."""
    axes.add_artist(_Stamps(np.asarray(X, dtype=float)[:, :2], color, size, **look))


def dot_size(n_points: int) -> float:
    """Smaller dots for more points, so that they do not merge into one blot."""
    return 5 if n_points <= 1000 else 3


def clusters(axes: Axes, X: Floats, labels: Integers, size: float = 5, **look: Any) -> None:
    """(N, 2) points in their clusters' colours."""
    for cluster in np.unique(labels):
        dots(axes, X[labels == cluster], style.color(cluster), size, **look)


def centers(axes: Axes, positions: Floats) -> None:
    """A large outlined cross for each centre, in its cluster's colour."""
    dots(axes, positions, "white", 15, marker="X", mew=4.5, mec="white", zorder=4)  # a halo
    for cluster, position in enumerate(positions):
        dots(axes, [position], style.color(cluster), 15, marker="X", mew=1.5, mec="black", zorder=4)


def segments(
    axes: Axes, starts: ArrayLike, ends: ArrayLike, color: str = style.GREY, **look: Any
) -> None:
    """Straight lines from each start to its end, drawn as one path with gaps."""
    pairs = np.stack(np.broadcast_arrays(starts, ends, np.nan), axis=-2).reshape(-1, 2)
    line(axes, pairs[:, 0], pairs[:, 1], color, **look)


def text(axes: Axes, x: float, y: float, words: str, **look: Any) -> None:
    """A centred label at a point."""
    plain = {"size": style.TICK_SIZE, "color": style.INK, "ha": "center", "va": "center"}
    axes.text(x, y, words, parse_math=False, **{**plain, **look})


def legend(
    axes: Axes, names: Sequence[str], colors: Sequence[str] = style.PALETTE, **place: Any
) -> None:
    """Name the colours. `loc` picks the corner."""
    keys = [Line2D([], [], ls="", marker="o", color=color) for color in colors[: len(names)]]
    look = {"loc": "upper left", "fontsize": style.TICK_SIZE, "handletextpad": 0.1}
    axes.legend(keys, names, edgecolor=style.FAINT, **{**look, **place})


def key(axes: Axes, names: Sequence[str], colors: Sequence[str] = style.PALETTE) -> None:
    """The names in their colours, in the top left corner: a legend quick enough for a slider."""
    for row, (name, color) in enumerate(zip(names, colors, strict=False)):
        place = {"transform": axes.transAxes, "ha": "left", "weight": "bold"}
        text(axes, 0.03, 0.96 - 0.06 * row, name, color=color, **place)


def image(
    axes: Axes,
    pixels: np.ndarray,
    *,
    cmap: str = "gray",
    limits: tuple[float, float] = (0, 1),
    extent: tuple[float, float, float, float] | None = None,
) -> None:
    """An (H, W) or (H, W, 3) image, several times quicker than `imshow`.

    uint8 runs from 0 to 255 and anything else between `limits`. `extent` is (left, right,
    bottom, top) in the panel's units; the default suits `Panel.for_image`.
    """
    if pixels.dtype != np.uint8:
        shares = (pixels - limits[0]) / (limits[1] - limits[0])
        pixels = (255 * shares.clip(0, 1)).round().astype(np.uint8)
    if pixels.ndim == 2:
        pixels = colormaps[cmap](np.linspace(0, 1, 256), bytes=True)[pixels]
    height, width = pixels.shape[:2]
    axes.add_artist(_Pixels(pixels, extent or (-0.5, width - 0.5, height - 0.5, -0.5)))


class _Stamps(Artist):
    """One marker, stamped at many points: far quicker than `scatter`, and lighter than a line."""

    zorder = Line2D.zorder

    def __init__(
        self,
        X: Floats,
        color: str,
        size: float,
        marker: str = "o",
        mec: str = "none",
        mew: float = 0,
        **look: Any,
    ) -> None:
        super().__init__()
        self.places, self.shape, self.size = X, _shape(marker), size
        self.fill, self.edge, self.edge_width = color, mec, mew
        if look:
            self.update(look)

    def draw(self, renderer: RendererBase) -> None:
        context = renderer.new_gc()
        context.set_clip_rectangle(self.get_clip_box() if self.get_clip_on() else None)
        context.set_foreground(to_rgba(self.edge))
        context.set_linewidth(self.edge_width)
        context.set_snap(False)
        zoom = Affine2D().scale(np.asarray(renderer.points_to_pixels(self.size)).item())
        fill = to_rgba(self.fill, self.get_alpha())
        pixels = Path(self.get_transform().transform(self.places))  # the renderer knows no log axes
        renderer.draw_markers(context, self.shape, zoom, pixels, Affine2D(), fill)
        context.restore()


@cache
def _shape(marker: str) -> Path:
    shape = MarkerStyle(marker)
    return shape.get_path().transformed(shape.get_transform())


class _Pixels(Artist):
    def __init__(self, pixels: np.ndarray, extent: tuple[float, float, float, float]) -> None:
        super().__init__()
        self.source = Image.fromarray(np.ascontiguousarray(pixels[::-1])).convert("RGBA")
        self.corners = [(extent[0], extent[2]), (extent[1], extent[3])]

    def draw(self, renderer: RendererBase) -> None:
        corner, opposite = self.get_transform().transform(self.corners).round().astype(int)
        width, height = np.maximum(abs(opposite - corner), 1).tolist()
        shrinks = width < self.source.width or height < self.source.height
        method = Image.Resampling.BOX if shrinks else Image.Resampling.NEAREST
        context = renderer.new_gc()
        context.set_clip_rectangle(self.get_clip_box())
        resized = np.array(self.source.resize((width, height), method))
        left, bottom = np.minimum(corner, opposite)
        renderer.draw_image(context, left, bottom, resized)
        context.restore()
