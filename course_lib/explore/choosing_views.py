"""Sliders for lesson 04: the elbow, and the silhouette of one point and of all."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from course_lib.clustering.choosing_k import ChoiceOfK, choose_k
from course_lib.clustering.silhouette import silhouette
from course_lib.datasets.generators import blobs
from course_lib.distances import squared_norms
from course_lib.explore.controls import slider
from course_lib.explore.explorer import Explorer
from course_lib.explore.inputs import k_slider, plane_data, with_noise
from course_lib.explore.steady import renumbered, steady_kmeans
from course_lib.plots import marks, style
from course_lib.plots.canvas import Canvas
from course_lib.plots.choosing import (
    SILHOUETTE_PANEL,
    draw_scores,
    draw_silhouettes,
    score_panels,
    verdict,
)
from course_lib.plots.panel import Panel
from course_lib.validation import Floats


def elbow_and_silhouette(X: ArrayLike | None = None) -> Explorer:
    """Both scores against K, on your (N, 2) points or on four simulated clusters."""
    data, names = plane_data(blobs(240, 4, noise=0.3).X if X is None else X)
    noisy = with_noise(data)
    controls = {"k": k_slider(data, 4), "noise": slider("noise", 0, 0.6, 0.1, 0.05)}
    ks = range(1, controls["k"].max + 1)
    steady = steady_kmeans(lambda: data)
    panels = Panel.around(noisy(0.6), "Clusters", *names, width=1.35), *score_panels(ks)

    @lru_cache(maxsize=32)
    def scores(noise: float) -> ChoiceOfK:
        return choose_k(noisy(noise), ks)

    def draw(canvas: Canvas, k: int, noise: float) -> str:
        fit = renumbered(scores(noise).fits[k], steady(k).labels)
        plane, left, right = canvas.panels(*panels)
        marks.clusters(plane, noisy(noise), fit.labels, 4)
        draw_scores(left, right, scores(noise), k)
        return verdict(scores(noise))

    return Explorer(
        draw,
        controls,
        alt="Points coloured by cluster, beside the loss and the mean silhouette for each K.",
    )


def silhouette_of_a_point(X: ArrayLike | None = None) -> Explorer:
    """One point's a, b and s, on your (N, 2) points or on Old Faithful."""
    data, names = plane_data(X)
    data = data[np.argsort(data.sum(axis=1), kind="stable")]  # the slider walks across the cloud
    noisy = with_noise(data)
    fit = steady_kmeans(noisy, 0.0)
    plane = Panel.around(np.vstack([data, noisy(0.5)]), "The distances behind a and b", *names)

    @lru_cache(maxsize=32)
    def values(k: int, noise: float) -> Floats:
        return silhouette(noisy(noise), fit(k, noise).labels)

    def draw(canvas: Canvas, point: int, k: int, noise: float) -> str:
        points, labels = noisy(noise), fit(k, noise).labels
        own, sizes = labels[point], np.bincount(labels)
        sums = np.bincount(labels, np.sqrt(squared_norms(points - points[point])))
        others = np.where(np.arange(k) == own, np.inf, sums / sizes)
        a, b, s = sums[own] / max(sizes[own] - 1, 1), others.min(), values(k, noise)[point]

        left, right = canvas.panels(plane, SILHOUETTE_PANEL)
        for cluster in (int(others.argmin()), own):
            members = points[labels == cluster]
            some = members[:: 1 + len(members) // 20]
            marks.segments(left, points[point], some, style.color(cluster), lw=0.7, alpha=0.6)
        marks.clusters(left, points, labels)
        height = draw_silhouettes(right, values(k, noise), labels)[point]
        marks.line(right, [0, s], [height, height], lw=2)
        for axes, place in ((left, points[point]), (right, (s, height))):
            marks.dots(axes, [place], style.color(own), 11, mec="black", mew=2)
        return (
            f"The ringed point has a = {a:.2f} and b = {b:.2f}, so s = {s:z.2f}. "
            f"The mean of all (dashed) is {values(k, noise).mean():.2f}."
        )

    controls = {
        "point": slider("point", 0, len(data) - 1, len(data) // 8),
        "k": k_slider(data, 2, least=2),
        "noise": slider("noise", 0, 0.5, 0, 0.05),
    }
    return Explorer(
        draw,
        controls,
        alt="Left: lines from one point to its own cluster and to the nearest other. "
        "Right: a bar for each point's silhouette, with that point marked.",
    )
