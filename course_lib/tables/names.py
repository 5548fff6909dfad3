"""Which rows name a table's columns, and the names that they give."""

import re
from collections.abc import Collection
from itertools import count, pairwise, zip_longest
from typing import Any

from course_lib.tables.cells import as_number, as_text, is_number, is_word
from course_lib.tables.rows import Row, Rows, among, edge, filled, has_words_for_numbers


def find_names(rows: Rows, table: Rows, numeric: Collection[int]) -> list[int]:
    """The numbers of the rows that name the columns: usually the first to span the table."""
    right_edge = sorted(map(edge, table.values()))[len(table) // 3]
    top = next(number for number, row in table.items() if edge(row) >= right_edge)
    below = [row for number, row in table.items() if number > top]
    if not _is_names(rows[top], below, numeric):
        # Names may also stop short of the table's right edge, or be in a comment.
        for number in sorted((number for number in rows if number < top), reverse=True):
            row = rows[number]
            fits = number in table or len(row) - right_edge in (0, 1)
            if fits and filled(row) > 1 and _is_names(row, below, numeric):
                return [number]
        return []
    first = last = top
    while filled(upper := rows.get(first - 1, [])) > 1 and "" in (upper[0], rows[top][0]):
        first -= 1  # headings over groups of columns
    while len(below) > 1 and last - first < 3 and last + 1 in rows:
        row = below.pop(0) if last + 1 in table else rows[last + 1]
        is_subheading = row[0] == "" != rows[top][0] and _is_names(row, below, numeric)
        is_units = last + 1 in table and has_words_for_numbers(row, numeric)
        if not (is_subheading or is_units):
            break
        last += 1
    return list(range(first, last + 1))


def _is_names(row: Row, below: list[Row], numeric: Collection[int]) -> bool:
    """Names are words over numbers, or years, or words that their columns do not repeat."""
    above_numbers = among(row, numeric)
    if any(map(is_word, above_numbers)):
        return True
    if any(map(is_number, above_numbers)):
        return _counts_up(row) and sum(map(_counts_up, below[:20])) <= len(below[:20]) // 10
    columns = zip(row, zip_longest(*below), strict=False)
    return 2 * sum(cell != "" and cell in column for cell, column in columns) <= filled(row)


def is_unlike_names(row: Row) -> bool:
    """Whether a row that was taken for the names might as well be a comment, or data."""
    return row[0] == "#" or all(is_number(cell) and len(as_text(cell)) != 4 for cell in row)


def _counts_up(row: Row) -> bool:
    """Whether the row's numbers are years or evenly spaced, as names may be."""
    numbers = [number for cell in row if (number := as_number(cell, ".")) is not None]
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    years = bool(numbers) and all(number in range(1500, 2200) for number in numbers)
    return years or (len(numbers) > 2 and len(steps) == 1 and min(steps) > 0)


def column_names(heads: list[Row], has_data: list[bool]) -> dict[int, str]:
    """The top row of names if it names all that have names, and otherwise all of them joined."""
    rows = [[*map(as_text, row), *[""] * len(has_data)] for row in heads]
    indices = [i for i, cells in enumerate(zip(has_data, *rows, strict=False)) if any(cells)]
    named = [index for index in indices if any(row[index] for row in rows)]
    if rows and len({rows[0][index] for index in named} - {""}) == len(named):
        del rows[1:]
    names: dict[str, int] = {}
    parts = [""] * len(rows)
    for position, index in enumerate(indices, 1):
        cells = [row[index] for row in rows]
        inherited = len(cells) - edge(cells[::-1])  # a heading goes on over the next columns
        parts = parts[:inherited] + cells[inherited:] if any(cells) else cells
        name = " ".join(" ".join(parts).split()) or f"column {position}"
        names[unused_name(re.sub("^# (?!of )", "", name), names)] = index
    return {index: name for name, index in names.items()}


def unused_name(name: str, taken: Collection[Any]) -> str:
    """`name`, with a number after it if it is taken."""
    numbered = (f"{name} ({copies})" for copies in count(2))
    return next(other for other in numbered if other not in taken) if name in taken else name
