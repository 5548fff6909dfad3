"""Where the centres start."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from course_lib.distances import Points
from course_lib.validation import Floats, as_count, as_matrix


def as_cluster_count(k: int, X: Floats) -> int:
    """`k`, once it is clear that X has that many distinct points."""
    k = as_count(k, "k", most=len(X), because=f"X has only {len(X)} points")
    found = len(_first_distinct(X, range(len(X)), k))
    if found < k:
        raise ValueError(f"k is {k}, but X has only {found} distinct points. Lower k.")
    return k


def _first_distinct(X: Floats, rows: Iterable[int], k: int) -> list[int]:
    """The first `k` of those rows that hold different points, or as many as there are."""
    found: dict[bytes, int] = {}
    for row in rows:
        found.setdefault((X[row] + 0.0).tobytes(), row)  # adding 0 turns −0 into 0
        if len(found) == k:
            break
    return list(found.values())


def starting_centers(
    points: Points, k: int, init: str | ArrayLike, rng: np.random.Generator
) -> Floats:
    """(K, D) centres for `init`: "random", "k-means++", or the centres themselves."""
    if not isinstance(init, str):
        centers = as_matrix(init, "init", n_columns=points.X.shape[1])
        if len(centers) != k:
            raise ValueError(f"init has {len(centers)} centres, but k is {k}. Make them agree.")
        return centers.copy()
    if init == "random":
        # Two centres on copies of one point would start as one, and soft methods never part them.
        return points.X[_first_distinct(points.X, rng.permutation(len(points.X)), k)]
    if init == "k-means++":
        return plus_plus(points, k, rng)
    raise ValueError(f'init must be "random", "k-means++" or a (K, D) array, not {init!r}.')


def plus_plus(points: Points, k: int, rng: np.random.Generator) -> Floats:
    """Draw each centre from the data, in proportion to the squared distance from those so far."""
    X = points.X
    chosen = [int(rng.integers(len(X)))]
    squared = np.full(len(X), np.inf)
    for _ in range(k - 1):
        latest = slice(chosen[-1], chosen[-1] + 1)
        np.minimum(squared, points.squared_between(latest, slice(None))[0], out=squared)
        totals = squared.cumsum()
        chosen.append(int(totals.searchsorted((1 - rng.random()) * totals[-1])))
    return X[chosen]
