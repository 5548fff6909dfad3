"""K-means (lesson 02): K centres with the least summed squared distance to their points.

Start reading at `kmeans`. The class above it only holds its answer, and `Floats` is a NumPy array.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field

from numpy.typing import ArrayLike

from course_lib.clustering.partition import Partition
from course_lib.clustering.search import search_centers
from course_lib.clustering.starts import as_cluster_count, starting_centers
from course_lib.distances import nearest_center
from course_lib.iteration import Iterated, iterate, largest_move
from course_lib.validation import Floats, Integers, as_matrix, as_matrix_like, column_names


@dataclass(frozen=True, repr=False, eq=False)
class KMeans(Iterated[Floats]):
    """`centers` is (K, D) and `labels` is (N,). `inertia` is the lesson's loss L.

    The history holds each round's centres.
    """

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
    lesson's loop from that start. It stops after `max_iter` rounds, or once no centre moved more
    than `min_diff`, in the data's units: by default, once no point changes cluster.

    Without `init`, a search tries many starts and jumps out of local minima. The loop goes on from
    the best, so `n_iter` and the history are short. With `max_iter=0` you get a k-means++ start.

    >>> fit = kmeans([[0], [1], [10], [11]], 2, init=[[0], [1]])
    >>> fit.centers.tolist(), fit.labels.tolist(), fit.inertia
    ([[0.5], [10.5]], [0, 0, 1, 1], 1.0)
    """
    X, columns = as_matrix(X), column_names(X)
    k = as_cluster_count(k, X)
    if init is None and max_iter != 0:
        start = search_centers(X, k, seed)
    else:
        start = starting_centers(X, k, init, seed)
    partition = Partition(X, start)  # holds the labels z and the loss L, and updates them quickly

    def assign(centers: Floats) -> tuple[Partition, float]:
        """Given the centres, each point takes the nearest: z_i = argmin_k ‖x_i − μ_k‖."""
        partition.assign_to_nearest(centers)
        return partition, partition.loss

    def update(partition: Partition, old_centers: Floats) -> Floats:
        """Given the labels, each centre moves to the mean of its points: those with z_i = k."""
        return partition.cluster_means()  # a centre with no points jumps to the worst-fitted one

    min_diff = 0 if min_diff is None else min_diff
    # The lesson's loop. `iterate` repeats `partition, loss = assign(centers)` and then
    # `centers = update(partition, centers)`, until no centre moves more than `min_diff`.
    run = iterate(start, assign, update, change=largest_move, max_iter=max_iter, min_diff=min_diff)
    centers, loss = run.params, partition.recount()  # L afresh, free of the updates' rounding
    return KMeans(centers, partition.labels, loss, columns, **run.progress)  # adds the history
