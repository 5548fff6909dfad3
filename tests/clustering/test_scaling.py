import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from sklearn.preprocessing import minmax_scale, scale

import course_lib as cl
from tests.invariance import CHANGES, T, byte_clusters, seeds

METHODS = {"standard": scale, "minmax": minmax_scale}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("change", CHANGES, ids=repr)
@given(seeds)
def test_units_and_order_make_no_difference(method, change, seed):
    X = byte_clusters(seed)
    expected = METHODS[method](X)[change.rows(len(X))]
    assert_allclose(cl.scale(change.data(X), method)[:, :3], expected, atol=1e-6)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("value", [0, 0.1, T + 0.1])
def test_a_constant_column_is_zero(method, value):
    assert not cl.scale(np.full((7, 1), value), method).any()


def test_restore_undoes_scaling_and_weights():
    X = byte_clusters(0)
    scaler = cl.fit_scaler(X, weights=[1, 3, 0.5])
    assert_allclose(scaler.transform(X).std(axis=0), [1, 3, 0.5])
    assert_allclose(scaler.restore(scaler.transform(X)), X)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "z"}, "method"),
        ({"weights": [1, 2]}, "weights has 2"),
        ({"weights": [1, -1, 1]}, "negative for column 1"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        cl.scale(byte_clusters(0), **options)
