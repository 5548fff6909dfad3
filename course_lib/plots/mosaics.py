"""Pictures of rows that are themselves small images: digits, faces, components and atoms."""

from collections.abc import Mapping
from math import ceil, sqrt

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from course_lib.plots import marks
from course_lib.plots.canvas import Canvas
from course_lib.plots.panel import Panel, padded
from course_lib.plots.picture import Picture
from course_lib.plots.thumbnails import thumbnails
from course_lib.validation import Floats, as_matrix


def as_images(rows: ArrayLike, shape: tuple[int, ...], name: str) -> Floats:
    """(N, H × W) rows as (N, H, W) images."""
    return as_matrix(rows, name, n_columns=shape[0] * shape[1]).reshape(-1, *shape)


def around_grey(patterns: Floats) -> Floats:
    """(N, H, W) signed patterns at full contrast: zero is mid-grey, and positive is light."""
    sizes = np.abs(patterns).max(axis=(1, 2), keepdims=True)
    return 0.5 + patterns / np.where(sizes > 0, 2 * sizes, 1)


def mosaic(axes: Axes, images: Floats, columns: int | None = None) -> None:
    """(N, H, W) images from 0 to 1, in reading order, as large as the panel allows."""
    n, height, width = images.shape
    columns = columns or ceil(sqrt(n))
    rows = ceil(n / columns)
    # Small images are enlarged first, so that the gaps between them can be thin.
    zoom = max(1, 24 // width)
    tiles = np.ones((rows * columns, zoom * height + 2, zoom * width + 2))
    tiles[:n, 1:-1, 1:-1] = images.repeat(zoom, axis=1).repeat(zoom, axis=2)
    sheet = np.hstack(list(np.hstack(list(tiles.reshape(rows, columns, *tiles.shape[1:])))))

    room, size = axes.bbox.size, np.array(sheet.shape[::-1])
    across, down = size / room * (room / size).min() / 2
    marks.image(axes, sheet, extent=(0.5 - across, 0.5 + across, 0.5 - down, 0.5 + down))


def pattern_grids(
    patterns: Mapping[str, ArrayLike],
    shape: tuple[int, ...],
    *,
    columns: int | None = None,
    caption: str = "",
) -> Picture:
    """A grid for each `title: rows`, such as components or atoms, each row an image of `shape`.

    Zero is mid-grey, and each image is shown at full contrast.

    >>> pattern_grids({"Single pixels": np.eye(4)}, (2, 2), caption="Four patterns.")
    Four patterns.
    """
    canvas = Canvas()
    panels = canvas.panels(*(Panel(title, bare=True) for title in patterns))
    for axes, rows in zip(panels, patterns.values(), strict=True):
        mosaic(axes, around_grey(as_images(rows, shape, "patterns")), columns)
    return canvas.picture(caption, f"Grids of grey patterns: {'; '.join(patterns)}. {caption}")


def image_map(
    scores: ArrayLike,
    images: ArrayLike,
    shape: tuple[int, ...],
    labels: ArrayLike | None = None,
    *,
    size: float = 22,
    caption: str = "",
) -> Picture:
    """Each of the (N, H × W) `images` that fits, at its first two principal component `scores`.

    Images run from 0 (black) to 1 (white), and are drawn `size` pixels wide. `labels` colour
    their frames, and the dots that stand for the rest.

    >>> image_map([[0, 0], [1, 1]], np.eye(4)[:2], (2, 2), caption="Two images.")
    Two images.
    """
    points = as_matrix(as_matrix(scores, "scores")[:, :2], "scores", n_columns=2)
    pictures = as_images(images, shape, "images")
    if len(pictures) != len(points):
        raise ValueError(f"images has {len(pictures)} rows, but scores has {len(points)}.")
    canvas = Canvas(height=440, width=600)
    xlim, ylim = (padded(column, 0.08) for column in points.T)
    (axes,) = canvas.panels(Panel("", "score 1", "score 2", xlim, ylim, equal=True))
    codes = None if labels is None else np.unique(labels, return_inverse=True)[1]
    if codes is None:
        marks.dots(axes, points, size=3)
    else:
        marks.clusters(axes, points, codes, 3, alpha=0.5)
    thumbnails(axes, points, pictures, size, codes)
    return canvas.picture(caption, f"Small images placed at their first two scores. {caption}")
