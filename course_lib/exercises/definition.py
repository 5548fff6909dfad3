"""What a teacher writes in `solutions/` to define a homework. See `docs/exercises.md`."""

import inspect
import warnings
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from course_lib.exercises.cases import Case, PublicHomework, Suite
from course_lib.exercises.comparing import Comparison, same
from course_lib.exercises.encoding import decode, encode

RANDOM_CASES = 8
PUBLIC_SEED = 0


@dataclass(frozen=True)
class Mistake:
    """A wrong answer that students give, and what to tell one whose outputs match it."""

    hint: str
    function: Callable


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """One function to write. `generator(rng)` and each edge case give a tuple of arguments."""

    solution: Callable
    points: float
    generator: Callable[[np.random.Generator], tuple]
    edge_cases: Mapping[str, tuple]
    hints: tuple[str, str, str]
    mistakes: Sequence[Mistake]
    hidden_edge_cases: Mapping[str, tuple] = field(default_factory=dict)
    comparison: Comparison = "values"
    # The last two serve the tests, which show that the cases are fair and strong.
    right_answers: Sequence[Callable] = ()
    equivalent_mutants: Mapping[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.solution.__name__

    def public_suite(self) -> Suite:
        """The cases that `cl.check` uses."""
        return self._suite(self.edge_cases, PUBLIC_SEED)

    def hidden_suite(self, seed: int) -> Suite:
        """The hidden edge cases, and random inputs that only the holder of `seed` can know."""
        return self._suite(self.hidden_edge_cases, seed)

    def _suite(self, edge_cases: Mapping[str, tuple], seed: int) -> Suite:
        # Seeding by name keeps these inputs as they are when another exercise is added.
        rng = np.random.default_rng([seed, zlib.crc32(self.name.encode())])
        drawn = [("random data", self.generator(rng)) for _ in range(RANDOM_CASES)]
        return Suite(
            name=self.name,
            parameters=tuple(inspect.signature(self.solution).parameters),
            points=self.points,
            comparison=self.comparison,
            hints=tuple(self.hints),
            mistakes=tuple(mistake.hint for mistake in self.mistakes),
            cases=tuple(self._case(*labelled) for labelled in [*edge_cases.items(), *drawn]),
        )

    def _case(self, label: str, arguments: tuple) -> Case:
        arguments = decode(encode(tuple(arguments)))
        expected = _output(self.solution, arguments)
        wrong_outputs = {}
        for index, mistake in enumerate(self.mistakes):
            # A mistake that raises on this input leaves no output to recognise it by.
            with suppress(Exception):
                output = _output(mistake.function, arguments)
                if not same(output, expected, self.comparison, arguments):
                    wrong_outputs[index] = output
        return Case(label, arguments, expected, wrong_outputs)


@dataclass(frozen=True)
class Question:
    """A written question, which a person marks by the rubric. `id` is such as "Q1"."""

    id: str
    points: float
    rubric: str


@dataclass(frozen=True)
class Homework:
    name: str
    exercises: Sequence[Exercise]
    questions: Sequence[Question]

    def public(self) -> PublicHomework:
        """The part that students may hold."""
        return PublicHomework(
            self.name,
            {exercise.name: exercise.public_suite() for exercise in self.exercises},
            {question.id: question.points for question in self.questions},
        )


def _output(function: Callable, arguments: tuple) -> Any:
    with warnings.catch_warnings(action="ignore"):
        return decode(encode(function(*deepcopy(arguments))))
