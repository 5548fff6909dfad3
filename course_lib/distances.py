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
    from scipy.spatial.distance import cdist  # slow to import, and small fits seldom get here

    return cdist(A, B, "sqeuclidean")


def spread(X: Floats) -> float:
    """The root mean square distance to the mean: the scale that default tolerances follow."""
    return float(np.sqrt(squared_norms(X - X.mean(axis=0)).mean()))


def _point_terms(X: Floats, origin: Floats, unit: float = 1, dtype: type = float) -> Floats:
    """Rows (x, ‖x‖², 1). Times `_center_terms`' (−2c, 1, ‖c‖²), they give squared distances."""
    terms = np.ones((len(X), X.shape[1] + 2), dtype)
    for block in blocks(*X.shape):
        centered = (X[block] - origin) / unit
        terms[block, :-2], terms[block, -2] = centered, squared_norms(centered)
    return terms


def _center_terms(centered: Floats) -> Floats:
    terms = np.ones((len(centered), centered.shape[1] + 2))
    terms[:, :-2], terms[:, -1] = -2 * centered, squared_norms(centered)
    return terms


class Points:
    """A data set, prepared for measuring many distances."""

    def __init__(self, X: Floats) -> None:
        self.X = X
        self.origin = np.ones(len(X)) @ X / len(X)

    @cached_property
    def _columns(self) -> Floats:
        return self.X.T.copy()

    @cached_property
    def _fine(self) -> Floats:
        return _point_terms(self.X, self.origin)

    @cached_property
    def rounding(self) -> float:
        """A bound on the error of `squared_between`."""
        return float(8 * self._fine.shape[1] * np.finfo(float).eps * self._fine[:, -2].max())

    @cached_property
    def _coarse(self) -> tuple[Floats, float]:
        """Single precision is twice as quick, and enough to see most points' nearest centre."""
        unit = max(self.X.max() - self.origin.min(), self.origin.max() - self.X.min()) or 1.0
        return _point_terms(self.X, self.origin, unit, np.float32), unit

    def squared_between(self, rows: slice, columns: slice) -> Floats:
        """The squared distances from one run of the points to another."""
        squared = _center_terms(self._fine[rows, :-2]) @ self._fine[columns].T
        blurred = 1e5 * self.rounding
        if squared.min() <= blurred:
            i, j = np.divmod(np.flatnonzero(squared <= blurred), squared.shape[1])
            if len(i) > 16 + squared.size // 16:
                return squared_distances(self.X[rows], self.X[columns])
            squared[i, j] = squared_norms(self.X[rows][i] - self.X[columns][j])
        return squared

    def between(self, rows: slice, columns: slice) -> Floats:
        """The distances from one run of the points to another."""
        squared = self.squared_between(rows, columns)
        return np.sqrt(squared, out=squared)

    def are_few_for(self, centers: Floats) -> bool:
        """Whether taking every difference from every centre is quicker than any shortcut."""
        return len(self.X) <= 1500 and self.X.size * len(centers) <= CACHE_CELLS

    def nearest(self, centers: Floats) -> Integers:
        """(N,) index of each point's nearest centre; ties go to the lowest."""
        if not self.are_few_for(centers):
            return self.nearest_two(centers, np.arange(len(self.X)))[0]
        offsets = self._columns - centers[:, :, None]
        return np.einsum("kdn,kdn->kn", offsets, offsets).argmin(axis=0)

    def nearest_two(self, centers: Floats, rows: Integers) -> tuple[Integers, Floats, Floats]:
        """For those rows: the nearest centre, and the squared distances to it and to the next.

        The centre is exact, with ties going to the lowest. The distances are close bounds: the
        first is never too small, and the second never too large.
        """
        terms, unit = self._coarse
        offsets = centers - self.origin
        labels, (nearest, second, norms) = np.zeros(len(rows), np.intp), np.zeros((3, len(rows)))
        if np.abs(offsets).max() < 1e12 * unit:  # farther centres would overflow
            center_terms = _center_terms(offsets / unit).astype(np.float32)
            for block in blocks(len(rows), (len(centers) + terms.shape[1]) // 3):
                chosen = terms.take(rows[block], axis=0)
                labels[block], nearest[block], second[block] = _two_smallest(
                    center_terms @ chosen.T
                )
                norms[block] = chosen[:, -2]
        # A product errs by at most error · (‖x‖ + ‖c‖)², and ‖c‖ ≤ ‖x‖ + the distance.
        error = (terms.shape[1] + 2) * 2.0**-24
        slack = norms * (8 * error * unit**2) + 1e-30 * unit**2
        nearest = nearest * ((1 + 2 * error) * unit**2) + slack
        second = second * ((1 - 2 * error) * unit**2) - slack
        close = np.flatnonzero(second <= nearest)
        for block in blocks(len(close), len(centers)):
            redo = close[block]
            squared = squared_distances(centers, self.X[rows[redo]])
            labels[redo], nearest[redo], second[redo] = _two_smallest(squared)
            second[redo] *= 1 - 1e-12
        return labels, nearest, second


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
    return Points(X).nearest(centers)


def group_sums(rows: Floats, labels: Integers, n_groups: int) -> Floats:
    """(n_groups, D) sums of the rows that share a label."""
    if n_groups > rows.shape[1]:
        return np.array([np.bincount(labels, column, n_groups) for column in rows.T], float).T
    # With many columns, a product with a table of zeros and ones is quicker.
    sums = np.zeros((n_groups, rows.shape[1]))
    for block in blocks(len(rows), n_groups):
        sums += (labels[block] == np.arange(n_groups)[:, None]).astype(float) @ rows[block]
    return sums
