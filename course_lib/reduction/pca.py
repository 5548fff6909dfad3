"""Principal component analysis (lesson 09): the K directions that rebuild the data best."""

from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from course_lib.reduction.eigen import directions_by_svd, stable_signs, top_eigenpairs
from course_lib.results import Result
from course_lib.validation import Floats, as_count, as_matrix, as_matrix_like, column_names


@dataclass(frozen=True, repr=False, eq=False)
class PCA(Result):
    """X ≈ `mean` + `scores` @ `components`, with shapes (D,), (N, K) and (K, D).

    `explained_variance` is each score's variance (its squares over N − 1), and
    `explained_variance_ratio` is its share of the data's whole variance.
    """

    components: Floats
    scores: Floats
    mean: Floats
    explained_variance: Floats
    explained_variance_ratio: Floats
    columns: tuple[Hashable, ...] = field(default=(), repr=False)

    def transform(self, X: ArrayLike) -> Floats:
        """(N, K) scores of any points with the training data's D columns."""
        return (as_matrix_like(X, self.columns, len(self.mean)) - self.mean) @ self.components.T

    def reconstruct(self, Z: ArrayLike) -> Floats:
        """(N, D) points that have the (N, K) scores Z."""
        return self.mean + as_matrix(Z, "Z", n_columns=len(self.components)) @ self.components


def pca(X: ArrayLike, k: int) -> PCA:
    """The `k` directions along which the rows of X, (N, D), vary most (Pearson, 1901).

    The components B, with orthonormal rows, and the scores Z minimise ‖X − mean − ZB‖. X is centred
    but not scaled. Each component's largest entry is positive. Where the data vary in fewer than
    `k` directions, the other components are still orthonormal, and explain nothing.

    >>> fit = pca([[0, 0], [3, 4], [6, 8]], 1)
    >>> fit.components.round(6).tolist(), fit.explained_variance.round(6).tolist()
    ([[0.6, 0.8]], [25.0])
    >>> fit.reconstruct([[10]]).round(6).tolist()
    [[9.0, 12.0]]
    """
    X, columns = as_matrix(X), column_names(X)
    n_points, n_dims = X.shape
    k = as_count(k, "k", most=min(X.shape), because=f"X has {n_points} rows and {n_dims} columns")
    if n_points == 1:
        raise ValueError("X has only one row, so nothing varies. Pass at least two rows.")

    mean, centered = _mean_and_offsets(X)
    variances, components = _covariance_eigenpairs(centered, k)
    components = stable_signs(components)  # −b would do as well as b
    scores = centered @ components.T
    total_variance = np.vdot(centered, centered) / (n_points - 1)  # vdot sums all the squares
    shares = variances / (total_variance or 1)  # constant data would give 0 / 0
    return PCA(components, scores, mean, variances, shares, columns)


def _mean_and_offsets(X: Floats) -> tuple[Floats, Floats]:
    """`X.mean(axis=0)` and `X - mean`, with less rounding.

    Measured from the first row, a constant column is exactly 0, and huge values lose no digits.
    """
    offsets = X - X[0]
    shift = np.ones(len(X)) @ offsets / len(X)  # from the first row to the mean
    offsets -= shift
    return X[0] + shift, offsets


def _covariance_eigenpairs(X: Floats, k: int) -> tuple[Floats, Floats]:
    """The `k` largest eigenvalues of C = XᵀX / (N − 1), and their eigenvectors as rows."""
    if len(X) >= X.shape[1]:
        values, vectors = top_eigenpairs(X.T @ X, k)
    else:  # With X = USVᵀ, the smaller XXᵀ has the eigenvalues s² and the eigenvectors U.
        values, Ut = top_eigenpairs(X @ X.T, k)
        vectors = Ut @ X / np.sqrt(values.clip(min=1e-300))[:, None]  # Vᵀ = UᵀX / s
    if values[-1] <= 1e-6 * values[0]:  # rounding would spoil a component with so little variance
        values, vectors = directions_by_svd(X, k)
    return values / (len(X) - 1), vectors
