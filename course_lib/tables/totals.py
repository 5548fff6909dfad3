"""Rows that only add up or average other rows. A total would become a cluster of its own."""

import re
from bisect import bisect
from itertools import takewhile
from typing import Any

import numpy as np

WORDS = "total|totals|totale|totaal|subtotal|sum|summe|suma|gesamt|insgesamt"
TOTAL = re.compile(rf"\b({WORDS})\b")
AVERAGE = re.compile(r"(?i)\b(average|avg|mean|durchschnitt|mittelwert|moyenne|promedio)\b")
STATISTIC = re.compile(rf"(?i)({WORDS}|average|mean|median|(min|max)(imum)?|count|st?d(ev)?)\W?")


def find_totals(columns: list[Any]) -> tuple[list[int], list[int]]:
    """The positions of such rows, and of the rows that are called so but do not work out.

    A label is not enough, since Total is also a firm, and a sum may be chance. So the weaker the
    label, the more terms must add up: 2 for "North total", 4 for "Total Recall", and 6, from
    several columns or exactly in one, for a first or last row such as "Australia".
    """
    n_rows, labels = len(columns[0]), _labels([c for c in columns[:4] if c.dtype.kind == "O"])
    numbers = [column for column in columns if column.dtype.kind in "iuf"]
    cells = np.array(numbers[:6] + numbers[6:][-6:], float).reshape(-1, n_rows)  # enough to tell
    claims = {row: cells[:, row].copy() for row in sorted({0, *labels, n_rows - 1})}
    cells[:, [*labels]] = np.nan
    cells[is_gap := ~np.isfinite(cells)] = 0
    starts = [0, *sorted(labels)]  # of the groups of rows between labels
    tallied = cells, cells != 0, cells < 0
    groups = np.array([np.add.reduceat(part, starts, axis=1, dtype=float).T for part in tallied])
    whole, totals, doubts = groups.sum(axis=1, keepdims=True), [], []
    for row, claimed in claims.items():
        # A total covers all other rows, those since the last label, or those up to the next one.
        label, at = labels.get(row, ""), bisect(starts, row)
        sums, counts, negatives = np.hstack([whole, groups[:, at - 2 : at]]) if label else whole
        if not label:  # terms of both signs add up to one more such term far too often
            sums, counts = sums - claimed, (counts - 1) * ((counts > 2) & (negatives == 0))
        terms = counts * (abs(sums - claimed) < abs(claimed) / 1000)
        needed = 2 if label.endswith(tuple(WORDS.split("|"))) else 4 if label else 6
        is_sure = np.minimum(terms, 4).sum(axis=1).max() >= needed
        is_sure |= ((terms >= 6) & (sums == claimed) & (claimed > 10 * terms)).any()
        is_likely = bool(TOTAL.fullmatch(label))
        if AVERAGE.search(label) and numbers and n_rows - len(labels) > 2:
            errors = abs(sums[0] / np.maximum((~is_gap).sum(axis=1), 1) - claimed)
            is_sure = 2 * (errors <= abs(claimed) / 50).sum() > np.isfinite(claimed).sum()
            is_likely = not (errors > abs(claimed) / 3).any()  # it may be weighted
        if is_sure or (label in ("subtotal", "sub-total", "grand total") and len(labels) < n_rows):
            totals.append(row)
        elif is_likely:
            doubts.append(row)
        if label == "grand total" and claimed.any() and np.allclose(sums[0], 2 * claimed):
            totals += _group_heads(cells[abs(claimed).argmax(), :row].tolist())
    return totals, doubts


def _group_heads(values: list[float]) -> list[int]:
    """The rows that a pivot table sets above each group, with its sum and no other sign."""
    heads, left, tolerance = [], 0.0, 1e-9 * sum(map(abs, values))
    for row, value in enumerate(values):
        if is_head := value and abs(left) <= tolerance:
            heads.append(row)
        left += value if is_head else -value
    return heads if abs(left) <= tolerance else []


def _labels(texts: list[Any]) -> dict[int, str]:
    """An average counts only at either end, since between "poor" and "good" it is a category."""
    labels: dict[int, str] = {}
    for cells in texts:
        rows = [row for row in (0, -2, -1)[: len(cells)] if AVERAGE.search(str(cells[row]))]
        text = " ".join(cells[cells == cells].tolist()).encode().lower()  # to search at once
        if any(stem[0] in text and stem in text for stem in (b"tota", b"sum", b"gesamt")):
            rows += [row for row, cell in enumerate(cells) if TOTAL.search(str(cell).lower())]
        if 2 * len({*rows}) <= len(cells) + 2:  # not if every row is of the sex "Total"
            labels |= {row % len(cells): cells[row].lower().strip("():*") for row in rows}
        below = [*takewhile(STATISTIC.fullmatch, map(str, cells[:-9:-1]))]  # Mean, Min, Max
        if 1 < len(below) <= len(cells) / 2 and below[0] not in cells[: -len(below)]:
            labels |= dict.fromkeys(range(len(cells) - len(below), len(cells)), "subtotal")
    return labels
