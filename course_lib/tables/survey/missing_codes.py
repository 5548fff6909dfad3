"""Numbers such as -200 or 999.9 that stand for a missing value."""

import re
from collections.abc import Mapping

import numpy as np

from course_lib.validation import Floats, Integers

NINES = re.compile(r"-9|-?9{2,}(\.9+)?|-9\.9+")
MAX_IN_A_RUN = 3  # surveys tell apart 97, 98 and 99: not asked, refused, does not know


def missing_codes(columns: Mapping[str, Floats]) -> dict[str, list[float]]:
    """The repeated, isolated extremes among each column's known values.

    A file tends to use one code throughout, so a code that is plain in one column needs less
    evidence in the others. 0 is never a code, since it is so often a real value, nor is a number
    with many decimals, which nobody would type.

    >>> missing_codes({"rating": np.array([1.0, 2, 99, 4, 99]), "age": np.array([8.0, 60, 99])})
    {'rating': [99.0], 'age': []}
    """
    tallies = {name: np.unique(values, return_counts=True) for name, values in columns.items()}
    plain = {code for tally in tallies.values() for code in _codes(*tally, set())}
    return {name: _codes(*tally, plain) for name, tally in tallies.items()}


def _codes(distinct: Floats, counts: Integers, known: set[float]) -> list[float]:
    """Take codes off either end of the sorted values, until none is left."""
    for step in (1, -1):
        values, repeats = distinct[::step], counts[::step]
        for n in range(1, min(MAX_IN_A_RUN, len(values) - 2) + 1):
            run, rest = values[:n], values[n:]
            familiar = run[0] in known or bool(NINES.fullmatch(f"{run[0]:.15g}"))
            repeated = repeats[:n].sum() > 1 or (familiar and run[0] <= -99)
            only_negatives = repeats[:n].min() > 1 and run.max() < 0 <= rest.min()  # -9 and -1
            is_run = n == 1 or (familiar and (np.ptp(run) < MAX_IN_A_RUN or only_negatives))
            is_typed = run.all() and (abs(run - run.round(3)) <= 1e-6 * abs(run)).all()
            if is_typed and repeated and is_run and _is_isolated(run[-1], rest, familiar):
                return sorted([*run.tolist(), *_codes(rest[::step], repeats[n:][::step], known)])
    return []


def _is_isolated(extreme: float, rest: Floats, familiar: bool) -> bool:
    """`rest` holds the other distinct values, nearest first."""
    gap, is_round = abs(extreme - rest[0]), extreme < 0 and extreme % 100 == 0
    if len(rest) < 10:  # a rating from 1 to 5 has codes; a price list of 9, 29 and 99 has not
        if not (familiar or is_round) or (extreme > 0 and np.ptp(rest) > 10):
            return False
    elif extreme < 0 <= rest.min():  # the only negative value of an amount
        return bool(familiar or gap > 5 * np.median(np.diff(rest[:10])))
    spread = np.ptp(rest[:-1]) if len(rest) > 2 else np.ptp(rest)  # the far end may be a code too
    # The more a number looks like a code, the nearer to the others it may lie.
    spreads = 0.25 if familiar and extreme <= -999 else 1 if familiar or is_round else 4
    return bool(gap > spreads * spread)
