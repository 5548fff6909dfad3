"""Cutting a text file into cells."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import islice

import pandas as pd
from charset_normalizer import from_bytes

from course_lib.tables.cells import mostly_numbers, tidy
from course_lib.tables.layout import HEAD_ROWS
from course_lib.tables.rows import Rows, edge, spread

RARER = "utf_16 cp1250 cp1251 cp1253 cp1255 cp1256 cp932 cp949 cp950 gb18030"
# Each with its head start. A few accents, as in Zürich, fit many code pages equally well.
ENCODINGS = {"utf_8": 10, "cp1252": 0.5} | dict.fromkeys(RARER.split(), 0)
WIDE_GAPS = r" *\t[ \t]*|  +"  # unlike " ", this leaves "New York" in one cell
DELIMITERS = {"\t": "\t", ",": ",", ";": ";", "|": r"\|", " ": r"\s+", WIDE_GAPS: WIDE_GAPS}
# In a line with \0 at its cuts, signs of cuts left undone: a delimiter, or numbers sharing a cell.
UNCUT = re.compile(r"[\t;|]|\D,|,\D|( +-?[\d.]+){5}|\.\d+ +-?[\d.]+(?![^\s\0])|(\0\d+ +-?\d+){2}\0")


def as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, list[str]]:
    """The text in UTF-8, and a note if its code page is a guess."""
    is_ascii = not encoding and data.isascii()
    used = "utf_8" if is_ascii else encoding or _find_encoding(data)
    notes = [f"Guessed the encoding {used}. Pass encoding= if letters are odd."]
    with suppress(UnicodeError, LookupError):
        if 0 not in (text := (data if is_ascii else tidy(data.decode(used)).encode()).strip(b"\0")):
            return text, [] if encoding or used.startswith("utf") else notes
    raise ValueError(f'It is no {used} text. Pass encoding=, or save "CSV UTF-8".')


def _find_encoding(data: bytes) -> str:
    # Encodings differ only beyond ASCII, and rows of plain numbers would drown that evidence.
    telling = b"".join(islice((x for x in io.BytesIO(data) if not x.isascii() or 0 in x), 100))
    whole = telling + b"\n" * (len(telling) % 2)  # UTF-16 has two bytes to a letter
    fits = from_bytes(whole, cp_isolation=[*ENCODINGS], threshold=10)
    odd = {name: fit.chaos - ENCODINGS[name] for fit in fits for name in fit.could_be_from_charset}
    return min(odd, key=odd.__getitem__, default="utf_8")


def with_delimiter(text: bytes, delimiter: str | None) -> tuple[bytes, str]:
    """The text in a form that both `csv` and pandas can cut, and its delimiter."""
    if text.find(b"\n", 0, 1_000_000) < 0:
        text = text.replace(b"\r", b"\n")  # as old Macs end their lines
    if declared := re.match(rb'"?sep=(.)"?\1*\r?\n', text):  # Excel's way to name it
        text, delimiter = text[declared.end() :], delimiter or declared[1].decode()
    delimiter = delimiter or _find_delimiter(text)
    # R writes a quotation mark within a cell as \".
    return text.replace(b'\\"', b'""') if delimiter == " " else text, delimiter


def _find_delimiter(text: bytes) -> str:
    """The one that cuts most lines into equally many cells. Lines left partly uncut count less.

    The sniffers of `csv` and CleverCSV misread doubled tabs, aligned columns and short rows.
    """
    top = islice((line for line in io.BytesIO(text) if not line.startswith(b"# ")), HEAD_ROWS)
    lines = re.sub(r'"[^"]*"', "x", b"".join(top)[:50_000].decode(errors="ignore")).splitlines()
    sample = spread([line.strip(" ") for line in lines if line])
    scores: Counter[tuple[str, int]] = Counter({(",", 0): 2})
    for delimiter, pattern in DELIMITERS.items():
        for line in sample if re.search(pattern, "".join(sample)) else ():
            rest, cuts = re.subn(pattern, "\0", line)
            if cuts:
                scores[delimiter, cuts] += 1 if UNCUT.search(rest) else 2
    return scores.most_common(1)[0][0][0]


def split_rows(text: bytes, delimiter: str) -> Rows:
    lines = [*io.TextIOWrapper(io.BytesIO(text), "utf-8")]
    if delimiter == " ":
        return _realigned(_cut([line.strip().replace("\t", " ") for line in lines], " "), lines)
    if delimiter == WIDE_GAPS:
        tabbed = [re.sub(WIDE_GAPS, "\t", line.strip(" \n")) for line in lines]
        return _realigned(_cut(tabbed, "\t"), lines)
    return _cut(lines, delimiter)


def _realigned(rows: Rows, lines: list[str]) -> Rows:
    """If aligned rows of numbers have unequally many cells, each cell's place says its column."""
    body = [number for number, row in rows.items() if len(row) > 1 and mostly_numbers(row[:9])]
    lengths, block = {len(rows[n]) for n in body}, "".join(lines[n - 1] for n in body)
    if len(lengths) < 2 or len(body) < 5 or len(rows) < len(lines) or '"' in block:
        return rows
    grid = pd.read_fwf(
        io.StringIO(block), header=None, infer_nrows=len(body), dtype=object, na_filter=False
    )
    cells = [row[: edge(row)] for row in grid.itertuples(index=False, name=None)]
    # Only a name, such as Mazda RX4, may have spaces. Otherwise the columns are not aligned.
    merged = any(re.match(r"[^A-Za-z]\S*\s|.*\s-?\d+\.\d", cell) for row in cells for cell in row)
    if merged or grid.shape[1] not in lengths:
        return rows
    return rows | dict(zip(body, cells, strict=True))


def _cut(lines: list[str], delimiter: str) -> Rows:
    cut = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    rows: Rows = {}
    reader, start = cut(lines), 0
    try:
        for row in reader:
            if reader.line_num > start + 1:  # a stray quotation mark would swallow rows
                next(cut(lines[start : reader.line_num], strict=True))
            rows[len(rows) + 1], start = tuple(map(str.strip, row)), reader.line_num
    except csv.Error:
        place = f"In row {len(rows) + 1}, a quotation mark is out of place."
        raise ValueError(f"{place} Mend that in the file.") from None
    return rows
