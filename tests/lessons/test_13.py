"""What lesson 13 and its notes claim about the wholesale customers."""

import numpy as np
import pandas as pd

import course_lib as cl

TABLE = cl.datasets.wholesale_customers()
DATA = TABLE.select_dtypes("number")
X = cl.scale(np.log1p(DATA))


def test_giants_take_a_centre_unless_logarithms_are_taken():
    assert (DATA.max() > 10 * DATA.median()).all()
    assert np.bincount(cl.kmeans(cl.scale(DATA), 5).labels).min() == 1
    assert np.bincount(cl.kmeans(X, 5).labels).min() > 20


def test_two_is_best_but_weakly_and_beats_shuffled_columns():
    choice = cl.choose_k(X, range(1, 9))
    shuffled = np.random.default_rng(0).permuted(X, axis=0)
    chance = cl.silhouette(shuffled, cl.kmeans(shuffled, 2).labels).mean()
    assert choice.best_k == 2 and choice.elbow is None
    assert 2 * chance < choice.silhouette[1]
    assert round(choice.silhouette[1], 2) == 0.29


def test_the_clusters_are_kitchens_and_shops():
    labels = cl.kmeans(X, 2).labels
    means = DATA.groupby(labels).mean()
    kitchens, shops = means["Grocery"].argsort()
    assert means.loc[kitchens].idxmax() == "Fresh"
    assert (means.loc[shops] > 3 * means.loc[kitchens])[
        ["Grocery", "Milk", "Detergents_Paper"]
    ].all()
    shares = pd.crosstab(labels, TABLE["Channel"], normalize="columns")
    assert shares.loc[kitchens, "Horeca"] > 0.8 and shares.loc[shops, "Retail"] > 0.9


def test_the_split_survives_leaving_out_any_column():
    labels = cl.kmeans(X, 2).labels
    for column in range(X.shape[1]):
        same = np.mean(cl.kmeans(np.delete(X, column, axis=1), 2).labels == labels)
        assert max(same, 1 - same) > 0.85
