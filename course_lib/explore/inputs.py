"""The points that a two-dimensional explorer shows."""

from collections.abc import Callable

import ipywidgets as widgets
import numpy as np
from numpy.typing import ArrayLike

from course_lib.clustering.scaling import scale
from course_lib.datasets.shipped import old_faithful
from course_lib.explore.controls import slider
from course_lib.plots.clusters import axis_names
from course_lib.validation import Floats, as_matrix, random_generator


def plane_data(X: ArrayLike | None) -> tuple[Floats, tuple[str, str]]:
    """The reader's (N, 2) points and their axis names; without any, Old Faithful, standardised."""
    if X is None:
        return scale(old_faithful()), ("eruption (standardised)", "wait (standardised)")
    return as_matrix(X, n_columns=2), axis_names(X)


def with_noise(X: Floats) -> Callable[[float], Floats]:
    """`noisy(amount)`: X plus one fixed draw of Gaussian noise, in columns' standard deviations."""
    jitter = X.std(axis=0) * random_generator(0).normal(size=X.shape)
    return lambda amount: X + amount * jitter


def k_slider(X: Floats, value: int, least: int = 1) -> widgets.Widget:
    """A slider for K that goes up to 8, or to the number of distinct points if that is less."""
    return slider("K", least, max(least, min(8, len(np.unique(X, axis=0)))), value)
