"""Finding the table and its names among titles, comments and footnotes."""

import re
from collections.abc import Collection, Sequence
from itertools import count, islice, pairwise, takewhile, zip_longest
from statistics import median_high
from typing import Any, NamedTuple

import numpy as np

from course_lib.tables.cells import as_number, as_text, is_number, is_word, mostly_numbers

HEAD_ROWS = 120  # the table must fill most of these; comments and empty rows do not count
COMMENT = re.compile(r"#+(\s+\D|$)|[-=_]{3,}$")
PROSE = re.compile(r"\W|.*:( |$)|(\S+ ){3}")  # opens with a sign, or has a colon or four words
CREDIT = re.compile(r"(?i)(sources?|notes?|quelle|fuente) ?:")  # may go on ", 2020", like data
NO_DATA = "It has no rows of data. Check that the export worked."
DASHES = {"-", "--", "---", "–", "—", "[-]", "(-)"}

Row = Sequence[Any]  # an empty cell is ""
Rows = dict[int, Row]  # by their numbers, which count from 1 as in a spreadsheet


class Table(NamedTuple):
    columns: list[np.ndarray]
    rows: np.ndarray  # their numbers
    names: dict[int, str]  # of the columns in use
    numeric: list[int]
    decimal: str | None
    notes: list[str]


def find_table(
    sheet: Rows, header: int | None, skip: set[int], decimal: str | None, delimiter: str
) -> Table:
    """`header` is the number of the row of names, False if there is none, or None to find it."""
    rows = {n: row for n, row in sheet.items() if n not in skip and _filled(row)}
    if header and header not in rows:
        raise ValueError(f"header is {header}, but that row is empty. Rows count from 1.")
    below = (n for n in rows if n > (header or 0) and not COMMENT.match(str(rows[n][0])))
    if not (table := {number: rows[number] for number in islice(below, HEAD_ROWS)}):
        raise ValueError(NO_DATA)
    usual = sorted(map(_filled, table.values()))[len(table) * 2 // 3]
    table = {number: row for number, row in table.items() if 2 * _filled(row) > usual}
    sample = spread([*table.values()][1:] or [*table.values()])
    width = median_high(map(len, sample))
    if delimiter == " ":  # which cuts a title into as many cells as it has words
        table = {number: row for number, row in table.items() if len(row) <= width + 1}
    columns = list(zip_longest(*sample, fillvalue=""))[:width]
    numeric = [index for index, cells in enumerate(columns) if mostly_numbers(cells)]
    decimal = decimal or _shown_decimal([columns[index] for index in numeric], delimiter)

    found = _find_names(rows, table, numeric) if header is None else [header] if header else []
    heads = [rows[number] for number in found]
    for position, row in enumerate(heads):
        if row[0] == "#" and len(row) > width:
            heads[position] = row[1:]
        elif len(row) == width - 1 > 1 and len(set(columns[0])) == len(sample):
            heads[position] = ["", *row]  # R gives its column of row names no name
    width, start = max([width, *map(len, heads)]), max(found, default=min(table) - 1)
    data = _data({n: row for n, row in rows.items() if n > start}, heads, numeric, width)
    if not data:
        raise ValueError(NO_DATA)
    beyond = [number for number, row in data.items() if _filled(row[width:])]
    if long := [number for number in beyond if not _ends_in_remark(data[number], numeric, width)]:
        raise ValueError(
            f"Row {long[0]} has more than the table's {width} cells. Put quotes around cells "
            f"that hold the delimiter, or pass delimiter=, header= or skip={long[:50]}."
        )
    first = next(iter(data))
    between = len(found) > 1 or any(start < number < first for number in [*rows][:HEAD_ROWS])
    is_doubtful = header is None and (between or any(_is_unlike_names(rows[n]) for n in found))
    notes = [
        *note("Left out titles, comments or footnotes: {}.", rows.keys() - data.keys() - {*found}),
        *note("Too few cells, so gaps at the end: {}.", {n for n in data if len(data[n]) < width}),
        *note("Took the names from {}. Pass header= to choose one.", {*found}) * is_doubtful,
        *[f"Numbered the columns. If a row names them, pass header={start + 1}."] * (not found),
    ]
    width = max([width, *(_edge(data[number]) for number in beyond)])
    grid = np.array([(*row, *[""] * width)[:width] for row in data.values()], object)
    names = _column_names(heads, (grid != "").any(axis=0).tolist())
    return Table([*grid.T], np.array([*data]), names, numeric, decimal, notes)


def _shown_decimal(columns: list[Row], delimiter: str) -> str | None:
    """The decimal mark, if some numbers can be read with only one, and none with only the other."""
    cells = [cell for column in columns for cell in column if isinstance(cell, str)]
    if delimiter in (",", " ") and "," not in "".join(cells):
        return "."  # no program that writes such files groups with dots
    dot = any(as_number(c, ",") is None and is_number(c) for c in cells if not c.isdecimal())
    comma = any(as_number(c, ".") is None and is_number(c) for c in cells if "," in c)
    return None if dot == comma else "." if dot else ","


def _find_names(rows: Rows, table: Rows, numeric: Collection[int]) -> list[int]:
    """The numbers of the rows that name the columns: usually the first to span the table."""
    right_edge = sorted(map(_edge, table.values()))[len(table) // 3]
    top = next(number for number, row in table.items() if _edge(row) >= right_edge)
    below = [row for number, row in table.items() if number > top]
    if not _is_names(rows[top], below, numeric):
        # Names may also stop short of the table's right edge, or be in a comment.
        for number in sorted((number for number in rows if number < top), reverse=True):
            row = rows[number]
            fits = number in table or len(row) - right_edge in (0, 1)
            if fits and _filled(row) > 1 and _is_names(row, below, numeric):
                return [number]
        return []
    first = last = top
    while _filled(upper := rows.get(first - 1, [])) > 1 and "" in (upper[0], rows[top][0]):
        first -= 1  # headings over groups of columns
    while len(below) > 1 and last - first < 3 and last + 1 in rows:
        row = below.pop(0) if last + 1 in table else rows[last + 1]
        is_subheading = row[0] == "" != rows[top][0] and _is_names(row, below, numeric)
        is_units = last + 1 in table and _has_words_for_numbers(row, numeric)
        if not (is_subheading or is_units):
            break
        last += 1
    return list(range(first, last + 1))


def _is_names(row: Row, below: list[Row], numeric: Collection[int]) -> bool:
    """Names are words over numbers, or years, or words that their columns do not repeat."""
    above_numbers = _among(row, numeric)
    if any(map(is_word, above_numbers)):
        return True
    if any(map(is_number, above_numbers)):
        return _counts_up(row) and sum(map(_counts_up, below[:20])) <= len(below[:20]) // 10
    columns = zip(row, zip_longest(*below), strict=False)
    return 2 * sum(cell != "" and cell in column for cell, column in columns) <= _filled(row)


def _is_unlike_names(row: Row) -> bool:
    """Whether a row that was taken for the names might as well be a comment, or data."""
    return row[0] == "#" or all(is_number(cell) and len(as_text(cell)) != 4 for cell in row)


def _counts_up(row: Row) -> bool:
    """Whether the row's numbers are years or evenly spaced, as names may be."""
    numbers = [number for cell in row if (number := as_number(cell, ".")) is not None]
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    years = bool(numbers) and all(number in range(1500, 2200) for number in numbers)
    return years or (len(numbers) > 2 and len(steps) == 1 and min(steps) > 0)


def _data(rows: Rows, heads: list[Row], numeric: list[int], width: int) -> Rows:
    """The rows without a preamble, comments, repeated names, lone words and the footer."""

    def is_remark(row: Row) -> bool:
        is_lone_word = _filled(row) == 1 and _has_words_for_numbers(row, numeric)
        is_comment = COMMENT.match(str(row[0])) and not any(map(is_number, row))
        return bool(is_lone_word or is_comment or row in heads)

    lead = [*takewhile(lambda n: not any(map(is_number, _among(rows[n], numeric))), rows)]
    wordy = [number for number in lead if any(map(is_word, _among(rows[number], numeric)))]
    preamble = wordy[-1] if 2 * len(wordy) > len(lead) else 0  # such as "Released,13 May"
    footer = np.inf
    for number in [*rows][:0:-1]:
        row, opening = rows[number], str(next(cell for cell in rows[number] if cell != ""))
        is_footnote = 2 * _filled(row) <= width + 1 and any(map(is_word, _among(row, numeric)))
        is_footnote |= bool(CREDIT.match(opening))
        if is_footnote or _has_words_for_numbers(row, numeric) or is_remark(row):
            footer = number
        elif _filled(row) > min(2, width - (not numeric)) or any(map(is_number, row)):
            break
        elif PROSE.match(opening) or number - 1 not in rows:  # a lone "Zimbabwe" is data with gaps
            footer = number
    return {n: row for n, row in rows.items() if preamble < n < footer and not is_remark(row)}


def _ends_in_remark(row: Row, numeric: list[int], width: int) -> bool:
    """Whether only words follow the row's last number. If not, its cells may have slipped."""
    fits = width - 1 in numeric and not any(map(is_word, _among(row, numeric)))
    return fits and all(map(is_word, row[width : _edge(row)]))


def _column_names(heads: list[Row], has_data: list[bool]) -> dict[int, str]:
    """The top row of names if it names all that have names, and otherwise all of them joined."""
    rows = [[*map(as_text, row), *[""] * len(has_data)] for row in heads]
    indices = [i for i, cells in enumerate(zip(has_data, *rows, strict=False)) if any(cells)]
    named = [index for index in indices if any(row[index] for row in rows)]
    if rows and len({rows[0][index] for index in named} - {""}) == len(named):
        del rows[1:]
    names: dict[str, int] = {}
    parts: list[str] = []
    for position, index in enumerate(indices, 1):
        cells = [row[index] for row in rows]
        inherited = len(cells) - _edge(cells[::-1])  # a heading goes on over the next columns
        parts = parts[:inherited] + cells[inherited:] if any(cells) else []
        name = " ".join(" ".join(parts).split()) or f"column {position}"
        names[unused_name(re.sub("^# (?!of )", "", name), names)] = index
    return {index: name for name, index in names.items()}


def unused_name(name: str, taken: Collection[Any]) -> str:
    """`name`, with a number after it if it is taken."""
    numbered = (f"{name} ({copies})" for copies in count(2))
    return next(other for other in numbered if other not in taken) if name in taken else name


def note(words: str, rows: set[int]) -> list[str]:
    """The words with those rows filled in, if there are any."""
    firsts, lasts = (sorted(row for row in rows if row + step not in rows) for step in (-1, 1))
    runs = [f"{a} to {b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True)]
    more = f" and others, {len(rows):,} in all" if len(runs) > 8 else ""
    return [words.format(f"row{'s' * (len(rows) > 1)} {', '.join(runs[:8])}{more}")] * bool(rows)


def spread(rows: list[Any]) -> list[Any]:
    """About twenty of them, from the last upwards."""
    return rows[:: -(len(rows) // 20 + 1)]


def _has_words_for_numbers(row: Row, numeric: Collection[int]) -> bool:
    """As in a row of units, where a dash stands for no unit."""
    if any(map(is_number, _among(row, numeric))):
        return False
    words, dashes = sum(map(is_word, _among(row, numeric))), sum(cell in DASHES for cell in row)
    return words + dashes >= min(2, _filled(row)) if words else dashes == _filled(row) > 1


def _among(row: Row, numeric: Collection[int]) -> Row:
    """The row's cells in the columns of numbers."""
    return [row[index] for index in numeric if index < len(row)]


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _edge(row: Row) -> int:
    """The row's length without the empty cells at its end."""
    return next((length for length in range(len(row), 0, -1) if row[length - 1] != ""), 0)
