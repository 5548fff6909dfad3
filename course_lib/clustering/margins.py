"""The book-keeping that lets most rounds of K-means skip most points of a large data set."""

import numpy as np

from course_lib.clustering.partition import COLLAPSE, Partition
from course_lib.distances import Points, blocks, squared_norms
from course_lib.validation import Floats, Integers


def partition(points: Points, centers: Floats) -> Partition:
    """The points' partition. On a small data set margins would cost more than they save."""
    return (Partition if points.are_few_for(centers) else PartitionWithMargins)(points, centers)


class PartitionWithMargins(Partition):
    """A point's margin is how much farther its second centre is than its own.

    Until the centres have moved that far in all, the point cannot change cluster and need not be
    looked at. The totals are corrected for the few points that do change.
    """

    def _first_labels(self) -> Integers:
        labels, self.margins = self._measure(np.arange(len(self.points.X)))
        return labels

    def assign(self, centers: Floats) -> tuple[Partition, float]:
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
        self._move(unsure[changed], labels[changed])
        if self.inertia < COLLAPSE * self._counted_inertia:
            self.recount()
        return self, self.inertia

    def recount(self) -> None:
        super().recount()
        self._counted_inertia = self.inertia

    def _measure(self, rows: Integers) -> tuple[Integers, Floats]:
        labels, nearest, second = self.points.nearest_two(self.centers, rows)
        return labels, np.sqrt(second) - np.sqrt(nearest)

    def _move(self, rows: Integers, labels: Integers) -> None:
        """Take those points out of their clusters' totals, and add them to the new ones."""
        for block in blocks(len(rows), self.centers.shape[1]):
            X = self.points.X.take(rows[block], axis=0)
            for sign, clusters in ((-1, self.labels[rows[block]]), (+1, labels[block])):
                sizes, pulls, inertia = self._totals(X, clusters)
                self.sizes += sign * sizes
                self.pulls += sign * pulls
                self.inertia += sign * inertia
        self.labels[rows] = labels
