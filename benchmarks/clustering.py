"""K-means and the silhouette against scikit-learn."""

from collections.abc import Iterator

import numpy as np
from sklearn.metrics import silhouette_samples

import course_lib as cl
from benchmarks.comparison import Row, compare


def silhouette_row(n: int) -> Row:
    data = cl.datasets.blobs(n, 5)
    return compare(
        "Silhouette",
        f"{n:,} × 2, K = 5",
        peer="scikit-learn",
        target=3,
        ours=lambda: cl.silhouette(data.X, data.labels),
        theirs=lambda: silhouette_samples(data.X, data.labels),
        as_good=lambda ours, theirs: np.allclose(ours, theirs, atol=1e-6),
    )


def rows() -> Iterator[Row]:
    yield silhouette_row(500)
    yield silhouette_row(20_000)
