"""Which rows name a table's columns, and the names that they give."""

import re
from collections.abc import Collection
from itertools import count, islice, pairwise, takewhile, zip_longest
from typing import Any

from course_lib.tables.cells import Row, Rows, as_number, as_text, edge, filled, kinds

NO_UNIT = {"", "-", "--", "---", "–", "—", "[-]", "(-)"}


def find_names(rows: Rows, table: Rows, numeric: list[int]) -> list[int]:
    """The numbers of the rows that name the columns: usually the first to span the table."""
    right_edge = sorted(map(edge, table.values()))[len(table) // 3]
    top = next(number for number, row in table.items() if edge(row) >= right_edge)
    below = [row for number, row in table.items() if number > top]
    # Names may also stop short of the table's right edge, or be in a comment just above it.
    above = [*takewhile(lambda number: number <= top, rows)][::-1]
    near = [n for n in above[:3] if len(rows[n]) - right_edge == (rows[n][0] == "#")]
    fitting = (n for n in above if n in table or (n in near and filled(rows[n]) > 1))
    if not (first := next((n for n in fitting if _is_names(rows[n], below, numeric)), 0)):
        return []
    last, head = first, rows[first]
    while filled(upper := rows.get(first - 1, [])) > 1 and "" in (upper[0], head[0]):
        first -= 1  # headings over groups of columns
    for number in [*islice((number for number in rows if number > top), 40 if numeric else 4)][:-1]:
        row, found = rows[number], kinds(rows[number], numeric)
        is_indented = number == last + 1 and row[0] == "" != head[0]
        is_dashes = filled(row) > 1 and {*row} <= NO_UNIT
        if is_indented and _is_names(row, below[number - top :], numeric):
            last = number
        elif "number" in found:
            break
        elif "word" in found or is_dashes:  # units, or a line such as "Released,13 May"
            last = number
    # Under several rows of names, and in Eurostat's tables, the rows' names get a row of their own.
    row = rows.get(last + 1, [""])
    last += edge(row) <= min(numeric, default=-1) and (last > first or "(Labels)" in str(row[0]))
    return [number for number in range(first, last + 1) if number in rows]


def _is_names(row: Row, below: list[Row], numeric: list[int]) -> bool:
    """Names are words over numbers, or years, or words that their columns do not repeat."""
    if found := {*kinds(row, numeric)} - {"gap"}:
        alike = map(_counts_up, below[:20])
        return found != {"number"} or (_counts_up(row) and sum(alike) <= len(below[:20]) // 10)
    columns = zip(row, zip_longest(*below), strict=False)
    return 2 * sum(cell != "" and cell in column for cell, column in columns) <= filled(row)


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
