"""A photograph beside what an algorithm made of it."""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.plots import marks
from course_lib.plots.canvas import Canvas
from course_lib.plots.panel import Panel
from course_lib.plots.picture import Picture


def before_and_after(before: ArrayLike, after: ArrayLike, *, caption: str = "") -> Picture:
    """Two images, (H, W) or (H, W, 3), with values from 0 to 255."""
    images = {"Before": np.asarray(before), "After": np.asarray(after)}
    canvas = Canvas(height=230, width=640)
    panels = [Panel.for_image(pixels.shape, title) for title, pixels in images.items()]
    for axes, pixels in zip(canvas.panels(*panels), images.values(), strict=True):
        marks.image(axes, pixels, limits=(0, 255))
    return canvas.picture(caption, f"A photograph, and its clustered copy. {caption}")
