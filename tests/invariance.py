"""Changes to the data that must not change an algorithm's answer, for property tests."""

from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st

T = 1.7e9  # a timestamp

seeds = st.integers(0, 10_000)


def column(*values):
    return np.array(values, dtype=float)[:, None]


@dataclass(frozen=True)
class Change:
    """`data(X)` holds `points(X)[rows(len(X))]`. Distances grow by `factor`."""

    name: str
    shift: float = 0
    factor: float = 1
    shuffle: bool = False
    copies: int = 1
    constant_column: bool = False
    dtype: type = float

    def points(self, X):
        """The same change for any points, such as starting centres."""
        moved = np.asarray(X, dtype=float) * self.factor + self.shift
        return np.column_stack([moved, np.full(len(X), 7.0)]) if self.constant_column else moved

    def rows(self, n):
        order = np.random.default_rng(0).permutation(n) if self.shuffle else np.arange(n)
        return np.tile(order, self.copies)

    def data(self, X):
        """X must hold whole numbers from 0 to 255, so that uint8 loses nothing."""
        return self.points(X)[self.rows(len(X))].astype(self.dtype)

    def __repr__(self):
        return self.name


CHANGES = [
    Change("shifted", shift=T),
    Change("enlarged", factor=1e6),
    Change("shrunk", factor=1e-6),
    Change("shuffled", shuffle=True),
    Change("duplicated", copies=2),
    Change("constant_column", constant_column=True),
    Change("uint8", dtype=np.uint8),
]


def byte_clusters(seed, n=60, n_dims=3, k=3):
    """Simulated clusters of whole numbers from 0 to 255."""
    rng = np.random.default_rng(seed)
    centers = rng.uniform(50, 205, (k, n_dims))
    return (centers[np.arange(n) % k] + rng.normal(0, 18, (n, n_dims))).clip(0, 255).round()
