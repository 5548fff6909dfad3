"""Sliders for lesson 02: the loop, its starts, and the shapes that defeat it."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from course_lib.clustering.kmeans import KMeans, kmeans
from course_lib.datasets.generators import blobs, rings, stretched, unequal
from course_lib.distances import nearest_center, squared_norms
from course_lib.explore.controls import choice, iteration, slider
from course_lib.explore.explorer import Explorer
from course_lib.explore.inputs import k_slider, plane_data, with_noise
from course_lib.explore.steady import renumbered
from course_lib.plots import marks, style
from course_lib.plots.canvas import Canvas
from course_lib.plots.panel import Panel
from course_lib.validation import Floats, Integers, random_generator

FEATURES = ("feature 1", "feature 2")


def kmeans_steps(X: ArrayLike | None = None) -> Explorer:
    """K-means half a round at a time, on your (N, 2) points or on Old Faithful."""
    data, names = plane_data(X)
    noisy = with_noise(data)
    distinct = np.unique(data, axis=0, return_index=True)[1]
    picks = random_generator(4).permutation(distinct)  # raising K keeps the earlier centres
    plane = Panel.around(np.vstack([data, noisy(0.5)]), "Points and centres", *names, width=1.1)
    total = float(squared_norms(data - data.mean(axis=0)).sum()) or 1
    heights = (total / 60, total * 8)

    @lru_cache(maxsize=32)
    def run(k: int, noise: float, start: str) -> tuple[Floats, list[Integers], list[float]]:
        """The centres and the labels of every round, and the loss of every half-step."""
        points = noisy(noise)
        informed = np.quantile(points, (np.arange(k) + 0.5) / k, axis=0)
        init = {"random": points[picks[:k]], "informed": informed}.get(start, start)
        path = np.array([step.params for step in kmeans(points, k, init=init).history])
        labels = [nearest_center(points, centers) for centers in path[:-1]]
        losses = [
            float(squared_norms(points - centers[assigned]).sum())
            for number, assigned in enumerate(labels)
            for centers in path[number : number + 2]
        ]
        return path, labels, losses

    def draw(canvas: Canvas, k: int, iteration: int, noise: float, start: str) -> str:
        path, labels, losses = run(k, noise, start)
        span = 30 if len(losses) <= 30 else 100 * (1 + len(losses) // 100)
        curve = Panel("Loss", "half-step", "loss (log scale)", (0, span + 1), heights, ylog=True)
        left, right = canvas.panels(plane, curve)
        moves, assigning = divmod(iteration, 2)
        if iteration == 0:
            marks.dots(left, noisy(noise))
        else:
            marks.clusters(left, noisy(noise), labels[(iteration - 1) // 2])
        marks.segments(left, path[:moves], path[1 : moves + 1], style.INK, lw=1.2)
        marks.centers(left, path[moves])
        steps = np.arange(1, len(losses) + 1)
        marks.line(right, steps, losses, style.FAINT)
        marks.line(right, steps[:iteration], losses[:iteration], marker="o", ms=4)
        if iteration == 0:
            return f"The start, with K = {k}: no point is assigned yet."
        if assigning:
            changed = np.sum(labels[moves] != (labels[moves - 1] if moves else -1))
            action = f"Round {moves + 1}, assign: {changed} of {len(data)} points get a new centre."
        elif iteration < len(losses):
            action = f"Round {moves}, update: each centre moves to the mean of its points."
        else:
            action = f"Round {moves}, update: no centre moves, so the loop has converged."
        return f"{action} Loss {losses[iteration - 1]:,.1f}."

    controls = {
        "k": k_slider(data, 2),
        "iteration": iteration("half-step"),
        "noise": slider("noise", 0, 0.5, 0, 0.05),
        "start": choice("start", ["random", "informed", "k-means++"]),
    }
    return Explorer(
        draw,
        controls,
        last_iteration=lambda **settings: len(run(**settings)[2]),
        alt="Left: points coloured by cluster, with the centres and their paths. "
        "Right: the loss, which falls or stays level at every half-step.",
    )


def kmeans_starts() -> Explorer:
    """Where K-means ends from different starts, on nine simulated clusters."""
    data = blobs(450, 9)
    best = kmeans(data.X, 9).inertia
    panels = [Panel.around(data.X, title, *FEATURES) for title in ("Start", "End")]

    @lru_cache(maxsize=64)
    def fit(start: str, seed: int) -> KMeans:
        return kmeans(data.X, 9, init=None if start == "search" else start, seed=seed)

    def draw(canvas: Canvas, seed: int, start: str) -> str:
        result = fit(start, seed)
        shown = renumbered(result, data.labels)
        left, right = canvas.panels(*panels)
        marks.dots(left, data.X, style.FAINT)
        marks.dots(left, result.history[0].params, style.INK, 13, marker="X")
        marks.clusters(right, data.X, shown.labels)
        marks.centers(right, shown.centers)
        excess = result.inertia / best - 1
        finding = f"a local minimum, {excess:.0%} above" if excess > 0.01 else "level with"
        return f"Seed {seed} ends with loss {result.inertia:.0f}: {finding} the best known."

    return Explorer(
        draw,
        {
            "seed": slider("seed", 0, 19, 0),
            "start": choice("start", ["random", "k-means++", "search"]),
        },
        alt="Left: nine starting centres among nine clouds of points. Right: the final clusters.",
    )


def kmeans_shapes() -> Explorer:
    """K-means beside the true groups, on simulated shapes."""
    shapes = {"rings": rings, "stretched": stretched, "unequal": unequal, "round": blobs}
    titles = ("The groups that were simulated", "What K-means finds")
    panels = [Panel(title, *FEATURES, (-7, 7), (-6, 6), equal=True) for title in titles]

    def draw(canvas: Canvas, k: int, noise: float, shape: str) -> str:
        data = shapes[shape](noise=noise)
        fit = renumbered(kmeans(data.X, k), data.labels)
        left, right = canvas.panels(*panels)
        marks.clusters(left, data.X, data.labels)
        marks.clusters(right, data.X, fit.labels)
        marks.centers(right, fit.centers)
        groups = [data.X[data.labels == label] for label in np.unique(data.labels)]
        true_loss = sum(squared_norms(group - group.mean(axis=0)).sum() for group in groups)
        return (
            f"The {len(groups)} true groups have loss {true_loss:,.0f}. "
            f"K-means with K = {k} reaches {fit.inertia:,.0f}."
        )

    controls = {
        "k": slider("K", 1, 8, 2),
        "noise": slider("noise", 0.1, 1, 0.3, 0.05),
        "shape": choice("shape", shapes),
    }
    return Explorer(
        draw,
        controls,
        alt="The same points twice: coloured by their true group, and by their K-means cluster.",
    )
