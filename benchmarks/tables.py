"""`read_table` on clean, simulated files. It may take three times as long as pandas."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import course_lib as cl
from benchmarks.comparison import Row, compare
from course_lib.tables.saving import save_workbook


def customers(n_rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(50, 20, (n_rows, 17)).round(4)).add_prefix("x")
    table.insert(0, "id", np.arange(n_rows))
    return table.assign(town=rng.choice(["Ayr", "Ely"], n_rows), age=rng.integers(18, 90, n_rows))


def with_gaps(n_rows: int) -> pd.DataFrame:
    return customers(n_rows).mask(np.random.default_rng(1).random((n_rows, 20)) < 0.2)


def text(n_rows: int) -> pd.DataFrame:
    names = [f"Zoë Müller {number:x}" for number in range(n_rows)]
    return customers(n_rows)[["town", "age", "x0"]].assign(
        name=names, mail=[*map("u{}@x.org".format, range(n_rows))]
    )


def dates(n_rows: int) -> pd.DataFrame:
    times = pd.date_range("2020", periods=n_rows, freq="h")
    return customers(n_rows)[["age", "x0"]].assign(day=times.strftime("%d/%m/%Y"), time=times)


def numbers(n_rows: int, n_columns: int) -> pd.DataFrame:
    return pd.DataFrame(np.random.default_rng(0).random((n_rows, n_columns)).round(3)).add_prefix(
        "x"
    )


def against_pandas(kind: str, table: pd.DataFrame, path: Path) -> Row:
    read = pd.read_csv if path.suffix == ".csv" else partial(pd.read_excel, engine="calamine")
    megabytes = path.stat().st_size / 1e6
    return compare(
        "read_table",
        f"{path.suffix}, {kind}, {len(table):,} × {table.shape[1]:,}, {megabytes:.1f} MB",
        peer="pandas",
        target=0.33,
        ours=partial(cl.read_table, path),
        theirs=partial(read, path),
        as_good=pd.DataFrame.equals,
    )


def tables() -> Iterator[tuple[str, pd.DataFrame]]:
    for n_rows in (100, 1_000, 10_000, 130_000, 1_300_000):  # the last is just within 200 MB
        yield "customers", customers(n_rows)
    yield "gaps", with_gaps(50_000)
    yield "text", text(100_000)
    yield "dates", dates(100_000)
    yield "narrow", numbers(1_000_000, 2)
    yield "wide", numbers(500, 2_000)


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        for kind, table in tables():
            table.to_csv(path := Path(folder, "clean.csv"), index=False)
            yield against_pandas(kind, table, path)
        for table in map(customers, (1_000, 30_000)):
            yield against_pandas("customers", table, save_workbook(table, Path(folder, "clean")))
