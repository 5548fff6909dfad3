"""Gaussian mixtures (lesson 06): soft clusters that each learn their own size and shape.

Start reading at `gaussian_mixture`. The class above it only holds its answer, and `Floats` is
a NumPy array.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from course_lib.clustering.starts import as_cluster_count
from course_lib.em.gaussians import TINY, Gaussians, with_floor, without_large_covariances
from course_lib.em.mixture_starts import search_gaussians, starting_gaussians
from course_lib.em.posterior import normalize_logs
from course_lib.em.prepared_points import PreparedPoints
from course_lib.iteration import Iterated, iterate, objective_change
from course_lib.validation import Floats, Integers, as_matrix, as_matrix_like, column_names

MAX_COVARIANCE_ENTRIES = 25_000_000  # 200 MB, of which a round needs several copies


@dataclass(frozen=True, repr=False, eq=False)
class Mixture(Iterated[Gaussians]):
    """`means` is (K, D), `covariances` (K, D, D), `weights` (K,) and `responsibilities` (N, K).

    `log_likelihood` is summed over the points, and a lower `bic` is better. The history holds
    each round's `weights`, `means` and `covariances`, and their log-likelihood.
    Covariances of over 20,000 numbers are left empty in all but its last round.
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

    See Dempster, Laird and Rubin (1977). The columns' units make no difference to the clusters.

    With `init` set to "random", "k-means++" or a (K, D) array of means, this is the lesson's loop.
    It climbs to a local maximum, and a mean that starts far from all the data ends with a weight
    of about 0. It stops after `max_iter` rounds, or once a round adds at most `min_diff` to the
    log-likelihood: by default 1e-7 for each point, or 1e-5 after a search.

    Without `init`, a search tries many starts. Beyond the lesson, it also escapes local maxima by
    splitting and merging components. The loop goes on from the best result, so `n_iter` and the
    history are short. With `max_iter=0` there is no search, and you get a k-means++ start.

    A component on one point would have infinite likelihood, so there is a floor: none is narrower
    than about a ten-thousandth of a column's range. K × D × D may be at most 25 million.

    >>> fit = gaussian_mixture([[1], [2], [3], [20], [30]], 2, init=[[0], [20]])
    >>> fit.means.ravel().round(2), fit.covariances.ravel().round(2), fit.weights.round(2)
    (array([ 2., 25.]), array([ 0.67, 25.  ]), array([0.6, 0.4]))
    """
    X, columns = as_matrix(X), column_names(X)
    k = as_cluster_count(k, X)
    _require_room(k, X.shape[1])
    points = PreparedPoints(X)  # for `log_densities` and `scatters`, quickly and for all k at once

    def e_step(gaussians: Gaussians) -> tuple[Floats, float]:
        """Bayes' rule: r_ik = q_ik / Σ_j q_ij, where q_ik = π_k · N(x_i | μ_k, Σ_k)."""
        # In logs, or a tiny q would round to 0. So the product becomes a sum.
        log_q = points.log_densities(gaussians)  # (N, K) log N(x_i | μ_k, Σ_k)
        log_q += np.log(gaussians.weights)  # + log π_k
        r, log_totals = normalize_logs(log_q, axis=1)  # r itself, and each point's log Σ_j q_ij
        return r, float(log_totals.sum())  # the log-likelihood, ℓ = Σ_i log Σ_k q_ik

    def m_step(r: Floats, old_gaussians: Gaussians) -> Gaussians:  # of the two, we need only r
        """Each component takes the share, the mean and the covariance of the points it holds."""
        r += TINY  # so that no N_k is 0
        sizes = r.sum(axis=0)  # N_k = Σ_i r_ik
        weights = sizes / len(X)  # π_k = N_k / N
        means = r.T @ X / sizes[:, None]  # μ_k = Σ_i r_ik x_i / N_k
        scatters = points.scatters(r, means)  # Σ_i r_ik (x_i − μ_k)(x_i − μ_k)ᵀ
        covariances = scatters / sizes[:, None, None]
        return with_floor(weights, means, covariances, points.floor)  # so that none collapses

    if init is None and max_iter != 0:
        start = search_gaussians(X, points.floor, k, seed)
        default_min_diff = 1e-5 * len(X)
    else:
        start = starting_gaussians(X, points.floor, k, init, seed)
        default_min_diff = 1e-7 * len(X)

    # The lesson's loop. `iterate` repeats `r, ℓ = e_step(gaussians)` and then
    # `gaussians = m_step(r, gaussians)`, until a round adds no more than `min_diff` to ℓ.
    run = iterate(
        start,
        e_step,
        m_step,
        change=objective_change,
        max_iter=max_iter,
        min_diff=default_min_diff if min_diff is None else min_diff,
        abridge=without_large_covariances,  # only saves memory in the history
    )
    # The last round's results. `iterate` serves many methods, so its names are general.
    gaussians, r, log_likelihood = run.params, run.hidden, run.objective
    return Mixture(
        gaussians.means,
        gaussians.covariances,
        gaussians.weights,
        responsibilities=r,
        labels=r.argmax(axis=1),
        log_likelihood=log_likelihood,
        bic=_bic(log_likelihood, k, n_points=len(X), n_dims=X.shape[1]),
        columns=columns,
        **run.progress,  # `history` and `converged`
    )


def responsibilities_under(gaussians: Gaussians, X: Floats) -> Floats:
    """(N, K) r for other points than the fitted ones, or under an earlier round's parameters."""
    log_q = PreparedPoints(X).log_densities(gaussians) + np.log(gaussians.weights)
    return normalize_logs(log_q, axis=1)[0]


def _bic(log_likelihood: float, k: int, n_points: int, n_dims: int) -> float:
    """The misfit, plus a price for each free weight, mean and covariance."""
    n_parameters = (k - 1) + k * n_dims + k * n_dims * (n_dims + 1) // 2
    return float(-2 * log_likelihood + n_parameters * np.log(n_points))


def _require_room(k: int, n_dims: int) -> None:
    if k * n_dims**2 > MAX_COVARIANCE_ENTRIES:
        raise ValueError(
            f"X has {n_dims:,} columns, so {k} covariances hold {k * n_dims**2:,} numbers, and the "
            f"limit is {MAX_COVARIANCE_ENTRIES:,}. Reduce the columns with cl.pca."
        )
