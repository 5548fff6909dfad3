"""A mixture's parameters, and the floor that keeps a component from collapsing (lesson 06)."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from course_lib.results import Result
from course_lib.validation import LARGEST_VALUE, Floats

NARROWEST = 1e-4  # the least standard deviation of a component, as a share of a column's width
TINY = 1e-200  # the share of every point that even a far component gets
MAX_REMEMBERED_ENTRIES = 20_000


@dataclass(frozen=True, repr=False, eq=False)
class Gaussians(Result):
    """K components: `weights` (K,), `means` (K, D) and `covariances` (K, D, D).

    The other two follow from each covariance Σ. `log_peaks` is the log of 1 / √det(2πΣ), the
    density at the mean. `whiteners` holds a matrix W with WᵀW = Σ⁻¹, so that the length of
    W (x − μ) counts the standard deviations from μ to x.
    """

    weights: Floats
    means: Floats
    covariances: Floats
    log_peaks: Floats = field(repr=False)
    whiteners: Floats = field(repr=False)


def floor_for(X: Floats) -> Floats:
    """(D,) the least standard deviation that a component may have in each column."""
    widths = np.array([_width(column) for column in np.sort(X.T)])
    return NARROWEST * np.maximum(widths, 1 / LARGEST_VALUE)  # or its square could round to 0


def _width(ordered: Floats) -> float:
    """How wide a sorted column would be if all its gaps were typical ones.

    The standard deviation would not do: one outlier, or the empty space between tight clusters,
    would lift the floor above the clusters' true widths.
    """
    gaps, n_outliers = ordered[1:] - ordered[:-1], len(ordered) // 100
    size = max(-ordered[n_outliers], ordered[-1 - n_outliers])
    gaps = gaps[gaps > 1e-15 * size]  # smaller ones are rounding
    if not len(gaps):  # any width will do for a constant, if it hides the rounding of its means
        return max(1.0, 1e-4 * size)
    middle = (len(gaps) - 1) // 2
    gaps.partition(middle)
    return float(len(gaps) * gaps[middle])


def with_floor(weights: Floats, means: Floats, covariances: Floats, floor: Floats) -> Gaussians:
    """Those components, widened in any direction in which they are narrower than the `floor`.

    That is the exact M step under the floor, so the likelihood cannot fall. Adding a constant to
    the diagonal, the usual mend, has no such guarantee.
    """
    floors = floor[:, None] * floor
    scaled, whiteners, log_widths = _widened(covariances / floors)
    log_peaks = -log_widths - np.log(floor * (2 * np.pi) ** 0.5).sum()
    return Gaussians(weights, means, scaled * floors, log_peaks, whiteners / floor)


def _widened(covariances: Floats) -> tuple[Floats, Floats, Floats]:
    """Covariances with no eigenvalue below 1, their whiteners, and half their log-determinants."""
    with suppress(np.linalg.LinAlgError):  # far quicker, and enough if the floor is not reached
        roots = np.linalg.cholesky(covariances)
        whiteners = np.linalg.inv(roots)
        if (whiteners**2).sum(axis=(1, 2)).max() <= 1:  # the sum of 1 / eigenvalue
            return covariances, whiteners, np.log(roots.diagonal(0, 1, 2)).sum(axis=1)
    variances, axes = np.linalg.eigh(covariances)
    lost_in_rounding = 1e-14 * variances[:, -1:]
    widths = np.sqrt(np.maximum(variances, np.maximum(lost_in_rounding, 1)))
    roots = axes * widths[:, None]
    return roots @ roots.mT, axes.mT / widths[:, :, None], np.log(widths).sum(axis=1)


def without_large_covariances(gaussians: Gaussians) -> Gaussians:
    """What a history keeps of its earlier rounds."""
    if gaussians.covariances.size <= MAX_REMEMBERED_ENTRIES:
        return gaussians
    nothing = gaussians.covariances[:0].copy()
    return replace(gaussians, covariances=nothing, whiteners=nothing)
