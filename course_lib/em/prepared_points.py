"""The two long sums of a mixture's EM, for all components at once.

Both are quadratic in the point, so both are made of the same terms: 1, x, x², y, yx, y². One matrix
product with those serves all components. The plain formula takes over, one component at a time,
where many columns have too many terms, or where the terms cancel: for a tight cluster far out.
"""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from course_lib.distances import blocks
from course_lib.em.gaussians import Gaussians, floor_for
from course_lib.validation import Floats

FEW_COLUMNS = 10  # their terms take under seven times the data's memory
MOST_COLUMNS, MOST_TERMS = 20, 4_000_000  # 32 MB


class PreparedPoints:
    """The rows of X, (N, D). `rough` densities may lose 11 of their 16 digits, and others 6."""

    def __init__(self, X: Floats, rough: bool = False) -> None:
        self.X, self._most_cancelled = X, 1e11 if rough else 1e6
        few = np.sort(X[:: len(X) // 100 + 1], axis=0)
        self._middle, self._terms = few[len(few) // 2], None
        n_points, n_dims = X.shape
        if n_dims <= FEW_COLUMNS or (n_dims <= MOST_COLUMNS and X.size * n_dims / 2 <= MOST_TERMS):
            self._identity = np.eye(1 + n_dims)
            self._pairs = np.nonzero(np.tri(1 + n_dims))  # the two factors of each term
            self._halves = (self._identity / 2 - 1)[self._pairs]  # −½ x², but −xy as −½ xy − ½ yx
            padded = np.ones((1 + n_dims, n_points))
            np.subtract(X.T, self._middle[:, None], out=padded[1:])
            self._terms = np.empty((len(self._halves), n_points))
            for term, first, second in zip(self._terms, *self._pairs, strict=True):
                np.multiply(padded[first], padded[second], out=term)

    @cached_property
    def floor(self) -> Floats:
        """(D,) the least standard deviation that a component may have in each column."""
        return floor_for(self.X)

    def log_densities(self, gaussians: Gaussians) -> Floats:
        """(N, K) log N(x_i | μ_k, Σ_k): the log of the peak, less half the squared distance."""
        means, whiteners, log_peaks = gaussians.means, gaussians.whiteners, gaussians.log_peaks
        logs, plain = np.empty((len(means), len(self.X))), np.arange(len(means))
        if self._terms is not None:
            maps, (first, second) = whiteners @ self._offset_maps(means), self._pairs
            factors = (maps.mT @ maps)[:, first, second] * self._halves
            factors[:, 0] += log_peaks
            np.matmul(factors, self._terms, out=logs)
            # The terms cancel by as much as a component lies from the middle, in its own widths.
            reaches = (means - self._middle) ** 2 + gaussians.covariances.diagonal(0, 1, 2)
            plain = plain[(whiteners**2 @ reaches[..., None]).sum((1, 2)) > self._most_cancelled]
        for k in plain:
            for rows in self._blocks(len(self.X)):
                whitened = (self.X[rows] - means[k]) @ whiteners[k].T
                logs[k, rows] = log_peaks[k] - np.vecdot(whitened, whitened) / 2
        return logs.T  # with each component's column in one piece, which NumPy sums quickest

    def scatters(self, r: Floats, means: Floats) -> Floats:
        """(K, D, D) Σ_i r_ik (x_i − μ_k)(x_i − μ_k)ᵀ, for (N, K) responsibilities."""
        scatters, plain = np.empty((*means.shape, means.shape[1])), np.arange(len(means))
        if self._terms is not None:
            sums, (first, second) = np.empty((len(means), *self._identity.shape)), self._pairs
            sums[:, first, second] = sums[:, second, first] = (self._terms @ r).T
            maps = self._offset_maps(means)
            scatters = maps @ sums @ maps.mT
            # Rounding is harmless while it stays far below the floor.
            plain = plain[sums.diagonal(0, 1, 2)[:, 1:] @ self.floor**-2 > 1e11 * sums[:, 0, 0]]
        for k in plain:
            members = np.flatnonzero(r[:, k] > 1e-16 * r[:, k].sum())  # often only N / K of them
            scatters[k] = 0
            for block in self._blocks(len(members)):
                offsets = self.X.take(members[block], axis=0) - means[k]
                offsets *= np.sqrt(r[members[block], k, None])
                scatters[k] += offsets.T @ offsets
        return scatters

    def _offset_maps(self, means: Floats) -> Floats:
        """(K, D, 1 + D) the matrices that turn (1, x − middle) into x − μ_k."""
        maps = np.empty((*means.shape, len(self._identity)))
        maps[:, :, 0], maps[:, :, 1:] = self._middle - means, self._identity[1:, 1:]
        return maps

    def _blocks(self, n_points: int) -> Iterable[slice]:
        """Small enough to stay in the cache, and long enough for a quick product."""
        return blocks(n_points, min(4 * self.X.shape[1], 256))
