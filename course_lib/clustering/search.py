"""Leaving local minima, by moving a centre from where it is least needed to where it is most."""

import numpy as np

from course_lib.clustering.lloyd import lloyd
from course_lib.clustering.partition import Partition
from course_lib.distances import Points
from course_lib.validation import Floats


def search(points: Points, centers: Floats, rng: np.random.Generator) -> Floats:
    """Better centres."""
    run = lloyd(Partition(points, centers), 10, 1e-3 * points.spread)
    k = len(centers)
    failures = 0
    while failures < 5 and k > 1:
        labels, nearest, second = points.nearest_two(run.params, np.arange(len(points.X)))
        spare = np.bincount(labels, second - nearest, k).argsort()[failures % k]
        errors = np.bincount(labels, nearest, k)
        errors[spare] = -1
        members = np.flatnonzero(labels == errors.argmax())
        moved = run.params.copy()
        moved[spare] = points.X[rng.choice(members if len(members) else len(labels))]
        trial = lloyd(Partition(points, moved), 10, 1e-3 * points.spread)
        run, failures = (
            (trial, 0) if trial.objective < run.objective * 0.999 else (run, failures + 1)
        )
    return run.params
