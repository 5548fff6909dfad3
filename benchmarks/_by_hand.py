"""The K-means explorers' figures, as one would write them for `interact` with pyplot alone.

Each function takes its explorer's controls and returns a caption. The fitting is the course's own,
so that only the way from a fit to the screen differs.
"""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.collections import LineCollection
from scipy.spatial.distance import cdist

import course_lib as cl
from course_lib.explore.inputs import with_noise
from course_lib.plots import style

COLORS = style.rgb(12)
FEATURES = ("feature 1", "feature 2")
GEYSER = cl.scale(cl.datasets.old_faithful())
FOUR_BLOBS = cl.datasets.blobs(240, 4, noise=0.3).X
NINE_BLOBS = cl.datasets.blobs(450, 9).X
PENGUINS = cl.datasets.penguins()
BILLS = cl.scale(PENGUINS[["flipper_length_mm", "bill_length_mm"]])
NAMES, SPECIES = np.unique(PENGUINS["species"], return_inverse=True)
MEN = cl.datasets.wages().head(1000)[["age", "wage"]].to_numpy() * (1, 1000)


def panels(*widths):
    size = (style.WIDTH / 72, style.HEIGHT / 72)
    return plt.subplots(1, len(widths), figsize=size, dpi=72, layout="tight", width_ratios=widths)[
        1
    ]


def scatter(axes, X, colors, title, names, centers=None, equal=True):
    axes.scatter(*X.T, s=20, c=colors)
    if centers is not None:
        axes.scatter(*centers.T, s=200, c=COLORS[: len(centers)], marker="X", edgecolors="black")
    axes.set(title=title, xlabel=names[0], ylabel=names[1])
    if equal:
        axes.axis("equal")


def first_clusters(k):
    fit, (left, right) = cl.kmeans(GEYSER, k), panels(1.6, 1)
    scatter(left, GEYSER, COLORS[fit.labels], "Clusters", ("eruption", "wait"), fit.centers)
    right.bar(range(k), np.bincount(fit.labels), color=COLORS[:k])
    right.set(title="Their sizes", xlabel="cluster", ylabel="points", xlim=(-0.6, 7.6))
    return f"K = {k}"


def penguin_clusters(k, noise):
    X, (left, right) = with_noise(BILLS)(noise), panels(1, 1)
    names = ("flipper length", "bill length")
    scatter(left, X, COLORS[cl.kmeans(X, k).labels], "Clusters, found without labels", names)
    scatter(right, X, COLORS[SPECIES], "Species, from the biologists", names)
    for row, name in enumerate(NAMES):
        right.text(0.03, 0.94 - 0.06 * row, name, color=COLORS[row], transform=right.transAxes)
    return f"K = {k}"


def kmeans_steps(k, iteration, noise, start):
    X = with_noise(GEYSER)(noise)
    init = np.quantile(X, (np.arange(k) + 0.5) / k, axis=0) if start == "informed" else start
    path = np.array([step.params for step in cl.kmeans(X, k, init=init).history])
    labels = [cdist(X, centers).argmin(axis=1) for centers in path]
    halves = range(1, 2 * len(path) - 1)
    losses = [((X - path[half // 2][labels[(half - 1) // 2]]) ** 2).sum() for half in halves]
    half = min(iteration, len(losses))

    left, right = panels(1.1, 1)
    colors = COLORS[labels[(half - 1) // 2]] if half else "grey"
    scatter(left, X, colors, "Points and centres", ("eruption", "wait"), path[half // 2])
    left.plot(*path[: half // 2 + 1].transpose(2, 0, 1), color="black")
    right.semilogy(halves, losses, color="lightgrey")
    right.semilogy(halves[:half], losses[:half], "o-", color="black")
    right.set(title="Loss", xlabel="half-step", ylabel="loss", ylim=(9, 4400))
    right.minorticks_off()
    return f"Half-step {half}"


def kmeans_starts(seed, start):
    fit = cl.kmeans(NINE_BLOBS, 9, init=None if start == "search" else start, seed=seed)
    left, right = panels(1, 1)
    scatter(left, NINE_BLOBS, "lightgrey", "Start", FEATURES)
    left.scatter(*fit.history[0].params.T, s=150, c="black", marker="X")
    scatter(right, NINE_BLOBS, COLORS[fit.labels], "End", FEATURES, fit.centers)
    return f"Loss {fit.inertia:.0f}"


def kmeans_shapes(k, noise, shape):
    data = getattr(cl.datasets, "blobs" if shape == "round" else shape)(noise=noise)
    fit, (left, right) = cl.kmeans(data.X, k), panels(1, 1)
    scatter(left, data.X, COLORS[data.labels], "The groups that were simulated", FEATURES)
    scatter(right, data.X, COLORS[fit.labels], "What K-means finds", FEATURES, fit.centers)
    return f"Loss {fit.inertia:.0f}"


def scaling_effect(k, weight, scaler):
    seen = (MEN if scaler == "none" else cl.scale(MEN, scaler)) * (weight, 1)
    labels, (left, right) = cl.kmeans(seen, k).labels, panels(1, 1)
    centers = np.array([MEN[labels == cluster].mean(axis=0) for cluster in range(k)])
    names = ("age", "income")
    scatter(left, MEN, COLORS[labels], "In the original units", names, centers, equal=False)
    scatter(right, seen, COLORS[labels], "As K-means sees them", names)
    right.set(xticks=[], yticks=[])
    return f"K = {k}"


def elbow_and_silhouette(k, noise):
    X, (plane, left, right) = with_noise(FOUR_BLOBS)(noise), panels(1.35, 1, 1)
    choice = cl.choose_k(X, range(1, 9))
    scatter(plane, X, COLORS[choice.fits[k].labels], "Clusters", FEATURES)
    shares = 100 * choice.inertia / choice.inertia[0]
    for axes, values, title in (left, shares, "Loss"), (right, choice.silhouette, "Silhouette"):
        axes.axvline(k, color="lightgrey", lw=6)
        axes.plot(choice.ks, values, "ko-")
        axes.set(title=title, xlabel="K", ylabel=title.lower())
    return f"Best K = {choice.best_k}"


def silhouette_of_a_point(point, k, noise):
    X, (left, right) = with_noise(GEYSER)(noise), panels(1, 1)
    labels = cl.kmeans(X, k).labels
    values = cl.silhouette(X, labels)
    ends = np.stack(np.broadcast_arrays(X[point], X[::8]), axis=1)
    left.add_collection(LineCollection(ends, colors=COLORS[labels[::8]], lw=0.7))
    scatter(left, X, COLORS[labels], "The distances behind a and b", ("eruption", "wait"))
    order = np.lexsort((-values, labels))
    for cluster in range(k):
        rows = np.flatnonzero(labels[order] == cluster)
        right.fill_betweenx(rows, values[order][rows], color=COLORS[cluster])
    right.axvline(values.mean(), color="black", ls="--")
    right.set(title="Every point's silhouette", xlabel="s", ylabel="points", yticks=[])
    return f"s = {values[point]:.2f}"
