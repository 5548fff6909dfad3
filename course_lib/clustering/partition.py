"""The two steps of K-means: assign each point to a centre, and move each centre to a mean."""

import numpy as np

from course_lib.distances import Points, blocks, group_sums, squared_norms
from course_lib.validation import Floats, Integers

# Once the inertia falls to this share of a count, that count's rounding errors start to matter.
COLLAPSE = 1e-3


class Partition:
    """Which point belongs to which centre, with each cluster's totals.

    `sizes` counts a cluster's points, and `pulls` sums their offsets from its centre.
    """

    def __init__(self, points: Points, centers: Floats) -> None:
        self.points = points
        self.centers = centers
        self.labels = self._first_labels()
        self.recount()

    def _first_labels(self) -> Integers:
        return self.points.nearest(self.centers)

    def assign(self, centers: Floats) -> tuple["Partition", float]:
        """The E step, for centres from `means`: give each point to its nearest centre."""
        if centers is not self.centers:
            labels, inertia = self.labels, self.inertia
            self.centers, self.labels = centers, self.points.nearest(centers)
            self.recount()
            if (self.labels == labels).all() and self.inertia >= COLLAPSE * inertia:
                self.pulls[:] = 0  # the centres are the means already; the rest is rounding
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
        """Count the sizes, the pulls and the inertia afresh."""
        self.sizes, self.pulls, self.inertia = self._totals(self.points.X, self.labels)

    def _totals(self, X: Floats, labels: Integers) -> tuple[Integers, Floats, float]:
        k = len(self.centers)
        pulls, inertia = np.zeros(self.centers.shape), 0.0
        for block in blocks(*X.shape):
            offsets = X[block] - self.centers.take(labels[block], axis=0)
            pulls += group_sums(offsets, labels[block], k)
            inertia += float(np.einsum("nd,nd->", offsets, offsets))
        return np.bincount(labels, minlength=k), pulls, inertia
