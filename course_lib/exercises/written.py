"""Finding written answers by a visible marker, which outlives metadata and the order of cells."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

PLACEHOLDER = "*Write your answer here.*"
MARKER = re.compile(r"[*_]*Your answer to (\w+)[*_]*:(?:\*\*|__)?", re.IGNORECASE)


def written_answers(cells: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """The text after each marker, by question id in capitals; "" if there is none.

    An answer runs on through further text cells, up to one that opens with a heading, a code cell
    or the next marker. Where a marker is repeated, the last answer with any text wins.

    >>> written_answers([{"cell_type": "markdown", "source": "**Your answer to Q1:** Two."}])
    {'Q1': 'Two.'}
    """
    found: list[tuple[str, list[str]]] = []
    paragraphs: list[str] = []
    for cell in cells:
        source = "".join(cell.get("source", ""))
        if cell.get("cell_type") == "code" or source.lstrip().startswith("#"):
            paragraphs = []
        before, *marked = MARKER.split(source)
        paragraphs.append("" if cell.get("cell_type") == "code" else before)
        for question, text in zip(marked[::2], marked[1::2], strict=True):
            paragraphs = [text]
            found.append((question.upper(), paragraphs))

    answers: dict[str, str] = {}
    for question, paragraphs in found:
        text = "\n\n".join(paragraphs).replace(PLACEHOLDER, "").strip()
        answers[question] = text or answers.get(question, "")
    return answers
