"""Small questions about the rows of a sheet."""

from collections.abc import Collection, Sequence
from typing import Any

from course_lib.tables.cells import is_number, is_word

DASHES = {"-", "--", "---", "–", "—", "[-]", "(-)"}

Row = Sequence[Any]  # an empty cell is ""
Rows = dict[int, Row]  # by their numbers, which count from 1 as in a spreadsheet


def note(words: str, rows: set[int]) -> list[str]:
    """The words with those rows filled in, if there are any."""
    firsts, lasts = (sorted(row for row in rows if row + step not in rows) for step in (-1, 1))
    runs = [f"{a} to {b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True)]
    more = f" and others, {len(rows):,} in all" if len(runs) > 8 else ""
    return [words.format(f"row{'s' * (len(rows) > 1)} {', '.join(runs[:8])}{more}")] * bool(rows)


def spread(rows: list[Any]) -> list[Any]:
    """About twenty of them, from the last upwards."""
    return rows[:: -(len(rows) // 20 + 1)]


def has_words_for_numbers(row: Row, numeric: Collection[int]) -> bool:
    """As in a row of units, where a dash stands for no unit."""
    if any(map(is_number, among(row, numeric))):
        return False
    words, dashes = sum(map(is_word, among(row, numeric))), sum(cell in DASHES for cell in row)
    return words + dashes >= min(2, filled(row)) if words else dashes == filled(row) > 1


def among(row: Row, numeric: Collection[int]) -> Row:
    """The row's cells in the columns of numbers."""
    return [row[index] for index in numeric if index < len(row)]


def filled(row: Row) -> int:
    return len(row) - row.count("")


def edge(row: Row) -> int:
    """The row's length without the empty cells at its end."""
    return next((length for length in range(len(row), 0, -1) if row[length - 1] != ""), 0)
