"""The slider of homework 2, which runs on the student's own functions."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from numpy.typing import ArrayLike

from course_lib.clustering.scaling import scale
from course_lib.clustering.seeding import as_cluster_count
from course_lib.clustering.silhouette import silhouette
from course_lib.datasets.shipped import penguins
from course_lib.explore.controls import choice, slider
from course_lib.explore.explorer import Explorer
from course_lib.explore.inputs import plane_data
from course_lib.explore.steady import steady_kmeans
from course_lib.plots import marks, style
from course_lib.plots.canvas import Canvas
from course_lib.plots.choosing import SILHOUETTE_PANEL, draw_silhouettes, score_panels
from course_lib.plots.panel import Panel
from course_lib.validation import Floats

KS = range(2, 7)


def scaled_silhouettes(
    X: ArrayLike | None = None,
    *,
    min_max_scale: Callable | None = None,
    standardize: Callable | None = None,
    silhouette_values: Callable | None = None,
    best_k: Callable | None = None,
) -> Explorer:
    """How scaling changes the clusters and the best K, for (N, 2) points or for penguins' bills.

    Each of homework 2's functions that you pass replaces the library's.

    >>> scaled_silhouettes().picture().caption[-16:]
    'The best K is 2.'
    """
    data, names = plane_data(penguins()[["bill_length_mm", "bill_depth_mm"]] if X is None else X)
    as_cluster_count(KS[-1], data)
    scalers: dict[str, Callable] = {
        "none": np.asarray,
        "min-max": min_max_scale or partial(scale, method="minmax"),
        "standard": standardize or scale,
    }
    plane = Panel.around(data, "Clusters, in the original units", *names, equal=False, width=1.4)

    @cache
    def scaled(scaling: str) -> Floats:
        return np.asarray(scalers[scaling](data.copy()), dtype=float)

    fit = steady_kmeans(scaled, "none")

    @cache
    def scores(scaling: str) -> tuple[dict[int, Floats], int]:
        labelings = {k: fit(k, scaling).labels for k in KS}
        values = {
            k: np.asarray((silhouette_values or silhouette)(scaled(scaling), labels), dtype=float)
            for k, labels in labelings.items()
        }
        if best_k is None:
            return values, max(KS, key=lambda k: values[k].mean())
        return values, int(best_k(scaled(scaling), labelings))

    def draw(canvas: Canvas, k: int, scaling: str) -> str:
        (values, best), labels = scores(scaling), fit(k, scaling).labels
        left, middle, right = canvas.panels(plane, SILHOUETTE_PANEL, score_panels(KS)[1])
        marks.clusters(left, data, labels)
        draw_silhouettes(middle, values[k], labels)
        marks.line(right, [k, k], right.get_ylim(), style.FAINT, lw=6)
        marks.line(right, KS, [values[count].mean() for count in KS], marker="o", ms=5)
        marks.dots(right, [(best, values[best].mean())], "none", 15, mec=style.RED, mew=2)
        return (
            f"Scaling: {scaling}. With K = {k} the mean silhouette is {values[k].mean():.2f}. "
            f"The best K is {best}."
        )

    return Explorer(
        draw,
        {"k": slider("K", KS[0], KS[-1], 3), "scaling": choice("scaling", scalers)},
        alt="Left: points coloured by cluster. Middle: a bar for each point's silhouette. "
        "Right: the mean silhouette against K, with a ring at the highest.",
    )
