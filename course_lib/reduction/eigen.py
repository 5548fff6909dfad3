"""The largest eigenvalues of a symmetric matrix, which PCA, MDS and communities all need."""

from collections.abc import Iterator

import numpy as np

from course_lib.validation import Floats


def stable_signs(rows: Floats) -> Floats:
    """The rows, each flipped if need be so that its largest entry is positive.

    Among entries that are equally large to within rounding, the first one decides.

    >>> stable_signs(np.array([[1.0, -3.0], [-2.0, 2.0 + 1e-12]])).round(6).tolist()
    [[-1.0, 3.0], [2.0, -2.0]]
    """
    sizes = np.abs(rows)
    deciding = (sizes >= (1 - 1e-6) * sizes.max(axis=1, keepdims=True)).argmax(axis=1)
    signs = np.where(rows[np.arange(len(rows)), deciding] < 0, -1.0, 1.0)
    return rows * signs[:, None] + 0.0  # adding zero turns -0.0 into 0.0


def top_eigenpairs(symmetric: Floats, k: int) -> tuple[Floats, Floats]:
    """The `k` largest eigenvalues of a dense matrix, falling, and their eigenvectors as rows.

    "Largest" counts the sign. The rows are orthonormal and have `stable_signs`.

    >>> values, vectors = top_eigenpairs(np.diag([1.0, -5.0, 3.0]), 2)
    >>> values.tolist(), vectors.tolist()
    ([3.0, 1.0], [[0.0, 0.0, 1.0], [1.0, 0.0, 0.0]])
    """
    # A few eigenvectors of a big matrix nearly always lie in a small subspace: look there first.
    if len(symmetric) >= max(200, 50 * k):
        for basis, images in _growing_subspaces(symmetric, k):
            values, mixes = _top_of_all(images @ basis.T, k)
            vectors = mixes @ basis
            misses = np.abs(mixes @ images - values[:, None] * vectors)
            if misses.max() <= 1e-13 * np.abs(images).max():
                return values, stable_signs(vectors)
    values, vectors = _top_of_all(symmetric, k)
    return values, stable_signs(vectors)


def _top_of_all(symmetric: Floats, k: int) -> tuple[Floats, Floats]:
    values, columns = np.linalg.eigh(symmetric)
    return values[::-1][:k], columns.T[::-1][:k]


def _growing_subspaces(symmetric: Floats, k: int) -> Iterator[tuple[Floats, Floats]]:
    """Orthonormal rows that span V, VA, VA², ..., and those rows times A (block Lanczos).

    V is `k` random rows. One row, as in SciPy's `eigsh`, can miss a repeated eigenvalue's copies.
    """
    n = len(symmetric)
    basis, images = np.empty((2, n // 3, n))
    block = np.random.default_rng(0).normal(size=(k, n))
    next_look = 0.0
    for size in range(k, len(basis) + 1, k):
        earlier = basis[: size - k]
        for _ in range(2):  # the second pass removes what rounding left of the earlier rows
            block = np.linalg.qr((block - block @ earlier.T @ earlier).T).Q.T
        basis[size - k : size] = block
        images[size - k : size] = block = block @ symmetric
        if size >= next_look:
            yield basis[:size], images[:size]
            next_look = 1.2 * size
