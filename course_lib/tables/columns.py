"""What a column holds: numbers, truth values, dates or text."""

import re
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from course_lib.tables.cells import CODE, GAPS, as_number, as_text, kind
from course_lib.tables.layout import Table

TRUTH = {"true": True, "false": False}


def typed(table: Table, index: int, notes: list[str]) -> Any:
    """That column's values. If it has to stay text, the reason is added to `notes`."""
    column, name = table.columns[index], table.names[index]
    if column.dtype.kind in "iufb":
        return _whole_if_possible(column)
    is_text = index not in table.numeric and kind(column[0]) in ("word", "other")
    if is_text and len({*column[:20]}) > 10:  # as with names, which seldom repeat
        return _other_values(column)
    positions, distinct = pd.factorize(column)  # each different cell is read once
    cells = distinct.tolist()
    readings = {mark: found for mark in ".," if (found := _numbers(cells, mark)) is not None}
    text = "\n".join(cell for cell in cells if type(cell) is str) if readings else ""

    def place(is_odd: Any) -> str:
        row = np.asarray(is_odd)[positions].argmax()
        return f"{as_text(column[row])!r} in row {table.rows[row]}, column {name!r},"

    if len(currencies := sorted({*re.findall("[$€£¥₹]", text)})) > 1:
        notes.append(f"Column {name!r} stays text: it mixes {' and '.join(currencies)}.")
    elif readings and not CODE.search(text):
        first, last = readings[max(readings)], readings[min(readings)]  # the same, if only one fits
        if not table.decimal and (differs := (first < last) | (first > last)).any():
            raise ValueError(f'{place(differs)} is ambiguous. Pass decimal="." or decimal=",".')
        return _whole_if_possible(readings.get(table.decimal or "", first)[positions])
    elif not readings and index in table.numeric:
        unread = [[as_number(c, m) is None and kind(c) != "gap" for c in cells] for m in ".,"]
        notes.append(f"{place(min(unread, key=sum))} keeps that column from being numbers.")
    return _other_values(distinct).take(positions)


def _numbers(cells: list[Any], decimal: str) -> np.ndarray | None:
    """The cells' values, or None as soon as one is neither a number nor a gap."""
    values = []
    for cell in cells:
        values.append(as_number(cell, decimal))
        if values[-1] is None and kind(cell) != "gap":
            return None
    only_signs = values.count(None) == len(values) and not GAPS.issuperset(cells)  # + and -
    return None if only_signs else np.array(values, dtype=float)


def _whole_if_possible(values: np.ndarray) -> np.ndarray:
    may_be = values.dtype.kind == "f" and values[-1].is_integer() and abs(values).max() < 2**53
    return values.astype(np.int64) if may_be and (values.round() == values).all() else values


def _other_values(column: np.ndarray) -> Any:
    gaps = GAPS.intersection(cells := column.tolist())
    if "NA" in gaps and all(re.fullmatch("[A-Z]{2}", str(cell)) for cell in {*cells} - gaps):
        gaps.remove("NA")  # among two-letter codes, it is Namibia or North America
    if all(cell in gaps or str(cell).lower() in TRUTH for cell in cells):
        truths = [TRUTH.get(str(cell).lower()) for cell in cells]
        return pd.array(truths, dtype="boolean") if gaps else np.array(truths)
    if all(cell in gaps or isinstance(cell, date) for cell in cells):
        return pd.to_datetime([None if cell in gaps else cell for cell in cells]).array
    if not gaps and infer_dtype(column) == "string":
        return column
    return np.array([np.nan if cell in gaps else as_text(cell) for cell in cells], object)
