"""Ways out of a mixture's local maximum. Each deals the (K, N) responsibilities out anew."""

from collections.abc import Iterator

import numpy as np

from course_lib.distances import nearest_center, squared_distances
from course_lib.em.gaussians import Gaussians
from course_lib.em.mixture_sample import Sample
from course_lib.em.posterior import normalize_logs
from course_lib.validation import Floats


def jumps_from(state: Floats, data: Sample, rng: np.random.Generator) -> Iterator[Floats]:
    """Other states to run from, the most promising first."""
    gaussians = data.gaussians_for(state)
    shares, log_totals = normalize_logs(data.log_scores(gaussians), axis=0)
    groups = [*_halves(data, gaussians, shares)[:3], *_lumps(data, gaussians, log_totals, rng)]
    for jumps in zip(*(_split_and_merge(data, shares, group) for group in groups), strict=True):
        yield from jumps
    # Points bend their own component towards themselves, and so stay. Left out once, alone or
    # with their neighbours, they can leave.
    n_points, standardized = len(data.points), data.standardized
    middles = rng.integers(n_points, size=min(6 * len(shares), n_points))
    for regions in (np.arange(n_points), nearest_center(standardized, standardized[middles])):
        for kept in (0.5, 0.3, 0.2, 0.1):
            yield shares * np.where(rng.random(n_points)[regions] < kept, 1, 1e-3)


def _split_and_merge(data: Sample, shares: Floats, group: Floats) -> Iterator[Floats]:
    """Give that group of points a component of its own, and join two that are alike instead."""
    parts = np.vstack([shares * (1 - group), group])
    costs = _merging_costs(data.gaussians_for(parts))
    costs[(shares @ group).argmax(), -1] = np.inf  # that would only undo the split
    for pair in costs.argsort(axis=None)[: min(3, len(shares))]:
        keeper, other = divmod(pair, len(parts))
        merged = parts.copy()
        merged[keeper] += parts[other]
        yield np.delete(merged, other, axis=0)


def _merging_costs(gaussians: Gaussians) -> Floats:
    """(K, K) how much likelihood each pair would lose as one bell (Runnalls, 2007), for i < j."""
    weights, means, covariances = gaussians.weights, gaussians.means, gaussians.covariances
    sizes = weights * np.linalg.slogdet(covariances).logabsdet
    costs = np.full((len(weights), len(weights)), np.inf)
    for j in range(1, len(weights)):
        totals, gaps = weights[:j] + weights[j], means[:j] - means[j]
        share = (weights[j] / totals)[:, None, None]
        between = gaps[:, :, None] * gaps[:, None]
        merged = (1 - share) * (covariances[:j] + share * between) + share * covariances[j]
        costs[:j, j] = totals * np.linalg.slogdet(merged).logabsdet - sizes[:j] - sizes[j]
    return costs


def _halves(data: Sample, gaussians: Gaussians, shares: Floats) -> list[Floats]:
    """Half of each component's points, first of those that are most hollow along some line."""
    halves, hollowness = [], []
    for share, mean, whitener in zip(shares, gaussians.means, gaussians.whiteners, strict=True):
        offsets, counted = data.points - mean, share * data.counts
        longest_axes = np.linalg.eigh(whitener.T @ whitener)[1][:, :2]
        along = np.hstack([offsets, offsets @ longest_axes])
        # A bell's points lie 0.8 standard deviations out on average; those of two bells, nearly 1.
        widths = np.sqrt(counted @ along**2 / (counted.sum() or 1) + 1)
        excess = counted @ abs(along) / widths - 0.8 * counted.sum()
        halves.append(share * (along[:, excess.argmax()] > 0))
        hollowness.append(excess.max())
    return [halves[owner] for owner in np.argsort(hollowness)[::-1]]


def _lumps(
    data: Sample, gaussians: Gaussians, log_densities: Floats, rng: np.random.Generator
) -> Iterator[Floats]:
    """The two small neighbourhoods in which the points lie most densely beyond the model."""
    n_points, n_dims = data.points.shape
    size = min(max(3 * n_dims + 4, n_points // (8 * len(gaussians.weights))), n_points // 2)
    middles = rng.choice(n_points, min(n_points, 64), replace=False)
    whitened = data.points @ gaussians.whiteners[gaussians.weights.argmax()].T
    squared = squared_distances(whitened[middles], whitened)
    reaches = np.partition(squared, size, axis=1)[:, size]
    surprise = -n_dims / 2 * np.log(reaches + 1e-12) - log_densities[middles]
    for _ in range(2):
        lump = squared[surprise.argmax()] <= reaches[surprise.argmax()]
        surprise[lump[middles]] = -np.inf
        yield lump.astype(float)
