"""The silhouette: how much better a point fits its own cluster than the next best."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from course_lib.distances import Points, squared_distances, triangle_tiles
from course_lib.validation import Floats, Integers, as_matrix

MAX_POINTS = 200_000  # the time grows with N², and is then about a minute


def silhouette(X: ArrayLike, labels: ArrayLike) -> Floats:
    """(N,) values s = (b − a) / max(a, b), each between −1 and 1 (Rousseeuw, 1987).

    a is a point's mean distance to the rest of its cluster, and b its mean distance to the
    nearest other cluster. A point alone in its cluster gets 0. Labels may be numbers or text.
    Time grows with N², memory only with N.

    >>> silhouette([[0], [2], [10]], [0, 0, 1]).round(2).tolist()
    [0.8, 0.75, 0.0]
    """
    X = as_matrix(X)
    if len(X) > MAX_POINTS:
        raise ValueError(
            f"X has {len(X):,} points, but the silhouette compares every pair and its limit is "
            f"{MAX_POINTS:,} points. Use a random sample of the rows."
        )
    codes = _as_codes(labels, len(X))
    sizes = np.bincount(codes)
    order = codes.argsort(kind="stable")
    own, other = np.empty((2, len(X)))
    own[order], other[order] = _mean_distances(X[order], codes[order], sizes)
    larger = np.maximum(own, other)
    defined = (sizes[codes] > 1) & (larger > 0)
    return np.divide(other - own, larger, out=np.zeros(len(X)), where=defined)


def _mean_distances(X: Floats, codes: Integers, sizes: Integers) -> tuple[Floats, Floats]:
    points = Points(X)
    flipped = points.center_terms(X)
    sums = np.zeros((len(X), len(sizes)))
    for rows, columns in triangle_tiles(len(X)):
        tile = np.sqrt(squared_distances(X[rows], X[columns]))
        sums[rows] += tile @ np.eye(len(sizes))[codes[columns]]
        if rows != columns:
            sums[columns] += tile.T @ np.eye(len(sizes))[codes[rows]]
    index = np.arange(len(X)), codes
    own = sums[index] / np.maximum(sizes[codes] - 1, 1)
    sums[index] = np.inf
    return own, (sums / sizes).min(axis=1)


def _as_codes(labels: ArrayLike, n_points: int) -> Integers:
    """The labels, numbered from 0."""
    given = np.asarray(labels)
    if given.shape != (n_points,):
        raise ValueError(f"labels has shape {given.shape}, but needs one label per row of X.")
    numbers: dict[object, int] = {}
    values: Sequence[object] = given.tolist()
    codes = np.array([numbers.setdefault(label, len(numbers)) for label in values])
    for label, code in numbers.items():
        if label is None or (label == label) is not True:  # NaN and pandas' NA equal nothing
            raise ValueError(f"labels is missing at row {(codes == code).argmax()}. Drop that row.")
    if len(numbers) < 2:
        raise ValueError("labels has only one cluster, but the silhouette needs at least 2.")
    return codes
