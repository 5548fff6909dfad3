"""The parameters of a Gaussian mixture, and the floor that keeps a component from collapsing."""

from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from course_lib.results import Result
from course_lib.validation import Floats

NARROWEST = 1e-3  # the least standard deviation of a component, as a share of a column's width


class Units:
    """Coordinates in which each column's median is 0, and its least standard deviation is 1."""

    def __init__(self, X: Floats) -> None:
        columns = X.T.copy()
        columns.sort()
        self.origin = columns[:, len(X) // 2].copy()
        self.steps = NARROWEST * np.array([_width(column) for column in columns])
        self.log_volume = float(np.log(self.steps).sum())

    def points(self, X: Floats) -> Floats:
        """(N, 1 + D): a column of ones, then X in these units."""
        points = np.ones((len(X), 1 + X.shape[1]))
        np.subtract(X, self.origin, out=points[:, 1:])
        points[:, 1:] /= self.steps
        return points


def _width(ordered: Floats) -> float:
    """How wide a sorted column would be if all its gaps were typical ones; 1 if it is constant.

    The standard deviation would not do: one outlier, or the empty space between tight clusters,
    would lift the floor above the clusters' true widths.
    """
    gaps = ordered[1:] - ordered[:-1]
    gaps = gaps[gaps > 1e-15 * max(-ordered[0], ordered[-1])]  # smaller ones are rounding
    if not len(gaps):
        return 1.0
    middle = (len(gaps) - 1) // 2
    gaps.partition(middle)
    return float(len(gaps) * gaps[middle])


@dataclass(frozen=True, repr=False, eq=False)
class Gaussians(Result):
    """K components: `weights` (K,), `means` (K, D) and `covariances` (K, D, D).

    They are kept in the form that an E step needs. For a point z in `units`, the length of
    `whiteners[k] @ (z − centers[k])` counts its standard deviations from component k.
    """

    weights: Floats
    centers: Floats = field(repr=False)
    whiteners: Floats = field(repr=False)
    log_peaks: Floats = field(repr=False)  # (K,) log of weight × density at the mean
    sharpness: float = field(repr=False)  # at least the largest (distance from 0 / width)²
    units: Units = field(repr=False)

    @property
    def means(self) -> Floats:
        """(K, D), in the data's units."""
        return self.units.origin + self.centers * self.units.steps

    @property
    def covariances(self) -> Floats:
        """(K, D, D), in the data's units."""
        roots = self.units.steps[:, None] * np.linalg.inv(self.whiteners)
        return roots @ roots.mT


def floored(weights: Floats, centers: Floats, scatters: Floats, units: Units) -> Gaussians:
    """The likeliest components with those moments, among all that respect the floor."""
    whiteners, log_widths = _whiten(scatters)
    constant = centers.shape[1] / 2 * np.log(2 * np.pi) + units.log_volume
    reaches = (centers**2 + scatters.diagonal(0, 1, 2)).sum(axis=1)
    sharpness = float((reaches * (whiteners**2).sum(axis=(1, 2))).max())
    log_peaks = np.log(weights) - log_widths - constant
    return Gaussians(weights, centers, whiteners, log_peaks, sharpness, units)


def _whiten(scatters: Floats) -> tuple[Floats, Floats]:
    """Inverse square roots and half log-determinants, once no eigenvalue is below 1.

    Raising the small eigenvalues is the exact M step under the floor, so the likelihood cannot
    fall. Adding a constant to the diagonal, the usual mend, has no such guarantee.
    """
    with suppress(np.linalg.LinAlgError):  # far quicker, and enough if the floor is not reached
        roots = np.linalg.cholesky(scatters)
        whiteners = np.linalg.inv(roots)
        if np.vdot(whiteners, whiteners) <= 1:  # the sum of 1 / eigenvalue
            return whiteners, np.log(roots.diagonal(0, 1, 2)).sum(axis=1)
    variances, axes = np.linalg.eigh(scatters)
    lost_in_rounding = 1e-14 * variances[:, -1:]
    widths = np.sqrt(np.maximum(variances, np.maximum(lost_in_rounding, 1)))
    return axes.mT / widths[:, :, None], np.log(widths).sum(axis=1)
