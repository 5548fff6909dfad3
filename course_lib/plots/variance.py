"""How much of the variance each principal component explains."""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.plots import marks, style
from course_lib.plots.canvas import Canvas
from course_lib.plots.panel import Panel
from course_lib.plots.picture import Picture


def scree(ratios: ArrayLike, *, caption: str = "") -> Picture:
    """A PCA's `explained_variance_ratio`, component by component and as a running total.

    >>> scree([0.7, 0.2, 0.1], caption="One component does most.")
    One component does most.
    """
    shares = 100 * np.ravel(ratios)
    ks, span = np.arange(1, len(shares) + 1), (0, len(shares) + 1)
    canvas = Canvas(height=320)
    each, total = canvas.panels(
        Panel(
            "Scree plot", "component", "variance explained (%)", span, (0, 1.1 * max(*shares, 1))
        ),
        Panel("The first K together", "K", "variance explained (%)", span, (0, 104)),
    )
    marks.line(each, ks, shares, style.BLUE, marker="o", ms=4, clip_on=False)
    marks.line(total, ks, shares.cumsum(), style.BLUE, marker="o", ms=4)
    marks.line(total, span, (90, 90), style.GREY, ls="--", lw=1)
    marks.text(total, 0.93 * span[1], 85, "90%")
    return canvas.picture(
        caption, f"Each component's share of the variance, and their sum. {caption}"
    )
