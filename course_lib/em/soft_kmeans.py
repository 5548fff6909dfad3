"""K-means with a softer E step: a point may belong to any cluster, with some probability."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course_lib.clustering.kmeans import kmeans
from course_lib.clustering.seeding import as_cluster_count, starting_centers
from course_lib.distances import Points, group_sums, spread, squared_distances
from course_lib.em.posterior import normalize_logs
from course_lib.iteration import Iterated, Run, iterate, largest_move
from course_lib.validation import Floats, Integers, as_amount, as_matrix, random_generator


@dataclass(frozen=True, repr=False, eq=False)
class SoftClusters(Iterated[Floats]):
    """`centers` is (K, D), `responsibilities` (N, K), and `labels` each point's nearest centre.

    The history holds each round's centres.
    """

    centers: Floats
    responsibilities: Floats
    labels: Integers


def soft_kmeans(
    X: ArrayLike,
    k: int,
    *,
    beta: float | None = None,
    init: str | ArrayLike | None = None,
    max_iter: int = 300,
    min_diff: float | None = None,
    seed: int = 0,
) -> SoftClusters:
    """Share each row of X, (N, D), among `k` centres in proportion to exp(−β d²).

    Each centre is the mean of all points, weighted by their shares (MacKay, 2003, chapter 20).
    The stiffness `beta` is 1 / (2σ²) for round clusters of width σ; by default σ is the width of
    the clusters that K-means finds. The objective, −Σ log mean_k exp(−β d²) / β, never rises.
    As β grows it tends to the inertia, and the method to K-means.

    `init`, `max_iter` and `min_diff` are as in `kmeans`, whose answer is the default start.

    >>> fit = soft_kmeans([[-3], [-2], [0], [2], [3]], 2, beta=1, init=[[-1], [1]])
    >>> fit.centers.round(2).tolist(), fit.responsibilities[2].round(2).tolist()
    ([[-2.0], [2.0]], [0.5, 0.5])
    """
    X = as_matrix(X)
    if beta is None:
        hard = kmeans(X, k, seed=seed)
        beta = 0.5 / max(hard.inertia / X.size, 1e-300)
        init = hard.centers if init is None else init
    stiffness = as_amount(beta, "beta", positive=True)
    start = _start(X, k, init, seed)
    origin = X.mean(axis=0)
    centered = X - origin

    def e_step(centers: Floats) -> tuple[Floats, float]:
        return log_shares(X, centers, stiffness)

    def m_step(logs: Floats, _: Floats) -> Floats:
        # From logs, so that a centre far from every point still has weights that sum to one.
        weights, _ = normalize_logs(logs, axis=1)
        return origin + weights @ centered

    if min_diff is None:
        min_diff = 1e-6 * min(spread(X), stiffness**-0.5)
    run = iterate(start, e_step, m_step, change=largest_move, max_iter=max_iter, min_diff=min_diff)
    return _result(run, X, np.exp(run.hidden))


def sampled_kmeans(
    X: ArrayLike,
    k: int,
    *,
    init: str | ArrayLike | None = "random",
    max_iter: int = 50,
    min_diff: float = 0,
    seed: int = 0,
) -> SoftClusters:
    """The Brown lecture's soft K-means: draw each point's cluster with probability ∝ 1 / d.

    Each centre then moves to the mean of the points that drew it, and stays put if none did.
    The objective is the centres' inertia, which may rise. The draws keep the centres trembling,
    and far points pull them together: this is for teaching, and `soft_kmeans` is for use.

    >>> fit = sampled_kmeans([[0], [1], [4]], 2, init=[[0], [4]], max_iter=0)
    >>> fit.responsibilities.tolist()
    [[1.0, 0.0], [0.75, 0.25], [0.0, 1.0]]
    """
    X = as_matrix(X)
    rng = random_generator(seed)

    def e_step(centers: Floats) -> tuple[Integers, float]:
        shares, inertia = inverse_shares(X, centers)
        return draw_clusters(shares, rng), inertia

    def m_step(drawn: Integers, centers: Floats) -> Floats:
        sizes = np.bincount(drawn, minlength=k)
        return centers + group_sums(X - centers[drawn], drawn, k) / np.maximum(sizes, 1)[:, None]

    start = _start(X, k, init, seed)
    run = iterate(start, e_step, m_step, change=largest_move, max_iter=max_iter, min_diff=min_diff)
    return _result(run, X, inverse_shares(X, run.params)[0])


def log_shares(X: Floats, centers: Floats, beta: float) -> tuple[Floats, float]:
    """(K, N) logs of the shares ∝ exp(−β d²), and the objective of `soft_kmeans`."""
    squared = squared_distances(centers, X)
    nearest = squared.min(axis=0)
    scores = -beta * np.minimum(squared - nearest, 1e300 / beta)  # finite for any beta
    log_means = np.log1p(np.expm1(scores).mean(axis=0))  # keeps its digits for a tiny beta
    return scores - (log_means + np.log(len(centers))), float((nearest - log_means / beta).sum())


def inverse_shares(X: Floats, centers: Floats) -> tuple[Floats, float]:
    """(K, N) shares ∝ 1 / d, and the inertia. Centres that lie on a point split it evenly."""
    squared = squared_distances(centers, X)
    nearest = squared.min(axis=0)
    ratios = np.sqrt(np.divide(nearest, squared, out=np.ones_like(squared), where=squared > 0))
    return ratios / ratios.sum(axis=0), float(nearest.sum())


def draw_clusters(shares: Floats, rng: np.random.Generator) -> Integers:
    """One random cluster for each column of the (K, N) probabilities."""
    return (rng.random(shares.shape[1]) >= shares[:-1].cumsum(axis=0)).sum(axis=0)


def _start(X: Floats, k: int, init: str | ArrayLike | None, seed: int) -> Floats:
    if init is None:
        return kmeans(X, k, seed=seed).centers
    return starting_centers(Points(X), as_cluster_count(k, X), init, random_generator(seed))


def _result(run: Run, X: Floats, shares: Floats) -> SoftClusters:
    labels = squared_distances(X, run.params).argmin(axis=1)
    return SoftClusters(run.params, shares.T, labels, history=run.history, converged=run.converged)
