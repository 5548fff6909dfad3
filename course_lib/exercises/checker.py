"""`cl.check` and `cl.passes`: the public cases, run in the student's notebook."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Any

from course_lib.exercises.cases import homework_of
from course_lib.exercises.judging import explain, judge
from course_lib.exercises.running import run_cases


@dataclass(frozen=True)
class Verdict:
    """The result of a check. A notebook shows it."""

    passed: bool
    message: str

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        headline, _, rest = self.message.partition("\n")
        advice, _, case = rest.partition("\n\n")
        symbol, color = ("✓", "#009E73") if self.passed else ("✗", "#D55E00")
        if not self.passed and not rest:
            symbol, color = "○", "#999999"
        return (
            f'<div class="course-check" style="border-left: 4px solid {color}; padding: 6px 12px">'
            f"<b>{symbol} {escape(headline)}</b>"
            f'<div style="white-space: pre-wrap; max-width: 760px">{escape(advice)}</div>'
            + (f'<pre style="margin-top: 8px">{escape(case)}</pre>' if case else "")
            + "</div>"
        )


class ShownVerdict(Verdict):
    def _ipython_display_(self) -> None:
        """`check` has shown it already, so a cell that ends in a check shows it only once."""


def check(function: Callable) -> Verdict:
    """Try your answer to a homework exercise, show the verdict, and return it.

    The function's name selects the exercise. The verdict has `.passed` and `.message`; a failure
    gives the smallest input that went wrong, and names the mistake if it is a known one.
    What the function prints is hidden: to debug it, call it yourself on that input.

    >>> def inertia(X, labels, centers):
    ...     raise NotImplementedError
    >>> check(inertia).passed
    inertia: not attempted.
    False
    """
    from IPython.display import display

    verdict = verdict_on(function)
    display(verdict)
    return ShownVerdict(verdict.passed, verdict.message)


def passes(function: Callable) -> bool:
    """Whether `check` would pass this answer. It shows nothing.

    >>> def inertia(X, labels, centers):
    ...     return 0.0
    >>> passes(inertia)
    False
    """
    return verdict_on(function).passed


def verdict_on(function: Callable, callers: tuple[str, ...] = ()) -> Verdict:
    """The verdict, not yet shown. `callers` names the failed answers that led to this one."""
    if not callable(function):
        raise ValueError(
            f"function: expected a function, not a {type(function).__name__}. "
            "Pass its name without quotes or brackets, as in cl.check(inertia)."
        )
    name = getattr(function, "__name__", repr(function))
    suites = homework_of(name).suites
    outcomes = list(run_cases(function, suites[name].inputs, suites))
    judgement = judge(suites[name], outcomes)
    for other in suites:
        helper: Any = getattr(function, "__globals__", {}).get(other)
        if (
            other in judgement.calls
            and other not in callers
            and getattr(helper, "__name__", None) == other
            and not verdict_on(helper, (*callers, name))
        ):
            advice = f"It calls {other}, which does not pass its own check. Mend {other} first."
            return Verdict(False, f"{name}: failed.\n{advice}")
    return Verdict(judgement.passed, f"{name}: {explain(suites[name], outcomes, judgement)}")
