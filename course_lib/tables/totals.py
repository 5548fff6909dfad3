"""Rows that only add up or average other rows. A total would become a cluster of its own."""

import re
from bisect import bisect
from itertools import pairwise, takewhile
from typing import Any

import numpy as np

WORDS = "total|totals|totale|totaal|subtotal|sum|summe|suma|gesamt|insgesamt"
TOTAL = re.compile(rf"\b({WORDS})\b")
AVERAGE = re.compile(r"(?i)\b(average|avg|mean|durchschnitt|mittelwert|moyenne|promedio)\b")
STATISTIC = re.compile(
    rf"(?i)({WORDS}|average|mean|median|min(imum)?|max(imum)?|count|st?d(ev)?)\W?"
)


def find_totals(columns: list[Any]) -> tuple[list[int], list[int]]:
    """The positions of such rows, and of the rows that are called so but do not work out.

    A label is not enough, since Total is also a firm, and a sum may be chance. So the weaker the
    label, the more terms must add up: 2 for "North total", 4 for "Total Recall", and 6, from
    several columns or exactly in one, for a first or last row such as "Australia".
    """
    n_rows, labels = len(columns[0]), _labels([c for c in columns if c.dtype.kind == "O"][:3])
    numbers = [column for column in columns if column.dtype.kind in "iuf"]
    edges = [-1, *sorted(labels), n_rows]
    between = [_tally(numbers, above + 1, below) for above, below in pairwise(edges)]
    whole, totals, doubts = np.sum(between, axis=0), [], []
    for row in sorted({0, *labels, n_rows - 1}):
        label, claimed = labels.get(row, ""), np.array([c[row] for c in numbers], float)
        # A total covers all other rows, those since the last label, or those up to the next one.
        at = bisect(edges, row)
        spans = [whole, *between[at - 2 : at]] if label else [whole - _tally(numbers, row, row + 1)]
        sums, counts, negatives = np.array(spans).swapaxes(0, 1)
        adds_up = abs(sums - claimed) < abs(claimed) / 1000
        if not label:  # terms of both signs add up to one more such term far too often
            adds_up &= (counts > 1) & (negatives == 0)
        needed = 2 if label.endswith(tuple(WORDS.split("|"))) else 4 if label else 6
        is_sure = (adds_up * np.minimum(counts, 4)).sum(axis=1).max() >= needed
        is_sure |= (adds_up & (sums == claimed) & (counts >= 6) & (claimed > 10 * counts)).any()
        is_likely = bool(TOTAL.fullmatch(label))
        if AVERAGE.search(label) and numbers and n_rows - len(labels) > 2:
            others = np.ma.masked_invalid(np.delete(numbers, [*labels], axis=1))
            errors = np.ma.masked_invalid(abs(others.mean(axis=1) - claimed))
            is_sure = 2 * (errors <= abs(claimed) / 50).sum() > errors.count()
            is_likely = (errors <= others.std(axis=1)).all()  # it may be weighted
        if is_sure or label in ("subtotal", "sub-total", "grand total"):
            totals.append(row)
        elif is_likely:
            doubts.append(row)
        if label == "grand total" and claimed.any() and np.allclose(whole[0], 2 * claimed):
            totals += _group_heads(numbers[abs(claimed).argmax()][:row])
    return totals, doubts


def _group_heads(values: np.ndarray) -> list[int]:
    """The rows that a pivot table sets above each group, with its sum and no other sign."""
    heads: list[int] = []
    left, tolerance = 0.0, 1e-9 * np.nansum(abs(values))
    for row, value in enumerate(np.nan_to_num(values).tolist()):
        if heads and (heads[-1] == row - 1 or not value or abs(left) > tolerance):
            left -= value
        else:
            heads.append(row)
            left = value
    return heads if abs(left) <= tolerance else []


def _tally(numbers: list[np.ndarray], start: int, stop: int) -> np.ndarray:
    """Each column's sum over those rows, its number of terms, and how many are negative."""
    tally = np.zeros((3, len(numbers)))
    for top in range(start, stop if numbers else 0, 8000):  # few enough rows to stay in the cache
        cells = np.array([column[top : min(top + 8000, stop)] for column in numbers], float)
        cells[~np.isfinite(cells)] = 0
        tally += cells.sum(axis=1), (cells != 0).sum(axis=1), (cells < 0).sum(axis=1)
    return tally


def _labels(texts: list[Any]) -> dict[int, str]:
    """An average counts only at either end, since between "poor" and "good" it is a category.

    Several statistics at the end, such as Mean, Min and Max, are as sure as a subtotal.
    """
    labels: dict[int, str] = {}
    for cells in texts:
        rows = [row for row in (0, -2, -1)[: len(cells)] if AVERAGE.search(str(cells[row]))]
        text = " ".join(cells[cells == cells].tolist()).encode().lower()  # to search at once
        if any(stem[0] in text and stem in text for stem in (b"tota", b"sum", b"gesamt")):
            rows += [row for row, cell in enumerate(cells) if TOTAL.search(str(cell).lower())]
        if 2 * len({*rows}) > len(cells) + 2:  # as when every row is of the sex "Total"
            continue
        labels |= {row % len(cells): cells[row].lower().strip("():*") for row in rows}
        below = [*takewhile(STATISTIC.fullmatch, map(str, cells[:-9:-1]))]
        if 1 < len(below) <= len(cells) / 2 and below[0] not in cells[: -len(below)]:
            labels |= dict.fromkeys(range(len(cells) - len(below), len(cells)), "subtotal")
    return labels
