import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg.lapack import dgejsv
from sklearn.decomposition import PCA

import course_lib as cl
from tests.invariance import CHANGES, T, byte_clusters, seeds


@pytest.mark.parametrize(
    ("name", "k"), [("digits", 2), ("digits", 40), ("nci60", 63), ("faces", 5), ("mnist", 10)]
)
def test_agrees_with_scikit_learn(name, k):
    X = getattr(cl.datasets, name)().X[:900, :2000]
    fit, peer = cl.pca(X, k), PCA(k, svd_solver="full").fit(X)
    assert_allclose(fit.components, peer.components_, atol=1e-8)
    assert_allclose(fit.explained_variance, peer.explained_variance_)
    assert_allclose(fit.explained_variance_ratio, peer.explained_variance_ratio_)
    assert_allclose(fit.scores, peer.transform(X), atol=1e-7)
    assert_allclose(fit.transform(X[:3] / 2), peer.transform(X[:3] / 2), atol=1e-7)
    assert_allclose(fit.reconstruct(fit.scores), peer.inverse_transform(fit.scores), atol=1e-7)


@pytest.mark.parametrize("change", CHANGES, ids=repr)
@given(seed=seeds)
def test_is_invariant(change, seed):
    X = byte_clusters(seed)
    plain, fit = cl.pca(X, 2), cl.pca(change.data(X), 2)
    assert_allclose(fit.components[:, :3], plain.components, atol=1e-9)
    assert_allclose(fit.scores / change.factor, plain.scores[change.rows(len(X))], atol=1e-7)
    assert_allclose(fit.explained_variance_ratio, plain.explained_variance_ratio)


@given(seed=seeds)
def test_timestamps_on_a_line_in_any_order(seed):
    fit = cl.pca(T + np.outer(np.random.default_rng(seed).permutation(30), [1, -1]), 2)
    assert_allclose(fit.explained_variance, [155, 0], atol=1e-12)
    assert_allclose(fit.components, np.array([[1, -1], [1, 1]]) / np.sqrt(2))


@pytest.mark.parametrize("shape", [(200, 4), (200, 60), (20, 60)])
@pytest.mark.parametrize("decades", [3, 8, 20])
def test_columns_of_very_different_sizes(shape, decades):
    rng = np.random.default_rng(1)
    n, d = shape
    X = rng.normal(size=shape) @ (np.eye(d) + 0.3 * rng.normal(size=(d, d)))
    X *= rng.permutation(np.logspace(0, decades, d))
    centered = X - X.mean(axis=0)
    # Jacobi's method is slow, but accurate at any scaling.
    lengths, _, _, scaling, *_ = dgejsv(centered if n > d else centered.T, joba=2)
    variances = ((lengths * scaling[0] / scaling[1]) ** 2 / (n - 1))[: n - 1]
    fit = cl.pca(X, len(variances))
    assert_allclose(fit.explained_variance, variances, rtol=1e-8)
    assert_allclose(fit.scores.var(axis=0, ddof=1), variances, rtol=1e-8)


@pytest.mark.parametrize("shape", [(30, 8), (8, 30)])
@pytest.mark.parametrize("rank", [0, 1, 3])
def test_components_past_the_rank_are_orthonormal_and_explain_nothing(shape, rank):
    rng = np.random.default_rng(1)
    X = 0.1 + rng.normal(size=(shape[0], rank)) @ rng.normal(size=(rank, shape[1]))
    fit = cl.pca(X, 8)
    assert_allclose(fit.components @ fit.components.T, np.eye(8), atol=1e-12)
    assert_allclose(fit.explained_variance_ratio[rank:], 0, atol=1e-20)
    assert_allclose(fit.reconstruct(fit.scores), X, atol=1e-12)


@pytest.mark.parametrize("factor", [1e-90, 1e90])
def test_extreme_units(factor):
    X = np.random.default_rng(1).normal(size=(300, 250)) / np.arange(1, 251) ** 0.2
    assert_allclose(cl.pca(X * factor, 2).components, cl.pca(X, 2).components, atol=1e-9)


def test_leaves_its_argument_alone():
    X = byte_clusters(0)
    cl.pca(X, 3)
    assert_array_equal(X, byte_clusters(0))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cl.pca(np.eye(3), 0), "k must be at least 1"),
        (lambda: cl.pca(np.eye(3), 0.9), "k must be a whole number"),
        (lambda: cl.pca(np.ones((3, 5)), 4), "at most 3: X has 3 rows and 5 columns"),
        (lambda: cl.pca(np.ones((5, 3)), 4), "at most 3"),
        (lambda: cl.pca([[1, 2]], 1), "only one row"),
        (lambda: cl.pca([[1, 2], [np.nan, 3]], 1), "NaN.*row 1, column 0"),
        (lambda: cl.pca(cl.datasets.penguins(), 2), "text.*species"),
        (lambda: cl.pca(np.eye(3), 2).transform([[1, 2]]), "X has 2 columns, but 3"),
        (lambda: cl.pca(np.eye(3), 2).reconstruct([[1, 2, 3]]), "Z has 3 columns, but 2"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
