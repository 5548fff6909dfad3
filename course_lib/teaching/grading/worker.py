"""The student's process. It is sent code and inputs, and never an expected value.

Messages are lines of JSON. It says `ready`; is sent the cells; says `running` before each statement
and `loaded` after the last; and then answers each call with an outcome.
"""

import builtins
import json
import os
import sys
import warnings
from collections.abc import Callable
from types import ModuleType
from typing import Any
from unittest.mock import MagicMock

import numpy as np

import course_lib
from course_lib.exercises.encoding import decode
from course_lib.exercises.running import MAX_DETAIL, run_cases
from course_lib.teaching.grading.dependencies import called_by_functions, needed
from course_lib.teaching.grading.statements import Statement, read_cell

# Should a statement that has to run also draw or check something, that part does nothing.
SWITCHED_OFF = ("check", "passes", "hint", "quiz", "explore", "plots")
SCRATCH_VARIABLES = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "MPLCONFIGDIR")


def serve(incoming: int = 0, outgoing: int = 1) -> None:
    """Talk to the supervisor over these file descriptors until it hangs up."""
    with (
        os.fdopen(os.dup(incoming), "rb") as requests,
        os.fdopen(os.dup(outgoing), "wb") as replies,
    ):
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in {0, 1, 2, incoming, outgoing}:
            os.dup2(nowhere, stream)

        def send(*message: Any) -> None:
            replies.write(json.dumps(message).encode() + b"\n")
            replies.flush()

        send("ready", os.getpid())
        cells, answers, skipped, seconds = json.loads(requests.readline())
        namespace = _fresh_namespace()
        errors = _load(cells, answers, skipped, namespace, send)
        functions = {name: namespace[name] for name in answers if callable(namespace.get(name))}
        send("loaded", list(functions), errors)
        for line in requests:
            name, arguments = json.loads(line)
            (outcome,) = run_cases(functions[name], [decode(arguments)], answers, seconds)
            send(*outcome.to_data())


def _fresh_namespace() -> dict[str, Any]:
    """What a notebook starts with, and the first cell's imports in case that was deleted."""
    warnings.simplefilter("ignore")
    nothing = MagicMock()
    for name in SWITCHED_OFF:
        setattr(course_lib, name, nothing)
        sys.modules[f"course_lib.{name}"] = nothing
    vars(builtins).update(display=print)
    module = sys.modules["__main__"] = ModuleType("__main__")
    vars(module).update(np=np, cl=course_lib, get_ipython=nothing)
    return vars(module)


def _load(
    cells: dict[str, str],
    answers: list[str],
    skipped: list[int],
    namespace: dict[str, Any],
    send: Callable,
) -> dict[str, str]:
    """Run what the answers need. Returns, by name, the error that kept it from being defined."""
    statements = []
    errors: dict[str, str] = {}
    for cell, source in cells.items():
        for part in read_cell(source, cell):
            if isinstance(part, Statement):
                statements.append(part)
            else:
                errors |= dict.fromkeys(part.functions, part.message)

    binds = needed(statements, answers)
    waiting = [position for position in binds if position not in skipped]
    callables = {*answers, *called_by_functions(statements[position] for position in binds)}
    bound_at: dict[str, int] = {}
    functions: dict[str, Callable] = {}
    # Cells may be out of order, so a statement that misses a name is tried again after the others.
    while waiting:
        postponed = []
        for position in waiting:
            if any(bound_at.get(name, -1) > position for name in binds[position]):
                continue
            cell = statements[position].cell
            send("running", position, cell, sorted(binds[position]))
            try:
                exec(statements[position].code, namespace)
                bound_at |= dict.fromkeys(binds[position], position)
            except MemoryError:
                os._exit(1)  # It may still hold the memory: the supervisor starts again without it.
            except BaseException as error:
                message = f"{type(error).__name__}: {error} ({cell})"
                errors |= dict.fromkeys(binds[position], message)
                if isinstance(error, NameError):
                    postponed.append(position)
            functions |= {n: namespace[n] for n in callables if callable(namespace.get(n))}
        waiting = postponed if postponed != waiting else []

    # `inertia = inertia(X, labels, centers)` is a use of the answer, not a new definition. Nor
    # should a later variable cost the student a helper of the same name.
    namespace.update(functions)
    return {name: text[:MAX_DETAIL] for name, text in errors.items() if name not in namespace}
