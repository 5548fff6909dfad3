"""A mixture's passes over the data, in cache-sized blocks. `points` come from `Units.points`.

A Gaussian's log density is a quadratic in the point, and its M step needs only weighted sums of
the same quadratic terms: 1, x, y, x², xy, y². So one matrix product serves all components, and a
second gives all their moments. That fails in two cases, which go component by component instead.
Many columns have too many terms, and for a tight cluster far from the middle the terms cancel.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from course_lib.distances import blocks
from course_lib.em.gaussians import Gaussians
from course_lib.em.posterior import normalize_logs
from course_lib.validation import Floats, Integers

MOST_QUADRATIC_COLUMNS = 16
MOST_KEPT_BLOCKS = 2  # all of a classroom's data, in 3 MB
MOST_SHARPNESS = 1e6  # the terms then lose at most 6 of their 16 digits
TRACE = 1e-200  # of every point goes to every component, so that none divides by zero

Moments = tuple[Floats, Floats, Floats]  # weights (K,), means (K, D) and scatters (K, D, D)


@dataclass(frozen=True, repr=False, eq=False)
class Expected:
    """What an E step finds: (K, N) responsibilities and, where they came cheaply, the moments."""

    responsibilities: Floats
    moments: Moments | None


def expect(points: Floats, gaussians: Gaussians, kept: dict[int, Floats]) -> tuple[Expected, float]:
    """Each component's responsibility for each point, and the log-likelihood.

    `kept` starts empty, and carries the first blocks' terms from round to round.
    """
    whiteners = gaussians.whiteners
    # maps[k] @ (1, z) is whiteners[k] @ (z − centers[k]).
    maps = np.concatenate([whiteners @ -gaussians.centers[:, :, None], whiteners], axis=2)
    if whiteners.shape[1] <= MOST_QUADRATIC_COLUMNS and gaussians.sharpness <= MOST_SHARPNESS:
        return _all_at_once(points, maps, gaussians.log_peaks, kept)
    return _one_by_one(points, maps, gaussians.log_peaks)


def careful_moments(points: Floats, responsibilities: Floats) -> Moments:
    """Each component's moments, from the points' offsets to its own mean."""
    k, side = len(responsibilities), points.shape[1]
    sums = (responsibilities + TRACE) @ points
    sizes, means = sums[:, 0], sums / sums[:, :1]
    scatters = np.zeros((k, side, side))
    for shares, size, mean, scatter in zip(responsibilities, sizes, means, scatters, strict=True):
        members = np.flatnonzero(shares > 1e-16 * size)  # for distinct clusters, about N / K
        roots = np.sqrt(shares[members, None] / size)
        for block in _thin_blocks(len(members), side):
            offsets = points.take(members[block], axis=0)
            offsets -= mean
            offsets *= roots[block]
            scatter += offsets.T @ offsets
    return sizes / len(points), means[:, 1:], scatters[:, 1:, 1:]


def _thin_blocks(n_points: int, side: int) -> Iterator[slice]:
    """Small enough for several copies to stay in the cache, long enough for a quick product."""
    return blocks(n_points, min(4 * side, 256))


def _one_by_one(points: Floats, maps: Floats, log_peaks: Floats) -> tuple[Expected, float]:
    squared = np.empty((len(maps), len(points)))
    for block in _thin_blocks(*points.shape):
        for component, to_whitened in enumerate(maps):
            whitened = points[block] @ to_whitened.T
            np.vecdot(whitened, whitened, out=squared[component, block])
    responsibilities, log_densities = normalize_logs(log_peaks[:, None] - squared / 2, axis=0)
    return Expected(responsibilities, None), float(log_densities.sum())


def _all_at_once(
    points: Floats, maps: Floats, log_peaks: Floats, kept: dict[int, Floats]
) -> tuple[Expected, float]:
    k, (n_points, side) = len(maps), points.shape
    cells, factors, term_of_cell = _triangle(side)
    coefficients = (maps.mT @ maps).reshape(k, -1).take(cells, axis=1) * factors
    coefficients[:, 0] += log_peaks

    responsibilities = np.empty((k, n_points))
    sums = np.zeros(coefficients.shape)
    log_likelihood = 0.0
    for block in blocks(n_points, (len(cells) + 3 * k) // 3):
        if (terms := kept.get(block.start)) is None:
            terms = _quadratic_terms(points[block], len(cells))
            if len(kept) < MOST_KEPT_BLOCKS:
                kept[block.start] = terms
        shares, log_densities = normalize_logs(coefficients @ terms, axis=0)
        responsibilities[:, block] = shares
        shares += TRACE
        sums += shares @ terms.T
        log_likelihood += float(log_densities.sum())

    averages = (sums / sums[:, :1]).take(term_of_cell, axis=1)
    means = averages[:, 0, 1:].copy()
    scatters = averages[:, 1:, 1:] - means[:, :, None] * means[:, None]
    return Expected(responsibilities, (sums[:, 0] / n_points, means, scatters)), log_likelihood


def _quadratic_terms(points: Floats, n_terms: int) -> Floats:
    """(terms, N): each column of the points times itself and every later one."""
    terms = np.empty((n_terms, len(points)))
    side = end = points.shape[1]
    terms[:side] = points.T  # the products with the column of ones
    for row in range(1, side):
        start, end = end, end + side - row
        np.multiply(terms[row], terms[row:side], out=terms[start:end])
    return terms


@cache
def _triangle(side: int) -> tuple[Integers, Floats, Integers]:
    """A symmetric matrix as terms: their cells, their factors in −½ zᵀAz, and each cell's term."""
    rows, columns = np.triu_indices(side)
    term_of_cell = np.empty((side, side), dtype=np.intp)
    term_of_cell[rows, columns] = term_of_cell[columns, rows] = np.arange(len(rows))
    return rows * side + columns, np.where(rows == columns, -0.5, -1.0), term_of_cell
