"""Lean stand-ins for Matplotlib's `scatter`, `text` and `imshow`, too slow for sliders."""

from collections.abc import Iterable
from functools import cache, lru_cache
from math import ceil
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform
from PIL import Image

from course_lib.plots import style
from course_lib.validation import Floats

LABEL_MARGIN = 8  # pixels around a label's letters, for its frame
_BLANK = Figure(dpi=style.DPI)  # a Text takes its resolution from a figure
_RULER = RendererAgg(1, 1, style.DPI)


class Stamps(Artist):
    """One marker, stamped at the (N, 2) points of each (points, colour) group."""

    zorder = Line2D.zorder

    def __init__(
        self,
        groups: Iterable[tuple[Floats, str]],
        size: float,
        marker: str = "o",
        mec: str = "none",
        mew: float = 0,
        **look: Any,
    ) -> None:
        super().__init__()
        self.groups, self.shape = list(groups), _shape(marker)
        self.size, self.edge, self.edge_width = size, mec, mew
        if look:
            self.update(look)

    def draw(self, renderer: RendererBase) -> None:
        context = renderer.new_gc()
        context.set_clip_rectangle(self.get_clip_box() if self.get_clip_on() else None)
        context.set_foreground(to_rgba(self.edge), isRGBA=True)
        context.set_linewidth(self.edge_width)
        context.set_snap(False)
        zoom, transform = Affine2D().scale(self.size * style.SHARPNESS), self.get_transform()
        to_pixels = transform.get_affine()
        for places, color in self.groups:
            straightened = Path(transform.transform_non_affine(places))  # for log axes
            fill = to_rgba(color, self.get_alpha())
            renderer.draw_markers(context, self.shape, zoom, straightened, to_pixels, fill)
        context.restore()


@cache
def _shape(marker: str) -> Path:
    shape = MarkerStyle(marker)
    return shape.get_path().transformed(shape.get_transform())


class Label(Artist):
    """Words at a point. They are typeset once, and after that their pixels are copied."""

    zorder = Text.zorder

    def __init__(self, x: float, y: float, words: str, frame: str | None, **look: Any) -> None:
        super().__init__()
        self.place = (x, y)
        self.pixels, self.box = _typeset(words, frame, **look)

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        return self.box.translated(*self.get_transform().transform(self.place))

    def draw(self, renderer: RendererBase) -> None:
        left, bottom = self.get_window_extent().padded(LABEL_MARGIN).get_points()[0].round()
        renderer.draw_image(renderer.new_gc(), left, bottom, self.pixels)


@lru_cache(maxsize=512)
def _typeset(words: str, frame: str | None, **look: Any) -> tuple[np.ndarray, Bbox]:
    """The label's RGBA pixels, bottom row first, and its letters' box around the anchor."""
    text = Text(0, 0, words, parse_math=False, figure=_BLANK, transform=IdentityTransform(), **look)
    if frame:
        text.set_bbox({"boxstyle": "round,pad=0.15", "fc": "white", "ec": frame, "lw": 1.5})
    box = text.get_window_extent(_RULER)
    room = box.padded(LABEL_MARGIN)
    sheet = RendererAgg(ceil(room.width), ceil(room.height), style.DPI)
    text.set_position((-room.x0, -room.y0))
    text.draw(sheet)
    return np.asarray(sheet.buffer_rgba())[::-1].copy(), box


class Pixels(Artist):
    """A uint8 image that fills `extent`: (left, right, bottom, top)."""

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
