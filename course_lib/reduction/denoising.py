"""Cleaning a grey picture patch by patch, with any model of what patches look like."""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from course_lib.validation import Floats


def rebuild_by_patches(
    image: Floats, rebuild: Callable[[Floats], Floats], side: int, stride: int
) -> Floats:
    """Cut square patches every `stride` pixels, rebuild them, and average where they overlap.

    `rebuild` maps (N, side²) patches, less their mean brightness, to as many. The patches must
    reach the far edges: `stride` divides the image's height and width less `side`.

    >>> rebuild_by_patches(np.array([[0.0, 2, 4], [0, 2, 4]]), np.zeros_like, 2, 1).tolist()
    [[1.0, 2.0, 3.0], [1.0, 2.0, 3.0]]
    """
    numbers = np.arange(image.size).reshape(image.shape)
    places = sliding_window_view(numbers, (side, side))[::stride, ::stride].reshape(-1, side**2)
    patches = image.take(places)
    brightness = patches.mean(axis=1, keepdims=True)
    rebuilt = brightness + rebuild(patches - brightness)
    sums = np.bincount(places.ravel(), rebuilt.ravel())
    return (sums / np.bincount(places.ravel())).reshape(image.shape)


def psnr(image: Floats, clean: Floats) -> float:
    """Peak signal-to-noise ratio in decibels, for values from 0 to 1. Higher is nearer to `clean`.

    >>> round(psnr(np.full(4, 0.6), np.full(4, 0.5)), 6)
    20.0
    """
    return float(-10 * np.log10(np.mean((image - clean) ** 2)))
