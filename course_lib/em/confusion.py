"""The steps of crowd labelling: labels give the workers' tables, and tables give labels.

`confusion[worker, true, said]` is the probability that a worker says one class when the truth is
another. Each step is one sparse product, so its time is in proportion to the number of votes.
"""

from dataclasses import dataclass

import numpy as np

from course_lib.em.posterior import normalize_logs
from course_lib.em.votes import Votes
from course_lib.validation import Floats


@dataclass(frozen=True, repr=False, eq=False)
class CrowdModel:
    """`confusion` is (workers, true, said), and `priors` holds each class's share of the items.

    Where the tables have over 20,000 entries, a history leaves them empty in all but its last step.
    """

    confusion: Floats
    priors: Floats


def class_posterior(votes: Votes, model: CrowdModel) -> tuple[Floats, float]:
    """Bayes' rule for every item, (items, classes), and the log-likelihood of all the votes."""
    with np.errstate(divide="ignore"):  # without smoothing, log 0 rightly rules a class out
        log_tables, log_priors = np.log(model.confusion), np.log(model.priors)
    # Classes go first, as NumPy is slow along a short last axis.
    log_scores = np.add(votes.sum_by_item(log_tables).T, log_priors[:, None], order="C")
    probabilities, log_totals = normalize_logs(log_scores, axis=0)
    return probabilities.T, float(log_totals.sum())


def fit_model(votes: Votes, probabilities: Floats, smoothing: float = 0) -> CrowdModel:
    """Count what each worker said of each class, with items weighted by their probabilities."""
    confusion = shares(votes.sum_by_worker(probabilities) + smoothing)
    return CrowdModel(confusion, shares(votes.has_votes @ probabilities + smoothing))


def perfect_workers(votes: Votes) -> CrowdModel:
    """The lecture's start: everybody always says the true class."""
    identity = np.eye(len(votes.classes))
    return CrowdModel(np.tile(identity, (len(votes.workers), 1, 1)), shares(identity.sum(axis=0)))


def shares(counts: Floats) -> Floats:
    """Counts scaled to sum to one along the last axis. Where all are 0, the shares are equal."""
    totals = np.einsum("...i->...", counts)[..., None]
    equal = np.full_like(counts, 1 / counts.shape[-1])
    return np.divide(counts, totals, out=equal, where=totals > 0)


def winners(probabilities: Floats) -> Floats:
    """Hard labels: 1 for each row's likeliest class. Classes that tie share the 1."""
    by_class = np.ascontiguousarray(probabilities.T)
    is_best = by_class >= by_class.max(axis=0) - 1e-12  # rounding must not break a tie
    return (is_best / is_best.sum(axis=0)).T


def likeliest(votes: Votes, probabilities: Floats) -> np.ndarray:
    """Each item's likeliest class. A tie goes to the class that got more votes overall.

    If those are equal too, it goes to the one voted first, in order of items and workers.
    """
    said = votes.counts.indices % len(votes.classes)
    first_vote = np.full(len(votes.classes), len(said))
    np.minimum.at(first_vote, said, np.arange(len(said)))
    order = np.lexsort((first_vote, -votes.tally.sum(axis=0)))
    return votes.classes[order[winners(probabilities)[:, order].argmax(axis=1)]]
