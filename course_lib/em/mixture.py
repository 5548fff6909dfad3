"""Gaussian mixtures: soft clusters that each learn their own size, shape and direction.

`densities.py` makes the passes over the data, and `gaussians.py` holds the parameters.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from course_lib.clustering.kmeans import kmeans
from course_lib.clustering.seeding import as_cluster_count, starting_centers
from course_lib.distances import Points, nearest_center
from course_lib.em.densities import MOST_SHARPNESS, Expected, careful_moments, expect
from course_lib.em.gaussians import Gaussians, Units, floored
from course_lib.iteration import Iterated, iterate, objective_change
from course_lib.validation import (
    Floats,
    Integers,
    as_matrix,
    as_matrix_like,
    column_names,
    random_generator,
)

MAX_COVARIANCE_ENTRIES = 25_000_000  # 200 MB, of which a round needs several copies
MAX_REMEMBERED_ENTRIES = 20_000


@dataclass(frozen=True, repr=False, eq=False)
class Mixture(Iterated[Gaussians]):
    """`means` is (K, D), `covariances` (K, D, D), `weights` (K,) and `responsibilities` (N, K).

    `log_likelihood` is summed over the points, and a lower `bic` is better. The history holds
    each round's `weights`, `means` and `covariances`, and their log-likelihood.
    Covariances of over 20,000 numbers are left empty in all but its last step.
    """

    means: Floats
    covariances: Floats
    weights: Floats
    responsibilities: Floats
    labels: Integers
    log_likelihood: float
    bic: float
    columns: tuple[Hashable, ...] = field(default=(), repr=False)

    def predict(self, X: ArrayLike) -> Integers:
        """The most probable component for each row of X."""
        X = as_matrix_like(X, self.columns, self.means.shape[1])
        return responsibilities_under(self.history[-1].params, X).argmax(axis=1)


def gaussian_mixture(
    X: ArrayLike,
    k: int,
    *,
    init: str | ArrayLike | None = None,
    max_iter: int = 300,
    min_diff: float | None = None,
    seed: int = 0,
) -> Mixture:
    """Fit p(x) = Σ weights[k] · N(x | means[k], covariances[k]) to the rows of X, (N, D), by EM.

    See Dempster, Laird and Rubin (1977). The columns' units make no difference. `init` gives the
    first means: "random", "k-means++" or a (K, D) array, and by default K-means on standardised
    columns. EM finds a local maximum: try "k-means++" with several seeds and keep the likeliest.
    A mean that starts far from all the data ends with a weight of about 0.
    The loop stops after `max_iter` rounds, or once a round adds at most `min_diff` to the
    log-likelihood: by default a millionth per point.

    A component on one point would have infinite likelihood, so none may be narrower than a
    thousandth of the columns' widths, which leave out outliers and the gaps between clusters.
    K × D × D may be at most 25 million.

    >>> fit = gaussian_mixture([[1], [2], [3], [20], [30]], 2, init=[[0], [20]])
    >>> fit.means.ravel().round(2), fit.covariances.ravel().round(2), fit.weights.round(2)
    (array([ 2., 25.]), array([ 0.67, 25.  ]), array([0.6, 0.4]))
    """
    X, columns = as_matrix(X), column_names(X)
    k = as_cluster_count(k, X)
    n_points, n_dims = X.shape
    _require_room(k, n_dims)
    units = Units(X)
    points = units.points(X)
    run = iterate(
        _start(X, k, init, seed, units),
        e_step=partial(expect, points, kept={}),
        m_step=partial(_maximize, points),
        change=objective_change,
        max_iter=max_iter,
        min_diff=1e-6 * n_points if min_diff is None else min_diff,
        abridge=_without_large_covariances,
    )
    n_parameters = k * (1 + n_dims + n_dims * (n_dims + 1) // 2) - 1
    return Mixture(
        run.params.means,
        run.params.covariances,
        run.params.weights,
        run.hidden.responsibilities.T,
        run.hidden.responsibilities.argmax(axis=0),
        log_likelihood=run.objective,
        bic=float(n_parameters * np.log(n_points) - 2 * run.objective),
        columns=columns,
        history=run.history,
        converged=run.converged,
    )


def responsibilities_under(gaussians: Gaussians, X: Floats) -> Floats:
    """(N, K) responsibilities under the parameters of any round."""
    return expect(gaussians.units.points(X), gaussians, kept={})[0].responsibilities.T


def _maximize(points: Floats, expected: Expected, old: Gaussians) -> Gaussians:
    """The M step: each component takes the share, mean and covariance of its weighted points."""
    if expected.moments is not None:
        gaussians = floored(*expected.moments, old.units)
        if gaussians.sharpness <= MOST_SHARPNESS:
            return gaussians
    return floored(*careful_moments(points, expected.responsibilities), old.units)


def _start(X: Floats, k: int, init: str | ArrayLike | None, seed: int, units: Units) -> Gaussians:
    """Equal weights, and one covariance for all: that of the points about their nearest mean."""
    Z = (X - units.origin) / units.steps
    deviations = np.maximum(Z.std(axis=0), 1)
    Z /= deviations
    rng = random_generator(seed)
    if init is None:
        centers = kmeans(Z, k, seed=seed).centers
    elif isinstance(init, str):
        centers = starting_centers(Points(Z), k, init, rng)
    else:
        given = starting_centers(Points(X), k, init, rng)
        centers = (given - units.origin) / units.steps / deviations
    offsets = (Z - centers[nearest_center(Z, centers)]) * deviations
    shared = offsets.T @ offsets / len(X)
    return floored(np.full(k, 1 / k), centers * deviations, np.tile(shared, (k, 1, 1)), units)


def _without_large_covariances(gaussians: Gaussians) -> Gaussians:
    is_large = gaussians.whiteners.size > MAX_REMEMBERED_ENTRIES
    return replace(gaussians, whiteners=gaussians.whiteners[:0].copy()) if is_large else gaussians


def _require_room(k: int, n_dims: int) -> None:
    if k * n_dims**2 > MAX_COVARIANCE_ENTRIES:
        raise ValueError(
            f"X has {n_dims:,} columns, so {k} covariances hold {k * n_dims**2:,} numbers, and the "
            f"limit is {MAX_COVARIANCE_ENTRIES:,}. Reduce the columns with cl.pca."
        )
