"""What one cell means: a number in one of the world's notations, a gap, or a word."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

# Among words only these are gaps: "None" may be a category, "Na" sodium and "Null" a surname.
GAPS = {"", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"}
SYMBOL = r"[\[(][a-zA-Z]{1,2}[\])]"  # as statistical offices write [x] or (D) for withheld
FLAG = rf"( [bcdefnprsuz]{{1,3}}|\*+|#| ?{SYMBOL})"  # such as e for estimated, or a footnote's star
GAP_WORDS = rf"{SYMBOL}|mm|n\.?[ad]\.?|n/a|k\.a\.|nan|null|none|nil|missing|unknown"
GAP_AMONG_NUMBERS = re.compile(rf"(?i)[\W_]*|:{FLAG}|\W?({GAP_WORDS})\W?|\\n|#nv|#[\w/]+[!?]")
# A leading zero, a telephone number, more digits than a float can keep, or an IP address.
CODE = re.compile(r"(?m)^(0\d+|\+\d{9,}|\d{16,}|(1\d\d|2[0-5]\d)(\.(1\d\d|2[0-5]\d)){3})$")
SIGNS = str.maketrans("−–－．，％’\xa0\u2009\u202f", "---.,%'   ", "$€£¥₹")
EXPONENTS = {"%": -2, "k": 3, "K": 3, "M": 6, "B": 9}


def _notation(decimal: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}([{group} ']\d{{2,3}})*[{group} ']\d{{3}}"
    digits = rf"((\d+|{grouped})([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?|[Ii]nf(inity)?"
    number = rf"(?P<digits>{digits}) ?(?P<scale>[{''.join(EXPONENTS)}])?"
    return re.compile(rf"(?P<sign>[-+]|(?P<open>\())? *{number} ?(?P<after>(?(open)\)|-?)){FLAG}?")


NOTATIONS = {".": _notation(".", ","), ",": _notation(",", ".")}
TO_PYTHON = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


def as_number(cell: Any, decimal: str) -> float | None:
    """The cell's value if `decimal` is the decimal mark, or None if it is then no number.

    >>> [as_number(cell, ",") for cell in ["1.234,5", "(7 €)", "12%", "2,5k", "8 e", "1.5"]]
    [1234.5, -7.0, 0.12, 2500.0, 8.0, None]
    """
    if not isinstance(cell, str):
        return cell if type(cell) in (int, float) else None
    if cell.removeprefix("-").replace(decimal, "", 1).isdecimal():  # most cells, and far quicker
        return float(cell.replace(",", "."))
    if not (parts := NOTATIONS[decimal].fullmatch(cell.translate(SIGNS).strip())):
        return None
    value = float(parts["digits"].translate(TO_PYTHON[decimal]))
    if parts["scale"]:
        value = float(f"{value * 10 ** EXPONENTS[parts['scale']]:.15g}")
    return -value if parts["sign"] == "-" or parts["after"] else value


def is_number(cell: Any) -> bool:
    return as_number(cell, ".") is not None or as_number(cell, ",") is not None


def is_gap(cell: Any) -> bool:
    return isinstance(cell, str) and GAP_AMONG_NUMBERS.fullmatch(cell) is not None


def is_word(cell: Any) -> bool:
    return not is_number(cell) and not is_gap(cell)


def mostly_numbers(cells: Sequence[Any]) -> bool:
    if cells and all(map(is_number, cells[::2])):  # half of them settle it
        return True
    others = [cell for cell in cells if not is_number(cell)]
    return len(cells) - len(others) >= max(len(others) - sum(map(is_gap, others)), 1)


def tidy(text: str) -> str:
    """One spelling for what looks alike, without invisible marks."""
    visible = text.replace("\u200b", "").replace("\ufeff", "").replace("\xa0", " ")
    return unicodedata.normalize("NFC", visible)


def as_text(cell: Any) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)  # a workbook's 7 is 7.0
