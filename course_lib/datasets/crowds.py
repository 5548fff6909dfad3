"""Small crowds whose make-up is known: the lecture's example, and a simulated one."""

import numpy as np
import pandas as pd

from course_lib.validation import as_amount, as_count, random_generator


def five_emails() -> pd.DataFrame:
    """The Brown lecture's example: five workers (columns) say whether five emails are spam.

    >>> five_emails().loc["email1"].tolist()
    ['spam', 'not', 'not', 'not', 'spam']
    """
    rows = [
        ["spam", "not", "not", "not", "spam"],
        ["spam", "spam", "spam", "spam", "spam"],
        ["not", "spam", "not", "not", "spam"],
        ["spam", "spam", "spam", "spam", "not"],
        ["spam", "not", "not", "not", "spam"],
    ]
    return pd.DataFrame(rows, [f"email{n}" for n in range(1, 6)], [f"w{n}" for n in range(1, 6)])


def simulated_crowd(
    n_items: int = 300,
    n_workers: int = 10,
    *,
    noise: float = 0.2,
    spammers: float = 0,
    contrarians: float = 0,
    seed: int = 0,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Simulated votes (item, worker, label, kind) on classes 0 and 1, and the right answers.

    Everybody votes on every item. An honest worker is wrong with probability `noise`. A share
    `spammers` of the crowd tosses a coin, and a share `contrarians` says the opposite of what an
    honest worker would. With one seed, raising `noise` keeps the old mistakes and adds more.

    >>> votes, answers = simulated_crowd(100, 5, spammers=0.2, contrarians=0.2)
    >>> votes.groupby("worker")["kind"].first().tolist()
    ['honest', 'honest', 'honest', 'spammer', 'contrarian']
    """
    n_items, n_workers = as_count(n_items, "n_items"), as_count(n_workers, "n_workers")
    odd_share = as_amount(spammers, "spammers") + as_amount(contrarians, "contrarians")
    for name, share in (
        ("noise", as_amount(noise, "noise")),
        ("spammers + contrarians", odd_share),
    ):
        if share > 1:
            raise ValueError(f"{name} is {share:g}, but as a share it can be at most 1.")
    n_odd, n_contrarians = round(odd_share * n_workers), round(contrarians * n_workers)
    kind = np.repeat(np.arange(3), [n_workers - n_odd, n_odd - n_contrarians, n_contrarians])

    rng = random_generator(seed)
    truth = rng.integers(2, size=n_items)
    is_wrong = rng.random((n_workers, n_items)) < np.array([noise, 0.5, 1 - noise])[kind, None]
    worker, item = np.indices(is_wrong.shape).reshape(2, -1)
    kinds = pd.Categorical.from_codes(kind[worker], pd.Index(["honest", "spammer", "contrarian"]))
    votes = {"item": item, "worker": worker, "label": (truth ^ is_wrong).ravel(), "kind": kinds}
    return pd.DataFrame(votes), pd.DataFrame({"item": np.arange(n_items), "label": truth})
