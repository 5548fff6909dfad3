"""Euclidean distances that are both quick and safe from rounding.

‖x − c‖² = ‖x‖² − 2 x·c + ‖c‖² turns many distances into one matrix product, but it subtracts
large, nearly equal numbers when the points lie far from the origin. `Points` therefore centres
the data first, and goes back to plain differences wherever rounding could still decide.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from course_lib.validation import Floats, Integers

CACHE_CELLS = 2**16  # a block of this many float64 stays in a core's own cache


def blocks(n_rows: int, row_length: int) -> Iterator[slice]:
    """Slices that cut a table into cache-sized blocks of whole rows."""
    size = max(CACHE_CELLS // row_length, 16)
    return (slice(start, start + size) for start in range(0, n_rows, size))


def triangle_tiles(n_points: int, side: int = 256) -> Iterator[tuple[slice, slice]]:
    """(rows, columns) of the tiles on and above the diagonal: half of a symmetric table."""
    for top in range(0, n_points, side):
        for left in range(top, n_points, side):
            yield slice(top, top + side), slice(left, left + side)


def squared_norms(rows: Floats) -> Floats:
    """The squared length of each row."""
    return np.einsum("...d,...d->...", rows, rows)


def squared_distances(A: Floats, B: Floats) -> Floats:
    """(len(A), len(B)) squared distances from plain differences, so exact to the last digits."""
    from scipy.spatial.distance import cdist  # slow to import, and K-means seldom gets here

    return cdist(A, B, "sqeuclidean")


def spread(X: Floats) -> float:
    """The root mean square distance to the mean: the scale that default tolerances follow."""
    return float(np.sqrt(squared_norms(X - X.mean(axis=0)).mean()))


class Points:
    """A data set, prepared for measuring its distances to many sets of centres."""

    def __init__(self, X: Floats) -> None:
        n_points, n_dims = X.shape
        self.X = X
        self.origin = np.ones(n_points) @ X / n_points
        # Rows (x, ‖x‖², 1), times rows (−2c, 1, ‖c‖²), give whole squared distances.
        self.terms = np.empty((n_points, n_dims + 2))
        centered = np.subtract(X, self.origin, out=self.terms[:, :n_dims])
        self.terms[:, -2] = norms = squared_norms(centered)
        self.terms[:, -1] = 1
        self.spread = float(np.sqrt(norms.mean()))
        # A bound on the product's error, for centres no farther out than the data.
        self.rounding = float(8 * (n_dims + 2) * np.finfo(float).eps * norms.max())

    def center_terms(self, centers: Floats) -> Floats:
        """The other factor of the product: `terms @ center_terms(centers).T` is (N, K)."""
        centered = centers - self.origin
        terms = np.ones((len(centers), centers.shape[1] + 2))
        terms[:, :-2] = -2 * centered
        terms[:, -1] = squared_norms(centered)
        return terms

    @cached_property
    def _terms_as_centers(self) -> Floats:
        return self.center_terms(self.X)

    def between(self, rows: slice, columns: slice) -> Floats:
        """The distances (not squared) from one run of the points to another."""
        squared = self.terms[rows] @ self._terms_as_centers[columns].T
        blurred = 1e5 * self.rounding
        if squared.min() <= blurred:
            i, j = np.divmod(np.flatnonzero(squared <= blurred), squared.shape[1])
            if len(i) > squared.size // 16:
                squared = squared_distances(self.X[rows], self.X[columns])
            else:
                squared[i, j] = squared_norms(self.X[rows][i] - self.X[columns][j])
        return np.sqrt(squared, out=squared)

    def nearest_two(self, centers: Floats, rows: Integers) -> tuple[Integers, Floats, Floats]:
        """For those rows: the nearest centre, and the squared distances to it and to the next.

        Ties go to the lowest centre. The distances are right to within `rounding`.
        """
        center_terms = self.center_terms(centers)
        labels = np.empty(len(rows), dtype=np.intp)
        nearest, second = np.empty((2, len(rows)))
        for block in blocks(len(rows), len(centers)):
            squared = center_terms @ self.terms.take(rows[block], axis=0).T
            labels[block], nearest[block], second[block] = _two_smallest(squared)
        close = np.flatnonzero(second <= nearest * (1 + 1e-9) + 1e3 * self.rounding)
        for block in blocks(len(close), centers.size):
            redo = close[block]
            squared = squared_norms(centers[:, None] - self.X[rows[redo]])
            labels[redo], nearest[redo], second[redo] = _two_smallest(squared)
        return labels, np.maximum(nearest, 0), second


def _two_smallest(table: Floats) -> tuple[Integers, Floats, Floats]:
    """For each column: the first row with the least value, that value, and the next least."""
    n_rows, n_columns = table.shape
    least = table.min(axis=0)
    # Several times quicker than argmin down the columns, which NumPy does not vectorise.
    countdown = np.arange(n_rows, 0, -1, dtype=np.min_scalar_type(n_rows))[:, None]
    rows = n_rows - ((table == least) * countdown).max(axis=0).astype(np.intp)
    table.put(rows * n_columns + np.arange(n_columns), np.inf)
    return rows, least, table.min(axis=0)


def nearest_center(X: Floats, centers: Floats) -> Integers:
    """(N,) index of each point's nearest centre; ties go to the lowest."""
    return Points(X).nearest_two(centers, np.arange(len(X)))[0]


def group_sums(rows: Floats, labels: Integers, n_groups: int) -> Floats:
    """(n_groups, D) sums of the rows that share a label."""
    n_dims = rows.shape[1]
    cells = labels[:, None] * n_dims + np.arange(n_dims)
    return np.bincount(cells.ravel(), rows.ravel(), n_groups * n_dims).reshape(n_groups, n_dims)  # type: ignore[return-value]
