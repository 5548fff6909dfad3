"""The points that a mixture's search looks at, and its rough steps for many runs at once."""

import numpy as np

from course_lib.clustering.summaries import weighted_sample
from course_lib.em.gaussians import TINY, Gaussians, with_floor
from course_lib.em.prepared_points import PreparedPoints
from course_lib.validation import Floats


class Sample:
    """Some rows of Z as `points`, each of which stands for `counts` of them. Z's floor is 1.

    Here responsibilities have a row for each component, so that those of many runs can be stacked.
    """

    def __init__(self, Z: Floats, k: int, rng: np.random.Generator) -> None:
        size = max(2400, 40 * k * Z.shape[1])
        self.points, self.counts = weighted_sample(Z, 4 * k, size, rng)
        self.standardized = self.points / np.maximum(self.points.std(axis=0), 1)
        self._with_ones = np.column_stack([self.points, np.ones(len(self.points))])
        self._prepared = PreparedPoints(self.points, rough=True)
        self._prepared.floor = np.ones(Z.shape[1])  # that of all the data, not the sample's own

    def gaussians_for(self, responsibilities: Floats) -> Gaussians:
        """An M step, in which each point weighs as much as those that it stands for."""
        counted = responsibilities.astype(float)
        counted *= self.counts
        sums = counted @ self._with_ones
        sizes = sums[:, -1] + TINY
        means = sums[:, :-1] / sizes[:, None]
        covariances = self._prepared.scatters(counted.T, means) / sizes[:, None, None]
        return with_floor(sizes / self.counts.sum(), means, covariances, self._prepared.floor)

    def log_scores(self, gaussians: Gaussians) -> np.ndarray:
        """The log of each component's weight times its density, in float32 for a quick exp."""
        log_densities = self._prepared.log_densities(gaussians)
        with np.errstate(over="ignore"):  # minus infinity is as good as −1e40
            scores = log_densities.T.astype(np.float32)
        scores += np.log(gaussians.weights).astype(np.float32)[:, None]
        return scores
