"""A few weighted points that stand in for many, so that a search need not look at them all."""

import numpy as np

from course_lib.clustering.partition import two_smallest
from course_lib.clustering.rough_runs import RoughRuns
from course_lib.distances import QuickDistances, blocks, group_sums, in_order_of_appearance
from course_lib.validation import Floats


def summary(X: Floats, k: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Points and weights whose best `k` centres are close to those of X."""
    if X.shape[1] > 10:  # even near neighbours then often lie in different clusters
        return large_sample(X, k, rng)
    return _cells(*weighted_sample(X, k, max(300 * k, 20_000), rng), k, 200 + 50 * k, rng)


def large_sample(X: Floats, k: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Enough weighted rows to place `k` centres as all of X would."""
    return weighted_sample(X, k, max(150 * k, 8000), rng)


def weighted_sample(
    X: Floats, k: int, size: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Up to `size` rows, and weights with which they stand in for all of X.

    Half are drawn for being far from `k` rough centres, so that a rare group is not missed.
    """
    if len(X) <= size:
        return X, np.ones(len(X))
    few = RoughRuns(X[rng.integers(len(X), size=20 * k)], np.ones(20 * k))
    quick = QuickDistances(X, np.float32)
    centers = quick.terms_of(few.restored(few.starts(k, 1, rng)[0]))
    parts = [two_smallest(centers @ quick.terms[rows].T) for rows in blocks(len(X), k)]
    labels, errors, _ = map(np.concatenate, zip(*parts, strict=True))
    errors = errors.astype(float).clip(min=0)
    rarity = 1 / (k * np.bincount(labels)[labels])  # a rough centre may itself sit on an outlier
    expected = size * (0.4 / len(X) + 0.1 * rarity + 0.5 * errors / (errors.sum() or 1))
    # Even steps through the rows, centre by centre, give each region its fair share.
    order = labels.astype(np.min_scalar_type(k)).argsort(kind="stable")
    counts = np.empty(len(X))
    counts[order] = np.diff(np.floor(expected[order].cumsum() + rng.random()), prepend=0)
    rows = np.flatnonzero(counts)
    return X[rows], counts[rows] / expected[rows]


def _cells(
    X: Floats, weights: Floats, k: int, size: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """The means and weights of about `size` small neighbourhoods, which share out the rows.

    Every row still pulls on its cluster's mean, so this errs far less than a sample of that size.
    """
    if len(X) <= 1.5 * size:
        return X, weights
    quick = QuickDistances(X, np.float32)
    middles = quick.terms_of(weighted_sample(X, k, size, rng)[0]).T.copy()
    parts = [(quick.terms[rows] @ middles).argmin(axis=1) for rows in blocks(len(X), size // 2)]
    labels = np.concatenate(parts)
    sums = group_sums(np.column_stack([X * weights[:, None], weights]), labels, labels.max() + 1)
    used = in_order_of_appearance(labels, len(sums))[: np.count_nonzero(sums[:, -1])]
    return sums[used, :-1] / sums[used, -1:], sums[used, -1]
