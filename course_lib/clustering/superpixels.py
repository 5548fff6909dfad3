"""Superpixels: K-means on each pixel's colour and position, with centres that act only nearby."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from course_lib.clustering.images import as_rgb, connected_segments, to_lab
from course_lib.distances import blocks, group_sums, squared_norms
from course_lib.iteration import iterate, objective_change
from course_lib.validation import Floats, Integers, as_amount, as_count


def superpixels(
    image: ArrayLike, n_segments: int, *, compactness: float = 10, max_iter: int = 10
) -> Integers:
    """(H, W) labels from 0: about `n_segments` connected patches (SLIC; Achanta et al., 2012).

    `image` is grey (H, W), RGB or RGBA, in any units: its values are stretched to full contrast.
    Centres start on a grid of spacing S. A pixel's squared distance from one is
    ‖Δcolour‖² + (compactness · ‖Δposition‖ / S)², with colours in CIELAB, where black to white
    is 100. So a high `compactness` gives squarer patches, and a low one follows edges.

    >>> superpixels([[0, 0, 9, 9, 9, 9]] * 3, 2)[0].tolist()
    [0, 0, 1, 1, 1, 1]
    """
    colors = to_lab(as_rgb(image))
    n_pixels = colors[0].size
    n_segments = as_count(
        n_segments, "n_segments", most=n_pixels, because=f"the image has only {n_pixels} pixels"
    )
    grid = Grid(colors, n_segments, as_amount(compactness, "compactness", positive=True))
    run = iterate(
        grid.origins, grid.assign, _means, change=objective_change, max_iter=max_iter, min_diff=0
    )
    return connected_segments(grid.labels(run.params), colors, large=n_pixels / n_segments / 2)


def _means(totals: Floats, centers: Floats) -> Floats:
    """The M step. A centre without pixels stays where it is."""
    sums, counts = totals[:, :-1], totals[:, -1:]
    return np.divide(sums, counts, out=centers.copy(), where=counts > 0)


class Grid:
    """The image cut into equal cells, each the home of one centre.

    A pixel chooses only among the nine centres of its own cell and the cells around it. So a
    round takes the same time for any K, and is one small matrix product per cell.
    """

    def __init__(self, colors: np.ndarray, n_cells: int, compactness: float) -> None:
        self.shape = height, width = colors.shape[1:]
        n_down = int(np.clip(round((n_cells * height / width) ** 0.5), 1, min(height, n_cells)))
        n_across = int(np.clip(round(n_cells / n_down), 1, width))
        n_cells = n_down * n_across
        self.rows = _spans(height, n_down)[:, None, :, None]
        self.columns = _spans(width, n_across)[None, :, None, :]

        # points[cell] has a column (L, a, b, y, x, 1) per pixel. The 1 counts it in sums.
        color_weight, place_weight = np.array([1, compactness]) / np.hypot(1, compactness)
        place_weight /= (height * width / n_cells) ** 0.5
        points = np.ones((n_down, n_across, 6, self.rows.shape[2], self.columns.shape[3]), "f4")
        for index, channel in enumerate(colors):
            points[:, :, index] = channel[self.rows, self.columns] * np.float32(color_weight)
        points[:, :, 3], points[:, :, 4] = self.rows * place_weight, self.columns * place_weight
        self.points = points.reshape(n_cells, 6, -1)
        # Measured from their cell's mean, the numbers are small enough for float32.
        origins = self.points[:, :5].mean(axis=2)
        self.points[:, :5] -= origins[:, :, None]
        self.origins = origins.astype(float)

        cells = np.pad(np.arange(n_cells).reshape(n_down, n_across), 1, constant_values=-1)
        windows = np.lib.stride_tricks.sliding_window_view(cells, (3, 3)).reshape(n_cells, 9)
        self.outside, self.nearby = windows < 0, windows.clip(0)

    def assign(self, centers: Floats) -> tuple[Floats, float]:
        """The E step: each centre's summed pixels and their count, and the loss less a constant."""
        totals = np.empty((len(centers), 9, 6))
        loss = 0.0
        for block, scores in self._scores(centers):
            least = scores.min(axis=1, keepdims=True)
            members = np.equal(scores, least, out=scores)  # 1 for each pixel's nearest centre
            totals[block] = members @ self.points[block].transpose(0, 2, 1)
            loss += float(least.sum())
        totals[..., :5] += totals[..., 5:] * self.origins[:, None]
        return group_sums(totals.reshape(-1, 6), self.nearby.ravel(), len(centers)), loss

    def labels(self, centers: Floats) -> Integers:
        """(H, W) the nearest centre of each pixel."""
        nearest = [
            np.take_along_axis(self.nearby[block], scores.argmin(axis=1), axis=1)
            for block, scores in self._scores(centers)
        ]
        labels = np.empty(self.shape, dtype=np.intp)
        in_cells = np.broadcast_shapes(self.rows.shape, self.columns.shape)
        labels[self.rows, self.columns] = np.concatenate(nearest).reshape(in_cells)
        return labels

    def _scores(self, centers: Floats) -> Iterator[tuple[slice, np.ndarray]]:
        """(cells, 9, pixels) ‖c‖² − 2 c·x: squared distances less ‖x‖², which decides nothing."""
        offsets = centers[self.nearby] - self.origins[:, None]
        norms = np.where(self.outside, 1e30, squared_norms(offsets))
        terms = np.concatenate([-2 * offsets, norms[..., None]], axis=2, dtype=np.float32)
        for block in blocks(len(centers), 9 * self.points.shape[2]):
            yield block, terms[block] @ self.points[block]


def _spans(length: int, n_spans: int) -> Integers:
    """(n_spans, size) equally long runs of indices. Neighbours may overlap by one."""
    size = -(-length // n_spans)
    return np.linspace(0, length - size, n_spans).round().astype(np.intp)[:, None] + np.arange(size)
