"""Sliders for lesson 08: K-means on genes, networks, pixels and news."""

from functools import cache, lru_cache
from itertools import pairwise
from textwrap import shorten

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from PIL import Image
from scipy import sparse

from course_lib.clustering.communities import communities, directions, spectrum
from course_lib.clustering.images import as_rgb
from course_lib.clustering.kmeans import kmeans
from course_lib.clustering.scaling import scale
from course_lib.clustering.superpixels import superpixels
from course_lib.datasets.news import blog_network, word_counts
from course_lib.datasets.shipped import photo, tissues
from course_lib.distances import group_sums, squared_norms
from course_lib.explore.controls import choice, ladder, slider
from course_lib.explore.explorer import Explorer
from course_lib.explore.steady import majority_share, matching_numbers, steady_kmeans
from course_lib.plots import marks, style
from course_lib.plots.canvas import Canvas
from course_lib.plots.networks import spring_layout
from course_lib.plots.panel import Panel
from course_lib.reduction.pca import pca
from course_lib.validation import Integers, random_generator


def gene_heat_map() -> Explorer:
    """Gene expression in 189 tissue samples, before and after sorting by cluster."""
    table = tissues().sample(frac=1, random_state=0)
    names, tissue = np.unique(table.pop("tissue").to_numpy(dtype=str), return_inverse=True)
    X = table.to_numpy()
    heat = scale(X)
    gene_order = kmeans(heat.T, 12, init="k-means++").labels.argsort(kind="stable")
    fit = steady_kmeans(lambda: X)
    n_samples, n_genes = X.shape
    box = (0, n_genes, n_samples, 0)
    shuffled = Panel("In random order", "500 genes", "189 samples", box[:2], box[2:], bare=True)
    ordered = Panel("Sorted by cluster", "500 genes", "", (-30, n_genes), box[2:], bare=True)
    truth = Panel("True tissue", " ", "", (0, len(names)), box[2:], bare=True, width=0.5)

    def draw(canvas: Canvas, k: int) -> str:
        labels = fit(k).labels
        order = np.lexsort((tissue, labels))
        left, middle, right = canvas.panels(shuffled, ordered, truth)
        for axes, cells in ((left, heat), (middle, heat[order][:, gene_order])):
            marks.image(axes, cells, cmap="RdBu_r", limits=(-2.5, 2.5), extent=box)
        marks.image(middle, style.rgb(k)[labels[order], None], extent=(-30, -6, n_samples, 0))
        for border in np.bincount(labels).cumsum()[:-1]:
            for axes in (middle, right):
                marks.line(axes, axes.get_xlim(), [border] * 2, lw=1)
        runs = np.flatnonzero(np.diff((labels * len(names) + tissue)[order], prepend=-1, append=-1))
        for top, bottom in pairwise(runs):
            right.fill_between([0, 0.8], top + 0.2, bottom - 0.2, color=style.GREY, lw=0)
            if bottom - top >= 5:
                words = f"{bottom - top} {names[tissue[order[top]]]}"
                marks.text(right, 1.1, (top + bottom) / 2 + 0.5, words, ha="left", size=11)
        return (
            f"K = {k}: {majority_share(labels, tissue):.0%} of the samples are of their cluster's "
            "commonest tissue. Red: a gene is more active than its average. Blue: less."
        )

    return Explorer(
        draw,
        {"k": slider("K", 2, 10, 7)},
        alt="Two heat maps of samples by genes. In random order it looks like noise. Sorted by "
        "cluster it shows blocks, and the names of the true tissues stand beside them.",
        height=420,
    )


def blog_communities() -> Explorer:
    """Communities among 1,222 political blogs, and the eigenvectors that they come from."""
    links, leaning = blog_network()
    sides, side = np.unique(leaning, return_inverse=True)
    places = spring_layout(links)
    is_busy = links.sum(axis=1) >= 100
    ends = np.transpose(sparse.triu(links).nonzero())
    # Drawing all the links is slow. The sample favours those of quiet blogs, where each one shows.
    luck = random_generator(0).random(len(ends)) * links.sum(axis=1)[ends].min(axis=1)
    first, second = ends[luck.argsort()[:2500]].T

    def draw_links(axes: Axes) -> None:
        marks.segments(axes, places[first], places[second], style.FAINT, lw=0.5, aa=False)

    title = "The network (2,500 of its links)"
    network = Panel.around(places, title, bare=True, width=1.25, underlay=draw_links)

    @lru_cache(maxsize=64)
    def fit(k: int, added: float) -> Integers:
        labels = communities(links, k, regularization=added)
        return matching_numbers(labels, side, k)[labels]

    @cache
    def coordinates(added: float) -> np.ndarray:
        vectors = spectrum(links, 2, added)[1]
        return vectors * [1, np.sign(vectors[side == 0, 1].sum())]  # keep each side in its place

    def draw(canvas: Canvas, added: float, k: int, color: str) -> str:
        labels, points = fit(k, added), coordinates(added)
        titles = ("Each blog's coordinates", "eigenvector 1", "eigenvector 2")
        left, right = canvas.panels(network, Panel.around(points, *titles, equal=False))
        shown = side if color == "leaning" else labels
        for axes, positions in ((left, places), (right, points)):
            marks.clusters(axes, positions, shown, 4)
            marks.clusters(axes, positions[is_busy], shown[is_busy], 9)
        if color == "leaning":
            marks.legend(left, sides.tolist(), loc="lower right")
        *sizes, last = (f"{size:,}" for size in np.bincount(labels))
        return (
            f"With {added:g} × the mean degree added, the communities have {', '.join(sizes)} and "
            f"{last} blogs. {majority_share(labels, side):.0%} lean as most of their community do."
        )

    controls = {
        "added": ladder("added degree", (0, 0.01, 0.1, 1, 10), 1),
        "k": slider("K", 2, 6, 2),
        "color": choice("colour by", ["community", "leaning"]),
    }
    return Explorer(
        draw,
        controls,
        alt="Left: a network of blogs in two dense lobes, coloured by community. Right: the same "
        "blogs placed by their entries in two eigenvectors. Blogs with many links are larger.",
    )


def superpixel_borders(image: ArrayLike | None = None) -> Explorer:
    """Superpixels on your image, shrunk to at most 428 pixels a side, or on a cup of coffee."""
    rgb = as_rgb(photo() if image is None else image).transpose(1, 2, 0)
    small = Image.fromarray((255 * rgb).round().astype(np.uint8))
    small.thumbnail((428, 428))
    pixels = np.asarray(small)
    colors = pixels.reshape(-1, 3).astype(float)
    titles = ("Borders", "Each superpixel in its mean colour")
    panels = [Panel.for_image(pixels.shape, title) for title in titles]

    def draw(canvas: Canvas, segments: int, compactness: float) -> str:
        labels = superpixels(pixels, min(segments, len(colors)), compactness=compactness)
        sizes = np.bincount(labels.ravel())
        means = (group_sums(colors, labels.ravel(), len(sizes)) / sizes[:, None])[labels]
        outlined = pixels.copy()
        outlined[:-1][labels[:-1] != labels[1:]] = (255, 255, 0)
        outlined[:, :-1][labels[:, :-1] != labels[:, 1:]] = (255, 255, 0)
        left, right = canvas.panels(*panels)
        marks.image(left, outlined)
        marks.image(right, means, limits=(0, 255))
        error = np.sqrt(squared_norms(means - pixels).mean())
        return (
            f"About {segments} superpixels stand in for {len(colors):,} pixels. Root mean square "
            f"colour error: {error:.0f} (channels run from 0 to 255)."
        )

    controls = {
        "segments": ladder("segments", (12, 25, 50, 100, 200, 400, 800), 100),
        "compactness": ladder("compactness", (1, 3, 10, 30, 100, 1000), 10),
    }
    return Explorer(
        draw,
        controls,
        alt="A photograph with yellow borders around its superpixels, and the same photograph "
        "with each superpixel filled with its mean colour.",
        height=316,
    )


def news_topics() -> Explorer:
    """Topics in news articles: each cluster's size, leading words and most central headline."""
    table = word_counts()
    counts = table.to_numpy(dtype=float)
    weighted = np.log1p(counts) * np.log(len(counts) / (counts > 0).sum(axis=0))
    features = {"tf-idf": directions(weighted), "raw counts": counts}

    # Among so many columns K-means sticks in poor local minima, so keep the main directions.
    points = {name: pca(X, 20).scores for name, X in features.items()}
    points["tf-idf"] = directions(points["tf-idf"])
    fit = steady_kmeans(points.__getitem__, "tf-idf")
    bars = Panel("Articles", xlim=(0, 1.3), ylim=(9.5, -0.5), bare=True, width=0.2)
    words = Panel("Leading words, and the most central headline", ylim=(9.5, -0.5), bare=True)

    def draw(canvas: Canvas, k: int, weighting: str) -> str:
        X, labels = features[weighting], fit(k, weighting).labels
        sizes = np.bincount(labels)
        left, right = canvas.panels(bars, words)
        for row, cluster in enumerate(np.argsort(-sizes, kind="stable")):
            members = np.flatnonzero(labels == cluster)
            center = X[members].mean(axis=0)
            leading = ", ".join(table.columns[np.argsort(-center, kind="stable")[:7]])
            central = members[squared_norms(X[members] - center).round(9).argmin()]
            length = len(members) / sizes.max()
            left.fill_between([0, length], row - 0.3, row + 0.3, color=style.color(cluster))
            marks.text(left, length + 0.04, row, str(len(members)), ha="left")
            marks.text(right, 0, row - 0.2, leading, ha="left", size=13, weight="bold")
            marks.text(right, 0, row + 0.22, shorten(table.index[central], 100), ha="left")
        return (
            f"K = {k}, on {weighting}: the largest cluster holds {sizes.max()} of the "
            f"{len(counts)} articles, and the smallest {sizes.min()}."
        )

    return Explorer(
        draw,
        {"k": slider("K", 2, 10, 9), "weighting": choice("features", features)},
        alt="A bar for each cluster's size, beside its leading words and one of its headlines.",
        height=430,
    )
