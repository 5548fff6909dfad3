"""Multidimensional scaling: place N points so that their distances match a table.

The mismatch is the stress, Σ over i < j of (d_ij − ‖z_i − z_j‖)². `classical_mds` finds a good
map in one go, from eigenvectors. `mds` lowers the stress itself, round by round.
"""

from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigvalsh
from scipy.spatial.distance import cdist

from course_lib.distances import spread, triangle_tiles
from course_lib.iteration import Iterated, iterate
from course_lib.reduction.distance_table import as_distances
from course_lib.reduction.eigen import top_eigenpairs
from course_lib.results import Result
from course_lib.validation import Floats, as_count, as_matrix, random_generator

TOLERANCE = 5e-7  # the default `min_diff`, as a share of the summed squared distances


@dataclass(frozen=True, repr=False, eq=False)
class ClassicalMDS(Result):
    """`embedding` is (N, k). `inner_products` is the (N, N) table whose eigenvectors gave it."""

    embedding: Floats
    stress: float
    inner_products: Floats = field(repr=False)

    @cached_property
    def eigenvalues(self) -> Floats:
        """All N, falling. A negative one proves that no points have exactly these distances.

        They cost far more than the embedding, N³ steps, so they are found when first read.
        """
        return _without_rounding(eigvalsh(self.inner_products)[::-1], len(self.embedding))


@dataclass(frozen=True, repr=False, eq=False)
class MDS(Iterated[Floats]):
    """`embedding` is (N, k). The history holds each round's embedding, and nothing N × N."""

    embedding: Floats
    stress: float


def classical_mds(distances: ArrayLike, k: int = 2) -> ClassicalMDS:
    """Points in `k` dimensions whose inner products best match those that `distances` implies.

    `distances` is (N, N), for N up to 10,000. Axis j is the table of inner products' j-th
    eigenvector, times the root of its eigenvalue, or 0 if that is not positive (Torgerson, 1952).
    For the Euclidean distances between the rows of X, the embedding is PCA's scores.

    No three points lie 1, 1 and 5 apart, and a negative eigenvalue says so:

    >>> fit = classical_mds([[0, 1, 5], [1, 0, 1], [5, 1, 0]])
    >>> abs(fit.embedding).round(6).tolist(), fit.eigenvalues.round(6).tolist()
    ([[2.5, 0.0], [0.0, 0.0], [2.5, 0.0]], [12.5, 0.0, -3.5])
    """
    distances = as_distances(distances)
    k = as_dimensions(k, len(distances))
    products = inner_products(distances)
    embedding = coordinates(products, k)
    return ClassicalMDS(embedding, springs(distances, embedding)[1], products)


def mds(
    distances: ArrayLike,
    k: int = 2,
    *,
    init: str | ArrayLike = "classical",
    max_iter: int = 300,
    min_diff: float | None = None,
    seed: int = 0,
) -> MDS:
    """Points in `k` dimensions with locally least stress, by SMACOF (de Leeuw, 1977).

    `distances` is (N, N), for N up to 10,000. `init` is "classical", "random" or an (N, k) array.
    Each round moves every point by the mean push of its `springs`, which cannot raise the stress.
    The loop stops after `max_iter` rounds, or once one lowered the stress by at most `min_diff`:
    by default 5e-7 of the summed squared distances.

    >>> fit = mds([[0, 1, 5], [1, 0, 1], [5, 1, 0]])
    >>> round(fit.history[0].objective, 3), round(fit.stress, 3)
    (4.5, 3.0)
    """
    distances = as_distances(distances)
    k = as_dimensions(k, len(distances))
    total = float(np.vdot(distances, distances)) / 2
    run = iterate(
        _start(distances, k, init, random_generator(seed)),
        e_step=partial(springs, distances),
        m_step=lambda pushes, Z: Z + pushes / len(Z),
        change=lambda before, after: before.objective - after.objective,
        max_iter=max_iter,
        min_diff=TOLERANCE * total if min_diff is None else min_diff,
    )
    history = run.history
    if run.n_iter and run.objective > history[-2].objective:
        history = history[:-1]  # at a minimum, rounding can make the last round a shade worse
    return MDS(history[-1].params, history[-1].objective, history=history, converged=run.converged)


def springs(distances: Floats, Z: Floats) -> tuple[Floats, float]:
    """The (N, k) total push on each point of Z, and the stress.

    A spring joins each pair. It pushes them apart by its error d_ij − ‖z_i − z_j‖, so the push on
    i is Σ_j w_ij (z_i − z_j), where w_ij is the error divided by the spring's length.
    """
    # Times a column of ones as well, one product gives both Σ_j w_ij z_j and Σ_j w_ij.
    padded = np.column_stack([Z - Z.mean(axis=0), np.ones(len(Z))])
    sums = np.zeros_like(padded)
    shortest = 1e-10 * spread(Z) or 1.0  # points in one place have no direction to push in
    stress = 0.0
    for rows, columns in triangle_tiles(len(Z), side=160):
        lengths = cdist(Z[rows], Z[columns])
        errors = distances[rows, columns] - lengths
        stress += float(np.vecdot(errors, errors).sum()) / (2 if rows == columns else 1)
        weights = np.divide(errors, np.maximum(lengths, shortest, out=lengths), out=errors)
        sums[rows] += weights @ padded[columns]
        if rows != columns:
            sums[columns] += weights.T @ padded[rows]
    return sums[:, -1:] * padded[:, :-1] - sums[:, :-1], stress


def inner_products(distances: Floats) -> Floats:
    """(N, N) products z_i · z_j of centred points that have these distances."""
    table = np.square(distances)
    means = table.mean(axis=1)
    offsets = means - means.mean() / 2
    table -= offsets
    table -= offsets[:, None]
    table *= -0.5
    return table


def coordinates(products: Floats, k: int) -> Floats:
    """The (N, k) points whose inner products come closest to `products`."""
    values, vectors = top_eigenpairs(products, k)
    lengths = np.sqrt(_without_rounding(values, len(products)).clip(min=0))
    return vectors.T * lengths + 0.0  # adding 0.0 turns -0.0 into 0.0


def as_dimensions(k: int, n_points: int) -> int:
    """`k` as a number of dimensions for an embedding."""
    return as_count(k, "k", most=n_points, because="there are no more points")


def _without_rounding(eigenvalues: Floats, n_points: int) -> Floats:
    noise = 8 * n_points * np.finfo(float).eps * np.abs(eigenvalues).max()
    return np.where(np.abs(eigenvalues) > noise, eigenvalues, 0.0)


def _start(distances: Floats, k: int, init: str | ArrayLike, rng: np.random.Generator) -> Floats:
    n_points = len(distances)
    if not isinstance(init, str):
        start = as_matrix(init, "init", n_columns=k).copy()
        if len(start) != n_points:
            raise ValueError(f"init has {len(start)} rows, but needs one per point: {n_points}.")
        if distances.any() and (start == start[0]).all():
            raise ValueError("init has every point in one place, where none can move. Spread them.")
        return start
    scatter = rng.normal(size=(n_points, k))
    if init == "random":
        return scatter * distances.mean() / np.sqrt(2 * k)
    if init == "classical":
        start = coordinates(inner_products(distances), k)
        # Different points can land in one place, and would never part. An exact map stays put.
        return start + 1e-6 * np.sqrt(springs(distances, start)[1]) / n_points * scatter
    raise ValueError(f'init must be "classical", "random" or an (N, k) array, not {init!r}.')
