import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import course_lib as cl
from tests.invariance import seeds

METHODS = [cl.majority_vote, cl.weighted_vote, cl.dawid_skene]
SPAM = 1  # the classes are sorted: "not", "spam"


@pytest.fixture
def emails():
    return cl.Votes.from_grid(cl.datasets.five_emails())


def random_table(seed, n_items=12, n_workers=5, n_classes=3, n_votes=70):
    """Simulated votes with gaps, repeats and ties."""
    rng = np.random.default_rng(seed)
    item, worker, guess = rng.integers(0, (n_items, n_workers, n_classes), (n_votes, 3)).T
    label = np.where(rng.random(n_votes) < 0.5, item % n_classes, guess)
    return pd.DataFrame({"item": item, "worker": worker, "label": label})


def n_right(method, data, **options):
    table, answers = data
    fit = method(cl.Votes.from_table(table), **options)
    return (fit.labels == answers.set_index("item").label[fit.items]).sum()


def test_the_five_emails_table_by_table(emails):
    shares = [0.4, 1, 0.4, 0.8, 0.4]
    says_spam = [[2 / 3, 1], [1 / 3, 1], [0, 1], [0, 1], [1, 1 / 2]]
    assert np.allclose(cl.weighted_vote(emails, max_iter=0).probabilities[:, SPAM], shares)
    assert np.allclose(cl.majority_vote(emails).probabilities[:, SPAM], shares)
    assert np.allclose(cl.majority_vote(emails).confusion[:, :, SPAM], says_spam)
    fit = cl.weighted_vote(emails)
    assert np.allclose(fit.confusion[:, :, SPAM], says_spam)
    assert emails.sum_by_item(fit.confusion)[0].round(2).tolist() == [4.33, 1.5]
    assert fit.probabilities[:, SPAM].round(2).tolist() == [0.26, 0.69, 0.29, 0.82, 0.26]
    assert fit.labels.tolist() == ["not", "spam", "not", "spam", "not"]
    assert (fit.n_iter, fit.converged) == (2, True)
    assert np.array_equal(fit.history[1].params.confusion, fit.confusion)
    assert fit.history[-1].objective == 7


def test_em_beats_the_majority_on_the_bluebirds():
    assert round(n_right(cl.majority_vote, cl.datasets.bluebirds()) / 108, 2) == 0.76
    assert n_right(cl.dawid_skene, cl.datasets.bluebirds()) / 108 >= 0.89


def test_the_anaesthetists_have_the_published_class_shares():
    votes = cl.Votes.from_table(cl.datasets.anaesthetists(), "patient", "observer", "rating")
    assert cl.dawid_skene(votes).priors.round(2).tolist() == [0.40, 0.42, 0.11, 0.07]


@given(seeds, st.sampled_from([0, 0.01, 1, 20]), st.integers(0, 40))
def test_the_objective_is_the_penalised_likelihood_and_never_falls(seed, smoothing, max_iter):
    table = random_table(seed)
    fit = cl.dawid_skene(cl.Votes.from_table(table), smoothing=smoothing, max_iter=max_iter)
    joint = np.tile(fit.priors, (len(fit.items), 1))
    for item, worker, label in table.to_numpy():
        tables = fit.confusion[fit.workers.searchsorted(worker)]
        joint[fit.items.searchsorted(item)] *= tables[:, fit.classes.searchsorted(label)]
    assert np.allclose(fit.probabilities, joint / joint.sum(axis=1, keepdims=True))
    assert np.isclose(fit.log_likelihood, np.log(joint.sum(axis=1)).sum())
    logs = np.log(np.append(fit.confusion, fit.priors)).sum() if smoothing else 0
    objectives = [step.objective for step in fit.history]
    assert np.isclose(objectives[-1], fit.log_likelihood + smoothing * logs)
    assert (np.diff(objectives) >= -1e-9).all()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("names", [(False, True), ("task", "worker"), ("worker", "task"), (9, "a")])
@given(seed=seeds)
def test_the_names_of_labels_do_not_matter_even_in_ties(method, names, seed):
    table = random_table(seed, n_classes=2, n_votes=30).drop_duplicates(["item", "worker"])
    fit = method(cl.Votes.from_table(table))
    renamed = method(cl.Votes.from_table(table.assign(label=[names[n] for n in table.label])))
    assert renamed.labels.tolist() == [names[label] for label in fit.labels]


@pytest.mark.parametrize("method", METHODS)
@given(seed=seeds)
def test_the_order_of_the_rows_does_not_matter(method, seed):
    table = random_table(seed)
    fit = method(cl.Votes.from_table(table))
    shuffled = method(cl.Votes.from_table(table.sample(frac=1, random_state=seed)))
    assert np.array_equal(fit.labels, shuffled.labels)
    assert np.allclose(fit.probabilities, shuffled.probabilities)
    for shares in (fit.probabilities, fit.confusion, fit.priors):
        assert np.allclose(shares.sum(axis=-1), 1)


@pytest.mark.parametrize("method", METHODS)
def test_an_item_without_votes_changes_nothing(method):
    rows = [[0, 0, 1], [0, 0, 0], [1, 1, 0], [0, 1, 0]]
    fit, padded = (method(cl.Votes.from_grid(grid)) for grid in (rows, [*rows, [None] * 3]))
    assert np.allclose(padded.probabilities[:-1], fit.probabilities)
    assert np.allclose(padded.priors, fit.priors)
    assert np.allclose(padded.probabilities[-1], fit.priors if method is cl.dawid_skene else 0.5)


def test_a_tie_goes_to_the_class_with_more_votes_overall():
    assert cl.majority_vote(cl.Votes.from_grid([[0, 1], [1, 1]])).labels.tolist() == [1, 1]


def test_a_worker_with_one_vote_or_one_label_vetoes_no_class():
    rows = [[0, 0, 0, 0], [1, 1, 0, None], [2, 2, 0, None], [2, 2, 0, None]]
    fit = cl.dawid_skene(cl.Votes.from_grid(rows))
    assert fit.labels.tolist() == [0, 1, 2, 2]
    assert np.allclose(fit.confusion.sum(axis=2), 1)
    assert fit.confusion.min() > 0
    assert fit.probabilities.min() > 0


@pytest.mark.parametrize("method", METHODS)
def test_a_single_vote(method):
    fit = method(cl.Votes.from_grid([["yes"]]))
    assert (fit.labels.tolist(), fit.confusion.tolist()) == (["yes"], [[[1]]])


def test_thousands_of_votes_on_an_item_do_not_underflow():
    data = cl.datasets.simulated_crowd(20, 3000, noise=0.4)
    assert n_right(cl.dawid_skene, data) == 20


def test_em_recovers_the_simulated_workers():
    table, _ = cl.datasets.simulated_crowd(4000, 5, noise=0.1, spammers=0.2, contrarians=0.2)
    right = cl.dawid_skene(cl.Votes.from_table(table)).confusion.diagonal(axis1=1, axis2=2)
    assert np.allclose(right.T, [0.9, 0.9, 0.9, 0.5, 0.1], atol=0.03)


def test_stopping(emails):
    assert not cl.dawid_skene(emails, max_iter=1).converged
    assert cl.dawid_skene(emails, min_diff=100).n_iter == 1


def test_a_million_votes_fit_in_memory_however_many_rounds_run():
    table = random_table(0, n_items=200_000, n_workers=10_000, n_classes=5, n_votes=1_000_000)
    tracemalloc.start()
    fit = cl.dawid_skene(cl.Votes.from_table(table), max_iter=8)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200e6
    assert sum(step.params.confusion.nbytes for step in fit.history) == fit.confusion.nbytes > 0
    assert fit.n_iter == 8


def test_too_many_classes_are_refused_but_still_have_a_majority():
    votes = cl.Votes.from_grid(np.arange(3000).reshape(30, 100))
    assert len(cl.majority_vote(votes).labels) == 30
    for method in METHODS:
        with pytest.raises(ValueError, match="100 workers and 3,000 classes"):
            _ = method(votes).confusion


@pytest.mark.parametrize("method", METHODS)
def test_a_table_is_not_yet_votes(method):
    with pytest.raises(ValueError, match="from_table"):
        method(random_table(0))


@pytest.mark.parametrize("name", ["smoothing", "max_iter", "min_diff"])
def test_bad_options_are_named(emails, name):
    with pytest.raises(ValueError, match=name):
        cl.dawid_skene(emails, **{name: -1})


@pytest.mark.parametrize("options", [{"noise": 1.5}, {"spammers": 0.6, "contrarians": 0.6}])
def test_a_simulated_share_cannot_exceed_one(options):
    with pytest.raises(ValueError, match="at most 1"):
        cl.datasets.simulated_crowd(**options)
