"""Judging outcomes against the expected values. This side runs no student code."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import indent
from typing import Any

import numpy as np

from course_lib.exercises.cases import Case, Suite
from course_lib.exercises.comparing import as_numbers, same
from course_lib.exercises.running import Outcome

MAX_SHOWN = 1200
FREEDOM = {
    "values": "",
    "rows_up_to_sign": " (each row may have either sign)",
    "embedding": " (or any rotation, reflection or shift of it)",
}


@dataclass(frozen=True)
class Judgement:
    """`passes` has an entry per case, and `mistake` is the hint of the known mistake, if any.

    `shown` is the position of the failing case that is best to show, and `calls` names the other
    answers that ran in failing cases.
    """

    passes: tuple[bool, ...]
    mistake: str | None
    shown: int | None
    calls: tuple[str, ...]

    @property
    def passed(self) -> bool:
        return all(self.passes)


def judge(suite: Suite, outcomes: Sequence[Outcome]) -> Judgement:
    """Compare an outcome for each of the suite's cases with what was due."""

    def returned(position: int, value: Any) -> bool:
        outcome, inputs = outcomes[position], suite.cases[position].arguments
        return outcome.status == "returned" and same(outcome.value, value, suite.comparison, inputs)

    passes = tuple(returned(i, case.expected) for i, case in enumerate(suite.cases))
    failing = [i for i, passed in enumerate(passes) if not passed]

    # A mistake is named when the answer and the mistake go wrong alike in most of the cases where
    # either goes wrong. One match may be chance; asking for all would miss a double fault.
    mistake, best_share, to_show = None, 0.0, failing
    for index, hint in enumerate(suite.mistakes):
        wrong = {i for i, case in enumerate(suite.cases) if index in case.wrong_outputs}
        alike = [
            i for i in failing if i in wrong and returned(i, suite.cases[i].wrong_outputs[index])
        ]
        share = len(alike) / max(len(wrong.union(failing)), 1)
        if share >= 0.5 and share > best_share:
            mistake, best_share, to_show = hint, share, alike

    # Inputs after a time-out were never tried.
    untried = [i for i in failing if outcomes[i].status == "timeout"][1:]
    tried = [i for i in to_show if i not in untried]
    shown = min(tried, key=lambda i: _size(suite.cases[i].arguments), default=None)
    calls = {name for i in failing for name in outcomes[i].calls}
    return Judgement(passes, mistake, shown, tuple(sorted(calls - {suite.name})))


def explain(suite: Suite, outcomes: Sequence[Outcome], judgement: Judgement) -> str:
    """The verdict in words. It shows a failing case, so keep it from students for hidden ones."""
    total = len(suite.cases)
    if judgement.shown is None:
        return f"passed all {total} cases."
    case, outcome = suite.cases[judgement.shown], outcomes[judgement.shown]
    if outcome.status == "not attempted":
        return "not attempted."
    summary = f"failed {judgement.passes.count(False)} of {total} cases."
    reason = judgement.mistake or _reason(suite, case, outcome)
    if outcome.status == "forbidden":
        return f"{summary}\n{reason}"
    return f"{summary}\n{reason}\n\n{describe_case(suite, case, outcome)}"


def describe_case(suite: Suite, case: Case, outcome: Outcome) -> str:
    """The input, what came back and what was due."""
    lines = [f"Input ({case.label}):"]
    for name, value in zip(suite.parameters, case.arguments, strict=False):
        lines.append(_show(value, f"{name} = "))
    if outcome.status == "returned":
        lines += ["Your function returned:", _show(outcome.value)]
    return "\n".join([*lines, f"Expected{FREEDOM[suite.comparison]}:", _show(case.expected)])


def _reason(suite: Suite, case: Case, outcome: Outcome) -> str:
    match outcome.status:
        case "timeout":
            return "It ran for too long and was stopped. Look for a loop that never ends."
        case "forbidden":
            return (
                f"It hands the work to {outcome.detail}. Write the steps yourself, with NumPy, "
                "the standard library, scipy.linalg, scipy.special or scipy.spatial.distance."
            )
        case "changed":
            names = [name for i, name in enumerate(suite.parameters) if same(outcome.value, i)]
            return f"It changed its argument {''.join(names)}. Work on a copy, made with .copy()."
        case "error":
            return outcome.detail
    if outcome.value is None:
        return "It returned None. Is a return statement missing?"
    actual, expected = as_numbers(outcome.value), as_numbers(case.expected)
    if expected is not None:
        due = f"an array of shape {expected.shape}" if expected.ndim else "a single number"
        if actual is None:
            return f"The result should be {due}, and nothing else."
        if actual.shape != expected.shape:
            return f"The result has shape {actual.shape}, but should be {due}."
        if np.isnan(actual).any():
            return (
                "The result holds NaN. Look for 0 / 0, the mean of nothing, "
                "or the root of a negative number."
            )
    return "The values differ. Work this input through by hand, and compare each step."


def _size(value: Any) -> int:
    if isinstance(value, dict):
        value = tuple(value.values())
    return sum(map(_size, value)) if isinstance(value, tuple | list) else int(np.size(value))


def _show(value: Any, prefix: str = "") -> str:
    with np.printoptions(precision=6, threshold=120, linewidth=80, legacy=False):
        text = repr(value)
    if len(text) > MAX_SHOWN:
        text = text[:MAX_SHOWN] + " ..."
    return indent(prefix + text.replace("\n", "\n" + " " * len(prefix)), "    ")
