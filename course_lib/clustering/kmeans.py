"""K-means: K centres that minimise the summed squared distance from each point to its nearest.

`seeding.py` picks a start, `lloyd.py` runs the loop, `partition.py` holds its two steps, and
`search.py` leaves local minima. `margins.py` only saves time.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field

from numpy.typing import ArrayLike

from course_lib.clustering.lloyd import lloyd
from course_lib.clustering.margins import partition
from course_lib.clustering.search import search
from course_lib.clustering.seeding import as_cluster_count, plus_plus, starting_centers
from course_lib.distances import Points, nearest_center
from course_lib.iteration import Iterated
from course_lib.validation import (
    Floats,
    Integers,
    as_matrix,
    as_matrix_like,
    column_names,
    random_generator,
)


@dataclass(frozen=True, repr=False, eq=False)
class KMeans(Iterated[Floats]):
    """`centers` is (K, D) and `labels` is (N,). The history holds each round's centres."""

    centers: Floats
    labels: Integers
    inertia: float
    columns: tuple[Hashable, ...] = field(default=(), repr=False)

    def predict(self, X: ArrayLike) -> Integers:
        """The nearest centre for each row of X. Scale X as the training data were scaled."""
        return nearest_center(as_matrix_like(X, self.columns, self.centers.shape[1]), self.centers)


def kmeans(
    X: ArrayLike,
    k: int,
    *,
    init: str | ArrayLike | None = None,
    max_iter: int = 300,
    min_diff: float | None = None,
    seed: int = 0,
) -> KMeans:
    """Split the rows of X, (N, D), into `k` clusters (Lloyd, 1982).

    With `init` set to "random" (K of the points), "k-means++" or a (K, D) array, this is the
    lecture's loop from that start. By default a search that leaves local minima finds the start.
    The loop stops after `max_iter` rounds, or once no centre moved more than `min_diff`, which is
    in the data's units. By default it runs until no point changes cluster.

    >>> fit = kmeans([[0], [1], [10], [11]], 2, init=[[0], [1]])
    >>> fit.centers.tolist(), fit.labels.tolist(), fit.inertia
    ([[0.5], [10.5]], [0, 0, 1, 1], 1.0)
    """
    X, columns = as_matrix(X), column_names(X)
    k = as_cluster_count(k, X)
    rng = random_generator(seed)
    points = Points(X)
    if init is None:
        start = search(points, plus_plus(points, k, rng), rng)
    else:
        start = starting_centers(points, k, init, rng)
    run = lloyd(partition(points, start), max_iter, 0 if min_diff is None else min_diff)
    run.hidden.recount()
    return KMeans(
        run.params,
        run.hidden.labels,
        run.hidden.inertia,
        columns,
        history=run.history,
        converged=run.converged,
    )
