"""True labels from a crowd's noisy votes: by majority, by the lecture's weights, and by EM.

The two loops differ only in the steps that they hand to `iterate`; `confusion.py` holds the parts.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from course_lib.em.confusion import (
    CrowdModel,
    class_posterior,
    fit_model,
    likeliest,
    perfect_workers,
    shares,
    winners,
)
from course_lib.em.votes import Votes
from course_lib.iteration import Iterated, Step, iterate, objective_change
from course_lib.results import Result
from course_lib.validation import Floats, as_amount

MAX_TABLE_ENTRIES = 50_000_000  # 400 MB of float64: 10,000 workers and 70 classes
MAX_REMEMBERED_ENTRIES = 20_000  # larger confusion tables would make the history outgrow the votes


@dataclass(frozen=True, repr=False, eq=False)
class CrowdLabels(Result):
    """`probabilities` is (items, classes), in the order of `items` and `classes`."""

    votes: Votes = field(repr=False)
    probabilities: Floats
    priors: Floats

    @property
    def items(self) -> np.ndarray:
        return self.votes.items

    @property
    def workers(self) -> np.ndarray:
        return self.votes.workers

    @property
    def classes(self) -> np.ndarray:
        return self.votes.classes

    @cached_property
    def labels(self) -> np.ndarray:
        """Each item's likeliest class, as the votes spell it."""
        return likeliest(self.votes, self.probabilities)


class Majority(CrowdLabels):
    """The probabilities are shares of the votes."""

    @cached_property
    def confusion(self) -> Floats:
        """(workers, true, said), taking the majority to be right."""
        _require_room(self.votes, "workers")
        return fit_model(self.votes, winners(self.probabilities)).confusion


@dataclass(frozen=True, repr=False, eq=False)
class WeightedVote(CrowdLabels, Iterated[CrowdModel]):
    """The history's objective is the number of votes that disagree with the labels."""

    confusion: Floats


@dataclass(frozen=True, repr=False, eq=False)
class DawidSkene(CrowdLabels, Iterated[CrowdModel]):
    """The history's objective is `log_likelihood` plus the smoothing's penalty. It never falls."""

    confusion: Floats
    log_likelihood: float


def majority_vote(votes: Votes) -> Majority:
    """Give each item the class with the most votes. An item without votes is uniform.

    >>> fit = majority_vote(Votes.from_grid([["cat", "dog", "dog", "dog"], ["cat"] * 4]))
    >>> fit.labels.tolist(), fit.probabilities.tolist()
    (['dog', 'cat'], [[0.25, 0.75], [1.0, 0.0]])
    """
    _require_room(votes, "items")
    probabilities = shares(votes.tally)
    return Majority(votes, probabilities, shares(votes.has_votes @ winners(probabilities)))


def weighted_vote(votes: Votes, *, max_iter: int = 100) -> WeightedVote:
    """The lecture's loop (De Stefani, Brown CS1951A), until the tables stop changing.

    Every worker starts perfect. A class scores the sum of P(vote | class) over an item's votes,
    and the winners are taken as true to recount the tables. It is a heuristic, and may cycle.

    >>> from course_lib.datasets.crowds import five_emails
    >>> fit = weighted_vote(Votes.from_grid(five_emails()))
    >>> fit.classes.tolist(), fit.probabilities[:, 1].round(2).tolist()
    (['not', 'spam'], [0.26, 0.69, 0.29, 0.82, 0.26])
    """
    _require_room(votes, "items", "workers")

    def e_step(model: CrowdModel) -> tuple[Floats, float]:
        probabilities = shares(votes.sum_by_item(model.confusion))
        return probabilities, float(np.vdot(votes.tally, 1 - winners(probabilities)))

    def m_step(probabilities: Floats, _: CrowdModel) -> CrowdModel:
        return fit_model(votes, winners(probabilities))

    def change(before: Step[CrowdModel], after: Step[CrowdModel]) -> float:
        return float(np.abs(after.params.confusion - before.params.confusion).max())

    start = perfect_workers(votes)
    run = iterate(
        start,
        e_step,
        m_step,
        change=change,
        max_iter=max_iter,
        min_diff=0,
        abridge=_without_large_tables,
    )
    return WeightedVote(
        votes,
        run.hidden,
        run.params.priors,
        run.params.confusion,
        history=run.history,
        converged=run.converged,
    )


def dawid_skene(
    votes: Votes, *, smoothing: float = 0.01, max_iter: int = 300, min_diff: float | None = None
) -> DawidSkene:
    """Fit the workers' tables and the labels together by EM (Dawid and Skene, 1979).

    The model draws each item's class from the priors, and then each vote on its own from the
    worker's table. The loop starts from the vote shares. `smoothing` is added to every count, so
    that no single vote can rule a class out; its penalty is `smoothing` times the summed logs
    of all tables and priors. The loop stops after `max_iter` rounds, or once the objective moved
    by at most `min_diff`: by default, a ten-millionth for each vote.

    The last worker always lies, which says as much as the truth. It decides the last item:

    >>> rows = [["a", "a", "b"]] * 3 + [["b", "b", "a"]] * 3 + [[None, None, "a"]]
    >>> dawid_skene(Votes.from_grid(rows)).labels.tolist()
    ['a', 'a', 'a', 'b', 'b', 'b', 'b']
    """
    _require_room(votes, "items", "workers")
    smoothing = as_amount(smoothing, "smoothing")

    def e_step(model: CrowdModel) -> tuple[Floats, float]:
        probabilities, log_likelihood = class_posterior(votes, model)
        return probabilities, log_likelihood + _penalty(model, smoothing)

    def m_step(probabilities: Floats, _: CrowdModel) -> CrowdModel:
        return fit_model(votes, probabilities, smoothing)

    run = iterate(
        fit_model(votes, shares(votes.tally), smoothing),
        e_step,
        m_step,
        change=objective_change,
        max_iter=max_iter,
        min_diff=1e-7 * votes.counts.data.sum() if min_diff is None else min_diff,
        abridge=_without_large_tables,
    )
    return DawidSkene(
        votes,
        run.hidden,
        run.params.priors,
        run.params.confusion,
        run.objective - _penalty(run.params, smoothing),
        history=run.history,
        converged=run.converged,
    )


def _penalty(model: CrowdModel, smoothing: float) -> float:
    if smoothing == 0:
        return 0
    return smoothing * float(np.log(model.confusion).sum() + np.log(model.priors).sum())


def _without_large_tables(model: CrowdModel) -> CrowdModel:
    is_large = model.confusion.size > MAX_REMEMBERED_ENTRIES
    return CrowdModel(np.empty((0, 0, 0)), model.priors) if is_large else model


def _require_room(votes: Votes, *tables: str) -> None:
    if not isinstance(votes, Votes):
        raise ValueError(
            f"votes must be Votes, not a {type(votes).__name__}. "
            "Make them with Votes.from_table or Votes.from_grid."
        )
    n_classes = len(votes.classes)
    for name in tables:
        n_rows = len(getattr(votes, name))
        entries = n_rows * (n_classes**2 if name == "workers" else n_classes)
        if entries > MAX_TABLE_ENTRIES:
            raise ValueError(
                f"votes has {n_rows:,} {name} and {n_classes:,} classes, whose tables need "
                f"{entries:,} entries; the limit is {MAX_TABLE_ENTRIES:,}. Check that the labels "
                "are classes, not measurements, or merge rare ones."
            )
