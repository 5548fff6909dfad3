"""The quick way through a text file with only data between names and footer: one call of pandas."""

import io
import warnings
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from course_lib.tables.cells import CODE
from course_lib.tables.layout import Table
from course_lib.tables.text_files import split_rows

PIECE = 2**18  # bytes, few enough to stay in the cache


def read_clean(text: bytes, delimiter: str, find: Callable[..., Table], path: Path | None) -> Table:
    """The table that `find` sees in the file's two ends, whole. A ValueError if it is not clean."""
    is_large = len(text) > PIECE  # then, from a path, pandas can read on all cores
    n_breaks, n_padded = _count(text, cut := delimiter.encode())
    n_lines = n_breaks + (not text.endswith(b"\n"))
    top = [*islice(io.BytesIO(text), min(20 + n_lines // 1000, 200))]
    tail = [*io.BytesIO(text[-5_000 - sum(map(len, top)) :])][1:][-len(top) // 5 :]
    seen = dict(enumerate(top, 1)) | dict(enumerate(tail, n_lines - len(tail) + 1))
    rows = split_rows(b"".join(seen.values()), delimiter)
    ends = find(dict(zip(seen, rows.values(), strict=True)))  # a cell with a line break fails here
    above, last, width = int(ends.rows[0]) - 1, int(ends.rows[-1]), len(ends.columns)
    footer = b"".join(line for number, line in seen.items() if number > last)
    numeric = {i for i in ends.numeric if not CODE.search("\n".join(ends.columns[i].tolist()))}
    gaps = [gap for gap in ("", "NA", "NaN", "?") if gap[:1].encode() in text]  # each costs time
    from_disk = path if is_large and not footer.strip(b"\r\n") else None
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        body = pd.read_csv(
            from_disk or io.BytesIO(text.removesuffix(footer)),
            sep=r"\s+" if delimiter == " " else delimiter,
            skiprows=above,
            names=range(width),
            dtype=dict.fromkeys({*ends.numeric} - numeric, object) or None,
            decimal=ends.decimal or "\x01",  # while the mark is unknown, 1.234 is no number
            na_values=gaps if len(numeric) == width else dict.fromkeys(numeric, gaps),
            keep_default_na=False,
            skipinitialspace=text.find(b" ", sum(map(len, top[:above]))) >= 0,  # it costs time
            compression=None,
            low_memory=is_large,
        )
    columns = [np.asarray(cells.array) for _, cells in body.items()]
    texts = {index: cells for index, cells in enumerate(columns) if cells.dtype == object}
    if any(i in numeric or infer_dtype(texts[i], skipna=False) != "string" for i in texts):
        raise ValueError("A column has both words and numbers.")
    for index, cells in texts.items():
        columns[index] = np.fromiter(map(str.strip, cells.tolist()), object, len(cells))
    filled = np.array([c.astype(bool) if c.dtype == object else c == c for c in columns])
    needs_words = n_padded or b"#" in text or not filled[-1].all()  # for the last three checks
    words = "\n".join("\n".join(c.tolist()) for c in texts.values() if needs_words).encode()
    kept = b"\n".join([*top[:above], words, footer])  # all that did not become numbers
    if not (
        2 * above < len(top)  # most of the first lines are data
        and len(ends.rows) == sum(above < number <= last for number in seen)  # no remark between
        and body.index.identical(pd.RangeIndex(last - above))  # a row a line, and no cell too many
        and filled.any(axis=0).all()  # no row is empty
        and {*np.flatnonzero(filled.any(axis=1))} <= ends.names.keys()  # no column starts late
        and (filled[-1].all() or text.count(cut) - kept.count(cut) == len(body) * (width - 1))
        and not (b"#" in words and b"\n# " in words)
        and (not n_padded or n_padded == _count(kept, cut)[1])  # no 007 became 7
    ):
        raise ValueError("Some rows are no data, or pandas has changed a cell.")
    return ends._replace(columns=columns, rows=np.arange(above, last) + 1)


def _count(text: bytes, delimiter: bytes) -> list[int]:
    """The line breaks, and the cells that open with a zero and another digit."""
    counts = np.zeros(2, int)
    for start in range(0, len(text), PIECE):
        piece = np.frombuffer(text[start : start + PIECE + 2], np.uint8)
        opens = (piece[:-2] <= ord('"')) | (piece[:-2] == delimiter[-1])  # or a space or line end
        padded = opens & (piece[1:-1] == ord("0")) & (piece[2:] - ord("0") < 10)
        counts += np.count_nonzero(piece[:PIECE] == ord("\n")), np.count_nonzero(padded)
    return counts.tolist()
