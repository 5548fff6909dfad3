import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import find_objects, label

import course_lib as cl
from course_lib.clustering.images import as_rgb, to_lab
from tests.invariance import T, seeds

PHOTO = cl.datasets.photo("coffee")[::4, ::4]


def assert_connected(labels):
    assert np.unique(labels).tolist() == list(range(labels.max() + 1))
    for segment, box in enumerate(find_objects(labels + 1)):
        assert label(labels[box] == segment)[1] == 1


def test_no_segment_crosses_an_edge_in_grey_rgb_or_rgba():
    grey = np.tile(np.where(np.arange(24) < 9, 40, 200), (24, 1)).astype(np.uint8)
    labels = cl.superpixels(grey, 4)
    assert labels.max() == 3 and not set(labels[:, :9].flat) & set(labels[:, 9:].flat)
    for channels in ([grey] * 3, [grey] * 3 + [np.full_like(grey, 255)]):
        assert (cl.superpixels(np.dstack(channels), 4) == labels).all()


def test_colours_hidden_by_transparency_do_not_count():
    alpha = np.tile(255 * (np.arange(PHOTO.shape[1]) < 100), (len(PHOTO), 1))
    other = PHOTO.copy()
    other[:, 100:] = other[::-1, 100:]
    first, second = (cl.superpixels(np.dstack([rgb, alpha]), 30) for rgb in (PHOTO, other))
    assert (first == second).all()


@pytest.mark.parametrize("noise", [0, 1])
@pytest.mark.parametrize("n_segments", [1, 7, 25, 100])
def test_flat_and_noisy_images_get_about_as_many_segments_as_asked(noise, n_segments):
    labels = cl.superpixels(noise * np.random.default_rng(0).random((60, 80, 3)), n_segments)
    assert_connected(labels)
    assert labels.max() + 1 == pytest.approx(n_segments, rel=0.2)


@given(seeds, st.integers(1, 20), st.integers(1, 20), st.integers(1, 30))
def test_any_shape_is_covered_by_connected_segments(seed, height, width, n_segments):
    image = np.random.default_rng(seed).integers(0, 3, (height, width))
    labels = cl.superpixels(image, min(n_segments, image.size))
    assert labels.shape == image.shape
    assert_connected(labels)


def test_units_do_not_matter():
    labels = cl.superpixels(PHOTO, 50)
    for same in (PHOTO / 255, PHOTO * 1e6, PHOTO * 1e-6, PHOTO + T, PHOTO.astype(np.uint16) * 257):
        assert (cl.superpixels(same, 50) == labels).all()


def test_colours_and_loss_match_scikit_image():
    pytest.importorskip("skimage")
    from benchmarks.superpixels import rgb2lab, slic, slic_loss

    np.testing.assert_allclose(to_lab(as_rgb(PHOTO)).transpose(1, 2, 0), rgb2lab(PHOTO), atol=0.05)
    ours, theirs = cl.superpixels(PHOTO, 100), slic(PHOTO, 100)
    assert slic_loss(PHOTO, ours, 100) <= slic_loss(PHOTO, theirs, 100)


@pytest.mark.parametrize(
    "image, options, message",
    [
        (np.zeros((3, 8, 8)), {}, "channels last"),
        (np.zeros((0, 8)), {}, "shape"),
        ("cat.png", {}, "must hold numbers"),
        ([[0, 1], [np.nan, 2]], {}, "row 1, column 0"),
        (np.broadcast_to(0, (10**5, 10**5)), {}, "limit"),
        ([[1]], {}, "only 1 pixels"),
        (np.eye(4), {"compactness": 0}, "compactness"),
    ],
)
def test_bad_input_is_named(image, options, message):
    with pytest.raises(ValueError, match=message):
        cl.superpixels(image, 2, **options)
