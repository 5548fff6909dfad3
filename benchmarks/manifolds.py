"""SMACOF and Isomap against scikit-learn."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.manifold import MDS, Isomap

import course_lib as cl
from benchmarks.comparison import Row, compare
from course_lib.validation import Floats


def smacof_row(X: Floats, name: str) -> Row:
    """Both start from classical MDS, and stop by their own default rule."""
    distances = cdist(X, X)
    return compare(
        "SMACOF",
        f"{len(X):,} {name}",
        peer="scikit-learn",
        target=4,
        ours=lambda: cl.mds(distances),
        theirs=lambda: MDS(metric="precomputed", init="classical_mds").fit(distances),
        as_good=lambda ours, theirs: ours.stress <= theirs.stress_ * (1 + 1e-6),
    )


def isomap_row(X: Floats, name: str) -> Row:
    return compare(
        "Isomap",
        f"{name}, {len(X):,} × {X.shape[1]}",
        peer="scikit-learn",
        target=2,
        ours=lambda: cl.isomap(X, n_neighbors=10).embedding,
        theirs=lambda: Isomap(n_neighbors=10).fit_transform(X),
        as_good=lambda ours, theirs: np.allclose(abs(ours), abs(theirs), atol=1e-5),
    )


def rows() -> Iterator[Row]:
    digits = cl.datasets.digits().X
    yield smacof_row(digits[:300], "digits")
    yield smacof_row(digits, "digits")
    yield isomap_row(cl.datasets.swiss_roll(600).X, "Swiss roll")
    yield isomap_row(cl.datasets.swiss_roll(4000).X, "Swiss roll")
    yield isomap_row(cl.datasets.mnist().X[::2], "MNIST")
