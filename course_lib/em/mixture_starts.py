"""Where a mixture starts: from the means that `init` gives, or from the result of a search."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from course_lib.clustering.rough_runs import RoughRuns
from course_lib.clustering.starts import starting_centers
from course_lib.distances import (
    in_order_of_appearance,
    nearest_center,
    squared_distances,
    squared_norms,
)
from course_lib.em.gaussians import Gaussians, with_floor
from course_lib.em.mixture_jumps import jumps_from
from course_lib.em.mixture_sample import Sample
from course_lib.em.posterior import normalize_logs
from course_lib.race import race
from course_lib.validation import Floats, random_generator

WORTHWHILE = 1e-3  # jumps that gain less, for each number in the table, end the search


def starting_gaussians(
    X: Floats, floor: Floats, k: int, init: str | ArrayLike | None, seed: int
) -> Gaussians:
    """Equal weights, and for all the covariance of the points about their nearest mean."""
    deviations = np.maximum(X.std(axis=0), floor)
    Z = X / deviations  # standardised, so that no column decides what is nearest
    if init is None or isinstance(init, str):
        means = starting_centers(Z, k, init, seed) * deviations
    else:
        means = starting_centers(X, k, init, seed)
    offsets = X - means[nearest_center(Z, means / deviations)]
    weights, shared = np.full(k, 1 / k), np.tile(offsets.T @ offsets / len(X), (k, 1, 1))
    # Two wide bells in nearly one place share every point evenly, and EM would never part them.
    # So narrow the bells until the nearest two means are at least one standard deviation apart.
    whitened = means @ with_floor(weights, means, shared, floor).whiteners[0].T
    nearest = (squared_distances(whitened, whitened) + np.eye(k) * 1e9).min()
    return with_floor(weights, means, shared * min(nearest, 1), floor)


def search_gaussians(X: Floats, floor: Floats, k: int, seed: int) -> Gaussians:
    """K components close to the likeliest: the best of many runs, then jumps to higher peaks."""
    rng, middle = random_generator(seed), np.partition(X, len(X) // 2, axis=0)[len(X) // 2]
    sample = Sample((X - middle) / floor, k, rng)
    state = (
        _restart_and_jump(sample, k, X.shape, rng) if k > 1 else np.ones((1, len(sample.points)))
    )
    best = sample.gaussians_for(state[in_order_of_appearance(state.argmax(axis=0), k)])
    weights, means = best.weights / best.weights.sum(), middle + best.means * floor
    return with_floor(weights, means, best.covariances * np.outer(floor, floor), floor)


def _restart_and_jump(
    sample: Sample, k: int, shape: tuple[int, ...], rng: np.random.Generator
) -> Floats:
    """The (K, N) responsibilities that end best. `shape` is that of the data, not the sample."""
    points, counts, (n_points, n_dims) = sample.points, sample.counts, shape
    is_rounded = bool((np.diff(np.sort(points.T)) == 0).mean(axis=1).max() > 0.1)

    def one_round(runs: Floats) -> tuple[Floats, Floats]:
        gaussians = sample.gaussians_for(runs.reshape(-1, len(points)))
        log_scores = sample.log_scores(gaussians).reshape(runs.shape)
        responsibilities, log_totals = normalize_logs(log_scores, axis=1)
        unearned = _sample_bonus(runs, counts, n_dims)
        unearned += _spike_bonus(gaussians, k, n_points, is_rounded)
        return responsibilities, (unearned - log_totals @ counts) / (n_points * n_dims)

    # Each run holds K × N responsibilities and K covariances, so large problems get fewer.
    # Few columns need fewer too, as they leave fewer local maxima.
    n_runs = int(np.clip(8_000_000 // (k * (len(points) + n_dims**2)), 3, min(24 + 6 * n_dims, 60)))
    run = partial(race, one_round=one_round, settled=1e-5, patience=24)
    best, before = run(np.concatenate([*_kmeans_runs(sample, k, n_runs // 3, rng)])), np.inf
    while best.loss < before - WORTHWHILE:
        jumps = np.array([*islice(jumps_from(best.state, sample, rng), n_runs)], np.float32)
        before, best = best.loss, run(jumps, champion=best)
    return best.state


def _spike_bonus(gaussians: Gaussians, k: int, n_points: int, is_rounded: bool) -> Floats:
    """How much of each run's log-likelihood comes from the height of its spikes.

    A bell on a few points, or on rounded values that line up, can be likelier than any true
    cluster. With this taken off, it wins only if the other components are glad to lose its points.
    """
    sizes, peaks = gaussians.weights.reshape(-1, k) * n_points, gaussians.log_peaks.reshape(-1, k)
    is_spike = sizes.round() <= max(gaussians.means.shape[1] + 2, 6)
    if is_rounded:
        flat_axes = (squared_norms(gaussians.whiteners) > 0.99).sum(axis=1).reshape(-1, k)
        is_spike |= flat_axes > flat_axes.min(axis=1, keepdims=True)
    return (is_spike * sizes * (peaks - peaks.min(axis=1, keepdims=True))).sum(axis=1)


def _sample_bonus(runs: Floats, counts: Floats, n_dims: int) -> Floats:
    """How much a sample overstates each run's log-likelihood, for the points that it left out.

    A bell suits the points that it was fitted to better than others, the more so the fewer they
    are (Hurvich and Tsai, 1989).
    """
    seen, unseen = runs.sum(axis=2), runs @ (counts - 1).astype(runs.dtype)
    return (unseen * n_dims * (n_dims + 3) / 2 / np.maximum(seen - n_dims - 2, 1)).sum(axis=1)


def _kmeans_runs(data: Sample, k: int, count: int, rng: np.random.Generator) -> Iterator[Floats]:
    """Distinct K-means clusterings. Which columns count most decides those, so try three ways."""
    reweighted = data.standardized * rng.lognormal(size=data.points.shape[1])
    for points in (data.standardized, data.points, reweighted):
        runs = RoughRuns(points, data.counts)
        centers = runs.starts(k, count, rng)
        # k-means++ starts tend to end alike, so half of them are drawn at random instead.
        centers[1::2] = runs.points[rng.integers(len(points), size=centers[1::2].shape[:2])]
        for _ in range(5):
            centers, losses = runs.one_round(centers, stride=1.5)
        squared = runs.squared(centers[np.unique(losses.round(3), return_index=True)[1]])
        yield (squared.argmin(axis=1)[:, None] == np.arange(k)[:, None]).astype(np.float32)
