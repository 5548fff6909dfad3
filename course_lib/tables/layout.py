"""Finding the table among titles, comments and footnotes."""

import re
from itertools import islice, takewhile, zip_longest
from statistics import median_high
from typing import NamedTuple

import numpy as np

from course_lib.tables.cells import as_number, is_number, is_word, mostly_numbers
from course_lib.tables.names import column_names, find_names, is_unlike_names
from course_lib.tables.rows import (
    Row,
    Rows,
    among,
    edge,
    filled,
    has_words_for_numbers,
    note,
    spread,
)

HEAD_ROWS = 120  # the table must fill most of these; comments and empty rows do not count
COMMENT = re.compile(r"#+(\s+\D|$)|[-=_]{3,}$")
PROSE = re.compile(r"\W|.*:( |$)|(\S+ ){3}")  # opens with a sign, or has a colon or four words
CREDIT = re.compile(r"(?i)(sources?|notes?|quelle|fuente) ?:")  # may go on ", 2020", like data
NO_DATA = "It has no rows of data. Check that the export worked."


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
    rows = {n: row for n, row in sheet.items() if n not in skip and filled(row)}
    if header and header not in rows:
        raise ValueError(f"header is {header}, but that row is empty. Rows count from 1.")
    below = (n for n in rows if n > (header or 0) and not COMMENT.match(str(rows[n][0])))
    if not (table := {number: rows[number] for number in islice(below, HEAD_ROWS)}):
        raise ValueError(NO_DATA)
    usual = sorted(map(filled, table.values()))[len(table) * 2 // 3]
    table = {number: row for number, row in table.items() if 2 * filled(row) > usual}
    sample = spread([*table.values()][1:] or [*table.values()])
    width = median_high(map(len, sample))
    if delimiter == " ":  # which cuts a title into as many cells as it has words
        table = {number: row for number, row in table.items() if len(row) <= width + 1}
    columns = list(zip_longest(*sample, fillvalue=""))[:width]
    numeric = [index for index, cells in enumerate(columns) if mostly_numbers(cells)]
    decimal = decimal or _shown_decimal([columns[index] for index in numeric], delimiter)

    found = [header] if header else []
    if header is None:
        candidates = _without_prose(rows, max(table), width) if delimiter == " " else rows
        found = find_names(candidates, table, numeric)
    heads = [rows[number] for number in found]
    for position, row in enumerate(heads):
        if row[0] == "#" and len(row) > width:
            heads[position] = row[1:]
        elif len(row) == width - 1 > 1 and 2 * filled(columns[-1]) > len(sample):
            heads[position] = ["", *row]  # as R and pandas take it: the rows' names have no name
    width, start = max([width, *map(len, heads)]), max(found, default=min(table) - 1)
    data = _data({n: row for n, row in rows.items() if n > start}, heads, numeric, width)
    if not data:
        raise ValueError(NO_DATA)
    beyond = [number for number, row in data.items() if filled(row[width:])]
    if long := [number for number in beyond if not _ends_in_remark(data[number], numeric, width)]:
        raise ValueError(
            f"Row {long[0]} has more than the table's {width} cells. Put quotes around cells "
            f"that hold the delimiter, or pass delimiter=, header= or skip={long[:50]}."
        )
    first = next(iter(data))
    between = len(found) > 1 or any(start < number < first for number in islice(rows, HEAD_ROWS))
    is_doubtful = header is None and (between or any(is_unlike_names(rows[n]) for n in found))
    notes = [
        *note("Left out titles, comments or footnotes: {}.", rows.keys() - data.keys() - {*found}),
        *note("Too few cells, so gaps at the end: {}.", {n for n in data if len(data[n]) < width}),
        *note("Took the names from {}. Pass header= another, or False.", {*found}) * is_doubtful,
        *[f"Numbered the columns. If a row names them, pass header={start + 1}."] * (not found),
    ]
    width = max([width, *(edge(data[number]) for number in beyond)])
    grid = np.array([(*row, *[""] * width)[:width] for row in data.values()], object)
    names = column_names(heads, (grid != "").any(axis=0).tolist())
    return Table([*grid.T], np.array([*data]), names, numeric, decimal, notes)


def _without_prose(rows: Rows, last: int, width: int) -> Rows:
    """Cut at spaces, any comment looks like names. Only the last two may be, if they fit."""
    comments = [number for number in rows if number < last and rows[number][0] == "#"]
    prose = {*comments} - {number for number in comments[-2:] if len(rows[number]) == width + 1}
    return {number: row for number, row in rows.items() if number not in prose}


def _shown_decimal(columns: list[Row], delimiter: str) -> str | None:
    """The decimal mark, if some numbers can be read with only one, and none with only the other."""
    cells = [cell for column in columns for cell in column if isinstance(cell, str)]
    if delimiter in (",", " ") and "," not in "".join(cells):
        return "."  # no program that writes such files groups with dots
    dot = any(as_number(c, ",") is None and is_number(c) for c in cells if not c.isdecimal())
    comma = any(as_number(c, ".") is None and is_number(c) for c in cells if "," in c)
    if delimiter == "," and not comma:  # 2,944 in one column with 716 is no fraction
        dot |= any("," in "".join(c) and any(re.fullmatch(r"\d{3}", x) for x in c) for c in columns)
    return None if dot == comma else "." if dot else ","


def _data(rows: Rows, heads: list[Row], numeric: list[int], width: int) -> Rows:
    """The rows without a preamble, comments, repeated names, lone words and the footer."""

    def is_remark(row: Row) -> bool:
        is_lone_word = filled(row) == 1 and has_words_for_numbers(row, numeric)
        is_comment = COMMENT.match(str(row[0])) and not any(map(is_number, row))
        return bool(is_lone_word or is_comment or row in heads)

    def has_letters(row: Row) -> bool:  # where numbers belong; "<1" is data, if no number
        return any(is_word(c) and re.search(r"[^\W\d]", str(c)) for c in among(row, numeric))

    lead = [*takewhile(lambda n: not any(map(is_number, among(rows[n], numeric))), rows)]
    wordy = [number for number in lead if has_letters(rows[number])]
    preamble = wordy[-1] if 2 * len(wordy) > len(lead) else 0  # such as "Released,13 May"
    footer = np.inf
    for number in [*rows][:0:-1]:
        row, opening = rows[number], str(next(cell for cell in rows[number] if cell != ""))
        is_footnote = 2 * filled(row) <= width + 1 and has_letters(row)
        is_footnote |= bool(CREDIT.match(opening))
        if is_footnote or has_words_for_numbers(row, numeric) or is_remark(row):
            footer = number
        elif filled(row) > min(2, width - (not numeric)) or any(map(is_number, row)):
            break
        elif PROSE.match(opening) or number - 1 not in rows:  # a lone "Zimbabwe" is data with gaps
            footer = number
    return {n: row for n, row in rows.items() if preamble < n < footer and not is_remark(row)}


def _ends_in_remark(row: Row, numeric: list[int], width: int) -> bool:
    """Whether only words follow the row's last number. If not, its cells may have slipped."""
    fits = width - 1 in numeric and not any(map(is_word, among(row, numeric)))
    return fits and all(map(is_word, row[width : edge(row)]))
