"""The two steps of K-means, with the book-keeping that lets most rounds skip most points."""

import numpy as np

from course_lib.distances import Points, blocks, group_sums, squared_norms
from course_lib.validation import Floats, Integers


class Partition:
    """Which point belongs to which centre, kept up to date as the centres move.

    A point's margin is how much farther its second centre is than its own. Until the centres
    have moved that far in all, the point cannot change cluster and need not be looked at.
    Sizes, sums and the inertia are corrected for the few points that do change.
    """

    def __init__(self, points: Points, centers: Floats) -> None:
        self.points = points
        self.centers = centers
        self.labels, self.margins = self._measure(np.arange(len(points.X)))
        self.recount()

    def assign(self, centers: Floats) -> tuple["Partition", float]:
        """The E step, for centres from `means`: give each point to its nearest centre."""
        shifts = centers - self.centers
        if not shifts.any():
            return self, self.inertia
        self.centers = centers
        squared_shifts = squared_norms(shifts)
        self.inertia += float(self.sizes @ squared_shifts - 2 * np.vdot(self.pulls, shifts))
        self.pulls[:] = 0  # the points' offsets from their own mean cancel

        drift = np.sqrt(squared_shifts)
        self.margins -= (drift + drift.max()).take(self.labels)
        unsure = np.flatnonzero(self.margins <= 0)
        labels, self.margins[unsure] = self._measure(unsure)
        changed = labels != self.labels[unsure]
        movers = unsure[changed]
        if len(movers):
            self._tally(movers, -1)
            self.labels[movers] = labels[changed]
            self._tally(movers, +1)
        # Corrections are only as exact as the total that they started from.
        if self.inertia < 1e-3 * self._counted_inertia:
            self.recount()
        return self, self.inertia

    def means(self, centers: Floats) -> Floats:
        """The M step: each cluster's mean. An empty cluster takes the worst-served point."""
        means = centers + self.pulls / np.maximum(self.sizes, 1)[:, None]
        if not self.sizes.all():
            X = self.points.X
            errors = squared_norms(X - means[self.labels])
            for empty in np.flatnonzero(self.sizes == 0):
                means[empty] = X[errors.argmax()]
                errors = np.minimum(errors, squared_norms(X - means[empty]))
        return means

    def recount(self) -> None:
        """Count sizes, pulls (summed offsets from the centre) and the inertia afresh."""
        self.sizes = np.zeros(len(self.centers), dtype=np.intp)
        self.pulls = np.zeros_like(self.centers)
        self.inertia = 0.0
        self._tally(np.arange(len(self.labels)), +1)
        self._counted_inertia = self.inertia

    def _measure(self, rows: Integers) -> tuple[Integers, Floats]:
        labels, nearest, second = self.points.nearest_two(self.centers, rows)
        return labels, np.sqrt(second) - np.sqrt(nearest)

    def _tally(self, rows: Integers, sign: int) -> None:
        """Add those points to their clusters' totals, or take them out."""
        k, n_dims = self.centers.shape
        for block in blocks(len(rows), n_dims):
            labels = self.labels[rows[block]]
            offsets = self.points.X.take(rows[block], axis=0)
            offsets -= self.centers.take(labels, axis=0)
            self.sizes += sign * np.bincount(labels, minlength=k)
            self.pulls += sign * group_sums(offsets, labels, k)
            self.inertia += sign * float(np.einsum("nd,nd->", offsets, offsets))
