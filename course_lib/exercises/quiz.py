"""Multiple-choice questions that explain every option.

A quiz is plain HTML, so it works without a kernel: in the book, and in a notebook not yet run.
The questions live in `quizzes/`, one file per lesson, out of the reader's sight.
"""

import tomllib
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path
from string import ascii_lowercase


@dataclass(frozen=True)
class Option:
    text: str
    why: str
    right: bool = False


@dataclass(frozen=True)
class Quiz:
    question: str
    options: tuple[Option, ...]

    def __repr__(self) -> str:
        return self.question

    def _repr_html_(self) -> str:
        options = "".join(
            f'<details style="margin: 6px 0"><summary style="cursor: pointer">'
            f"({letter}) {escape(option.text)}</summary>"
            f'<p style="margin: 4px 0 8px 18px; padding-left: 10px; border-left: 4px solid '
            f'{"#009E73" if option.right else "#D55E00"}">'
            f"<b>{'Right.' if option.right else 'Not quite.'}</b> "
            f"{escape(option.why)}</p></details>"
            for letter, option in zip(ascii_lowercase, self.options, strict=False)
        )
        return (
            '<div class="course-quiz" style="max-width: 760px; padding: 10px 14px; '
            'border: 1px solid #999999; border-radius: 6px">'
            f"<p><b>Quiz.</b> {escape(self.question)} <i>Decide, then click your answer.</i></p>"
            f"{options}</div>"
        )


@cache
def all_quizzes() -> dict[str, Quiz]:
    return {
        name: Quiz(entry["question"], tuple(Option(**option) for option in entry["options"]))
        for path in sorted(Path(__file__).with_name("quizzes").glob("*.toml"))
        for name, entry in tomllib.loads(path.read_text(encoding="utf-8")).items()
    }


def quiz(name: str) -> Quiz:
    """The quiz of that name; a notebook shows it when it ends a cell."""
    if name not in all_quizzes():
        raise ValueError(f"name: there is no quiz {name!r}. Choose from {sorted(all_quizzes())}.")
    return all_quizzes()[name]
