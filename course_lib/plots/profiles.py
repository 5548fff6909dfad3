"""What sets each cluster apart: its means in the original units, as a shaded table."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from course_lib.plots import marks, style
from course_lib.plots.panel import Panel
from course_lib.validation import Floats, Integers

MAX_ROWS = 8


def profile_panel(names: list[str], title: str) -> Panel:
    """The panel for `draw_profiles`, with a row for the sizes and one for each name."""
    short = [name if len(name) <= 18 else name[:17] + "…" for name in ["cluster", "rows", *names]]
    ticks = tuple(enumerate(short, -2))
    limits = (0, 1), (len(names) - 0.5, -2.5)
    return Panel(title, "", "", *limits, xticks=(), yticks=ticks, width=1.75, moving=True)


def draw_profiles(axes: Axes, means: pd.DataFrame, contrasts: Floats, sizes: Integers) -> None:
    """`means` is (columns, K). `contrasts`, in standard deviations from the mean, shade them."""
    n_rows, k = means.shape
    box = (0, 1, n_rows - 0.5, -0.5)
    marks.image(axes, np.clip(contrasts, -2, 2), cmap="RdBu_r", limits=(-3.6, 3.6), extent=box)
    marks.image(axes, style.rgb(k)[None], extent=(0, 1, -1.5, -2.5))
    room, size = (9, 13) if k <= 6 else (5, 11)
    # Means that lie close together, such as one town's latitudes, need more digits to differ.
    closeness = (means.abs().max(axis=1) / np.ptp(means, axis=1)).where(lambda x: x < 1e9, 1)
    digits = np.clip(np.ceil(np.log10(closeness)) + 1, 3, room - 2).astype(int).tolist()
    for cluster, x in enumerate((np.arange(k) + 0.5) / k):
        marks.text(axes, x, -2, str(cluster), color="white", size=15, weight="bold")
        marks.text(axes, x, -1, brief_number(sizes[cluster], room), size=size)
        for row, value in enumerate(means[cluster]):
            marks.text(axes, x, row, brief_number(value, room, digits[row]), size=size)


def brief_number(value: float, room: int, digits: int = 3) -> str:
    """A number in about `room` characters.

    >>> [brief_number(value, 5) for value in (0.01234, 43.21, 2008.4, 12345, -7.5e6)]
    ['0.0123', '43.2', '2,008', '12.3k', '-7.5M']
    """
    if abs(value) < 999.5:
        return f"{value + 0.0:.{digits}g}"
    if len(whole := f"{value:,.0f}") <= room:
        return whole
    for unit, letter in ((1e3, "k"), (1e6, "M"), (1e9, "G")):
        if abs(value) < 999.5 * unit:
            return f"{value / unit:.{digits}g}{letter}"
    return f"{value:.2g}"
