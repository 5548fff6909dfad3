"""`cl.hint`: help in three steps."""

from collections import Counter
from collections.abc import Callable
from textwrap import fill

from course_lib.exercises.cases import homework_of

_times_asked: Counter[str] = Counter()


def hint(name: str | Callable) -> None:
    """Print the next hint for an exercise: a nudge, then the method, then an outline.

    Run it again for the next one. After the third it starts again from the first.

    >>> hint("inertia")  # doctest: +ELLIPSIS
    Hint ... of 3 for inertia...
    """
    name = getattr(name, "__name__", str(name))
    hints = homework_of(name).suites[name].hints
    position = _times_asked[name] % len(hints)
    _times_asked[name] += 1
    more = " (run this again for the next)" if position + 1 < len(hints) else ""
    print(f"Hint {position + 1} of {len(hints)} for {name}{more}:\n{fill(hints[position], 90)}")
