"""Leaving local minima, by moving centres from where they are least needed to where they are most.

In a local minimum two centres usually share one group while another centre covers two. So price
the removal of each centre and the splitting of each cluster, make the most promising trade, run
a few rounds, and keep the outcome if the loss fell.
"""

from collections.abc import Iterator

import numpy as np

from course_lib.clustering.margins import partition
from course_lib.clustering.partition import Partition
from course_lib.distances import Points, group_sums, squared_norms
from course_lib.iteration import Step, iterate
from course_lib.validation import Floats, Integers

PATIENCE = 6  # failed trades in a row before the search ends
WORTHWHILE = 1e-4  # a smaller share of the loss is no progress


def search(points: Points, centers: Floats, rng: np.random.Generator) -> Floats:
    """Centres at least as good as those given, and usually free of local minima."""
    patience = PATIENCE
    sample_size = max(100 * len(centers), 3000)
    if len(points.X) > 2 * sample_size:
        # A sample shows the large groups. All points are needed only to find the rare ones.
        sample = points.X[rng.choice(len(points.X), sample_size, replace=False)]
        centers, patience = search(Points(sample), centers, rng), 1
    best = _descend(points, centers, np.inf)
    while best.inertia > 0 and len(centers) > 1:
        for _, traded in zip(range(patience), _trades(best), strict=False):
            trial = _descend(points, traded, best.inertia)
            if trial.inertia < (1 - WORTHWHILE) * best.inertia:
                best = trial
                break
        else:
            break
    return best.centers


def _descend(points: Points, centers: Floats, to_beat: float) -> Partition:
    """The lecture's loop, cut short once it crawls or has no hope of beating `to_beat`."""

    def promise(before: Step[Floats], after: Step[Floats]) -> float:
        gain = before.objective - after.objective
        hopeless = after.objective - 10 * gain > to_beat
        return 0 if hopeless else gain / (before.objective or 1)

    trial = partition(points, centers)
    iterate(
        centers, trial.assign, Partition.means, change=promise, max_iter=40, min_diff=WORTHWHILE
    )
    return trial


def _trades(best: Partition) -> Iterator[Floats]:
    """Sets of centres to try next, the most promising first."""
    points, centers, k = best.points, best.centers, len(best.centers)
    labels, nearest, second = points.nearest_two(centers, np.arange(len(points.X)))
    costs = np.bincount(labels, second - nearest, k)
    gains, halves = _splits(points.X - centers[labels], labels, k)

    def traded(spare: Integers, split: Integers) -> Floats:
        moved = centers.copy()
        moved[spare], moved[split] = centers[split] + halves[:, split]
        return moved

    spares, splits = costs.argsort(kind="stable"), (-gains).argsort(kind="stable")
    # With many clusters, make all the trades that look sure to pay in one go.
    sure = np.flatnonzero(gains[splits] > costs[spares])
    if len(sure) > 2:
        spare = _apart(spares[sure], centers)
        spare = spare[~np.isin(spare, splits[sure])]
        yield traded(spare, splits[: len(spare)])
    spares, splits = spares[: PATIENCE + 1], splits[: PATIENCE + 1]
    profits = gains[splits] - costs[spares, None]
    for row, column in zip(
        *np.divmod((-profits).argsort(None, "stable"), len(splits)), strict=True
    ):
        if spares[row] != splits[column]:
            yield traded(spares[row], splits[column])


def _apart(spares: Integers, centers: Floats) -> Integers:
    """Of two centres that stand in for each other, only one can be spared."""
    needed = set()
    for spare in spares:
        if spare not in needed:
            needed.add(squared_norms(centers - centers[spare]).argsort(kind="stable")[1])
    return spares[~np.isin(spares, list(needed))]


def _splits(offsets: Floats, labels: Integers, k: int) -> tuple[Floats, Floats]:
    """How much loss cutting each cluster in two saves, and the halves' (2, K, D) mean offsets.

    The cut goes across the direction of the farthest point: through the middle, which suits two
    groups, or halfway out, which suits a few strays. Two rounds of 2-means then improve it.
    """
    errors = squared_norms(offsets)
    largest = np.zeros(k)
    np.maximum.at(largest, labels, errors)
    is_farthest = errors == largest[labels]
    farthest = np.zeros((k, offsets.shape[1]))
    farthest[labels[is_farthest]] = offsets[is_farthest]

    best_gains, best_halves = np.zeros(k), np.zeros((2, *farthest.shape))
    for halves in (np.stack([-farthest, farthest]), np.stack([0 * farthest, farthest])):
        for _ in range(2):
            along = np.einsum("nd,nd->n", offsets, (halves[1] - halves[0])[labels])
            border = np.diff(squared_norms(halves), axis=0)[0] / 2
            groups = labels + k * (along > border[labels])
            sizes = np.bincount(groups, minlength=2 * k).reshape(2, k, 1)
            halves = group_sums(offsets, groups, 2 * k).reshape(2, k, -1) / np.maximum(sizes, 1)
        gains = (sizes * halves**2).sum(axis=(0, 2))
        better = gains > best_gains
        best_gains[better], best_halves[:, better] = gains[better], halves[:, better]
    return best_gains, best_halves
